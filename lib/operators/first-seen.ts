import { HASH, hasFlag, ORDINAL, STATE } from '../batch/entry.js';
import { HeldRow } from '../batch/held-row.js';
import { Entries, type EntrySink, Page, PagedEntries } from '../batch/page.js';
import { pageOf, positionOf, type Ref } from '../state/arena.js';
import { KeyTable } from '../state/key-table.js';
import type { Share } from '../state/memory.js';
import type { KeyedOperator } from './operator.js';

/**
 * `drop` passes only each key's first row. The others pass every row and add a value: `mark` whether it
 * is the first, and `number` a number that rises with the key's first appearance.
 */
export type Repeats = 'drop' | 'mark' | 'number';

/** Remembers which keys have come, and passes rows on at once. */
export class FirstSeen implements KeyedOperator {
  readonly row: HeldRow;
  private readonly table: KeyTable;
  private readonly scratch = new Page();
  private entries = new Entries();
  private takesOrdinals = false;

  constructor(
    width: number,
    private readonly repeats: Repeats,
    readonly share: Share,
  ) {
    this.row = new HeldRow(width, repeats === 'drop' ? 0 : 1);
    this.table = new KeyTable(share);
  }

  get keyCount(): number {
    return this.table.size;
  }

  take(entries: Entries): void {
    this.entries = entries;
  }

  end(): void {}

  next(): boolean {
    const { entries, table, row, repeats } = this;
    while (table.advance(entries)) {
      const { page, at } = entries;
      const known = table.find(page.words, at);
      const ref = known || this.remember(page, at);
      if ((known !== 0 && repeats === 'drop') || hasFlag(page.words, at, STATE)) continue;
      row.moveTo(page, at);
      if (repeats === 'mark') row.computed[0] = known === 0;
      if (repeats === 'number')
        row.computed[0] = pageOf(table.pages, ref).words[positionOf(ref) + ORDINAL] >>> 0;
      return true;
    }
    return false;
  }

  save(sink: EntrySink): void {
    const { scratch } = this;
    for (const keys = new PagedEntries(this.table.pages); keys.next(); ) {
      scratch.clear();
      scratch.add(keys.page, keys.at);
      // A number that was only counted here is no ordinal. The order of the saved keys brings it back.
      if (!this.takesOrdinals) scratch.words[ORDINAL] = 0;
      sink.add(scratch, 0);
    }
  }

  clear(): void {
    this.entries = new Entries();
    this.table.clear();
  }

  private remember(page: Page, at: number): Ref {
    const { scratch, table } = this;
    scratch.clear();
    scratch.openLike(page, at, STATE);
    scratch.close();
    this.takesOrdinals = scratch.words[ORDINAL] !== 0;
    if (!this.takesOrdinals) scratch.words[ORDINAL] = table.size + 1;
    const ref = table.arena.add(scratch, 0);
    table.insert(page.words[at + HASH], ref);
    return ref;
  }
}
