import { HASH, KEY, keySizeOf, ORDINAL, sameKey } from '../../batch/entry.js';
import { Entries, Page } from '../../batch/page.js';
import { readValues, writeValue } from '../../batch/values.js';
import { PADDING } from '../../formats/verbatim.js';
import { pageOf, positionOf } from '../../state/arena.js';
import { hashOfKey } from '../../state/hash.js';
import { KeyTable } from '../../state/key-table.js';
import { type Memory, Share } from '../../state/memory.js';
import { Spool } from '../../state/spool.js';
import type { Value } from '../../values/value.js';
import type { Outlet, Result } from '../result.js';

const HOLDER = 'The result so far';
/** In the table of an earlier edition's rows: how many times the row was there. */
const COUNT = ORDINAL;

/** A result whose rows are entries that are all key, so that equal rows are equal words. */
export function rowsAsKeys(): Result {
  const [output, scratch] = [new Page(), new Page()];
  return {
    output,
    passing: 'values',
    write(row) {
      // A value leaves its padding as it finds it.
      scratch.bytes.fill(0, 0, Math.min(scratch.length + PADDING, scratch.bytes.length));
      scratch.clear();
      scratch.open();
      for (const value of row) writeValue(scratch, value);
      scratch.closeKey(0);
      scratch.close();
      scratch.words[HASH] = hashOfKey(scratch.words, 0);
      output.add(scratch, 0);
    },
  };
}

/** All the rows of a result at one moment. It is the outlet of a run whose result is `rowsAsKeys`. */
export class Edition implements Outlet {
  readonly spool: Spool;
  private readonly taken = new Page();

  constructor(private readonly memory: Memory) {
    this.spool = new Spool(new Share(memory, HOLDER), 'memory');
  }

  push(chunk: unknown): boolean {
    const { taken } = this;
    taken.clear();
    taken.append(chunk as Uint8Array);
    for (const entries = new Entries().over(taken); entries.next(); ) this.spool.add(taken, entries.at);
    return true;
  }

  async wanted(): Promise<void> {}

  equals(other: Edition): boolean {
    if (this.spool.count !== other.spool.count) return false;
    const [mine, theirs] = [this.spool.entries(), other.spool.entries()];
    while (mine.next() && theirs.next())
      if (!sameKey(mine.page.words, mine.at, theirs.page.words, theirs.at)) return false;
    return true;
  }

  /** Its rows, less those that `earlier` has too. */
  *rows(earlier?: Edition): Iterable<Value[]> {
    const share = new Share(this.memory, HOLDER);
    const known = new KeyTable(share);
    const recount = ({ page, at }: Entries, change: number): number => {
      const ref = known.find(page.words, at);
      if (ref === 0) return -1;
      const { words } = pageOf(known.pages, ref);
      words[positionOf(ref) + COUNT] += change;
      return words[positionOf(ref) + COUNT];
    };
    try {
      for (const row = earlier?.spool.entries(); row?.next(); ) {
        if (known.find(row.page.words, row.at) === 0)
          known.insert(row.page.words[row.at + HASH], known.arena.add(row.page, row.at));
        recount(row, 1);
        share.check();
      }
      for (const row = this.spool.entries(); row.next(); ) {
        const { page, at } = row;
        if (recount(row, -1) < 0)
          yield readValues(page, at + KEY, at + KEY + keySizeOf(page.words, at), at) as Value[];
      }
    } finally {
      known.clear();
    }
  }
}
