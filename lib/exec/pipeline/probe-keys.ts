import { HASH, SHAPE, SIZE } from '../../batch/entry.js';
import { Page } from '../../batch/page.js';
import type { OutputRow } from '../../formats/writer.js';
import type { MatchKey } from '../../physical/plan.js';
import { READ_AHEAD } from '../../state/arena.js';
import { hashOfKey } from '../../state/hash.js';
import type { KeyIndex } from '../../state/key-table.js';
import { MatchKeyWriter } from '../../state/match-keys.js';
import type { Value } from '../../values/value.js';
import { Copying, type Sources } from './copying.js';

/** Keys are made ahead for as long as one record in this many wants its key. */
const SPARSEST = 8;

/** Makes the entry by which the current row is looked up in a join's table. */
export class ProbeKeys {
  /** Where the last entry is. */
  words: Int32Array;
  at = 0;

  private readonly registers: Value[];
  private readonly page = new Page();
  private readonly writer: MatchKeyWriter;
  private readonly copying: Copying | undefined;
  private readonly gather: (registers: readonly Value[]) => OutputRow;

  /** The copier's entries are those of a batch's records from `record` to `lastRecord`. The first is at `ahead`. */
  private batch = 0;
  private record = 0;
  private lastRecord = 0;
  private ahead = 0;

  constructor(
    parts: readonly MatchKey[],
    private readonly table: KeyIndex,
    sources: Sources,
  ) {
    const { bindings, settings } = sources;
    const exprs = parts.map(({ expr }) => expr);
    this.words = this.page.words;
    this.registers = bindings.registers;
    this.writer = new MatchKeyWriter(
      parts.map((part, index) => ({ ...part, index })),
      settings,
    );
    this.copying = Copying.ofProbes(parts, sources);
    this.gather = this.copying?.row ?? bindings.gather(exprs, 'text as bytes');
  }

  /** Gives the entry's flags. */
  make(): number {
    if (!this.copying || !this.copy(this.copying)) this.write();
    return this.words[this.at + SHAPE];
  }

  private copy(copying: Copying): boolean {
    const { copier } = copying;
    const { records } = copier;
    const { record, recordLength } = records;
    const words = records.window.ints;
    if (this.words !== words) this.words = words;
    const isSameBatch = records.copier !== undefined && records.batch === this.batch;
    if (isSameBatch && record <= this.lastRecord) {
      for (; this.record < record; this.record += recordLength) this.ahead += words[this.ahead + SIZE];
      this.at = this.ahead;
      return true;
    }
    const isDense = isSameBatch && record - this.record <= SPARSEST * recordLength;
    copier.length = 0;
    const count = copying.copy(this.registers, isDense ? READ_AHEAD : 1);
    this.batch = records.batch;
    // A computed key may differ between the rows of one record, so it is made for each.
    this.lastRecord = count > 1 ? records.record : 0;
    this.record = record;
    records.record = record;
    this.ahead = copier.start >> 2;
    this.at = this.ahead;
    if (count > 1) this.table.warm(words, this.at, this.at + (copier.length >> 2));
    return count > 0;
  }

  private write(): void {
    const { page } = this;
    const values = this.gather(this.registers);
    page.length = 0;
    page.open();
    page.closeKey(this.writer.write(page, values));
    page.words[HASH] = hashOfKey(page.words, 0);
    this.words = page.words;
    this.at = 0;
  }
}
