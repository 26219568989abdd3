import { HASH, hasFlag, MATCHED, UNMATCHABLE } from '../../batch/entry.js';
import { HeldRow } from '../../batch/held-row.js';
import { Entries, type EntrySink, type Page, PagedEntries } from '../../batch/page.js';
import { pageOf, positionOf, type Ref } from '../../state/arena.js';
import { hashOfKey } from '../../state/hash.js';
import { KeyTable } from '../../state/key-table.js';
import type { Share } from '../../state/memory.js';
import { DEEPEST, Partitions } from '../../state/partitions.js';
import type { Spool } from '../../state/spool.js';
import type { Operator } from '../operator.js';

export interface JoinTableSpec {
  readonly width: number;
  /** Whether the rows that nothing has matched come out at the end. */
  readonly givesUnmatched: boolean;
  /** Whether one row of a key says all that the join asks. */
  readonly keepsOne: boolean;
}

/** The rows of one key are a ring in order of arrival, linked by this word. The table holds the last. */
const NEXT = HASH;
/** Among a spilled join's rows, the unmatched ones come after every row of the other side. */
const AFTER_ALL_PROBES = 2 ** 32;

export function nextInRing(pages: readonly Page[], ref: Ref): Ref {
  return pageOf(pages, ref).words[positionOf(ref) + NEXT];
}

/** The held side of a join. Its own rows are those that nothing has matched, each with its place in the order. */
export class JoinTable implements Operator {
  readonly row: HeldRow;
  readonly keys: KeyTable;
  /** Present once the rows have outgrown memory. Then `keys` holds one partition at a time. */
  partitions: Partitions | undefined = undefined;
  private unmatched = new Entries();

  constructor(
    private readonly spec: JoinTableSpec,
    readonly share: Share,
  ) {
    this.row = new HeldRow(spec.width, 1);
    this.keys = new KeyTable(share);
  }

  take(entries: Entries): void {
    this.fill(entries, this.partitions);
  }

  end(): void {
    this.unmatched = new PagedEntries(this.keys.pages);
  }

  next(): boolean {
    const { unmatched, row } = this;
    while (unmatched.next()) {
      if (hasFlag(unmatched.page.words, unmatched.at, MATCHED)) continue;
      row.moveTo(unmatched.page, unmatched.at);
      row.computed[0] = AFTER_ALL_PROBES + row.ordinal;
      return true;
    }
    return false;
  }

  settle(): void {
    this.partitions ??= this.spillIfOver(0);
  }

  save(sink: EntrySink): void {
    if (this.partitions) for (const spool of this.partitions.spools) spool.copyTo(sink);
    for (const rows = new PagedEntries(this.keys.pages); rows.next(); ) {
      const { words } = rows.page;
      const link = words[rows.at + NEXT];
      words[rows.at + HASH] = hashOfKey(words, rows.at);
      sink.add(rows.page, rows.at);
      words[rows.at + NEXT] = link;
    }
  }

  /** Holds one partition's rows in place of the last one's. If they are too many, it gives them shared out further. */
  load(spool: Spool, depth: number): Partitions | undefined {
    let deeper: Partitions | undefined;
    this.keys.clear();
    for (const page of spool.pages()) {
      this.fill(new Entries().over(page), deeper);
      deeper ??= this.spillIfOver(depth + 1);
    }
    return deeper;
  }

  clear(): void {
    this.keys.clear();
    this.partitions?.clear();
    this.partitions = undefined;
    this.unmatched = new Entries();
  }

  private fill(entries: Entries, partitions: Partitions | undefined): void {
    const { page } = entries;
    while (this.keys.advance(entries)) {
      const isMatchable = !hasFlag(page.words, entries.at, UNMATCHABLE);
      if (!isMatchable && !this.spec.givesUnmatched) continue;
      if (partitions) partitions.add(page, entries.at);
      else if (isMatchable) this.file(page, entries.at);
      else this.keys.arena.add(page, entries.at);
    }
  }

  private file(page: Page, at: number): void {
    const { keys } = this;
    const last = keys.find(page.words, at);
    if (last !== 0 && this.spec.keepsOne) return;
    const ref = keys.arena.add(page, at);
    pageOf(keys.pages, ref).words[positionOf(ref) + NEXT] = last === 0 ? ref : nextInRing(keys.pages, last);
    if (last === 0) {
      keys.insert(page.words[at + HASH], ref);
      return;
    }
    pageOf(keys.pages, last).words[positionOf(last) + NEXT] = ref;
    keys.replace(ref);
  }

  private spillIfOver(depth: number): Partitions | undefined {
    const { share, keys } = this;
    if (!share.isOver) return undefined;
    if (keys.size < 2 || depth > DEEPEST) {
      share.check();
      return undefined;
    }
    const partitions = new Partitions(share, depth);
    for (const rows = new PagedEntries(keys.pages); rows.next(); ) {
      rows.page.words[rows.at + HASH] = hashOfKey(rows.page.words, rows.at);
      partitions.add(rows.page, rows.at);
    }
    keys.clear();
    return partitions;
  }
}
