import { hasFlag, STATE } from '../batch/entry.js';
import { HeldRow, savedValues, saveValues } from '../batch/held-row.js';
import { Entries, type EntrySink } from '../batch/page.js';
import type { Operator } from './operator.js';

/** Passes on `count` rows, after the first `offset`. With neither it only joins pipelines, in order. */
export class Limit implements Operator {
  readonly row: HeldRow;
  private entries = new Entries();
  private seen = 0;

  constructor(
    width: number,
    private readonly count = Infinity,
    private readonly offset = 0,
  ) {
    this.row = new HeldRow(width);
  }

  get isSatisfied(): boolean {
    return this.count === 0 || this.seen >= this.offset + this.count;
  }

  take(entries: Entries): void {
    this.entries = entries;
  }

  end(): void {}

  next(): boolean {
    const { entries } = this;
    while (!this.isSatisfied && entries.next()) {
      const { page, at } = entries;
      if (hasFlag(page.words, at, STATE)) {
        [this.seen] = savedValues(page, at) as [number];
      } else if (++this.seen > this.offset) {
        this.row.moveTo(page, at);
        return true;
      }
    }
    return false;
  }

  settle(): void {}

  save(sink: EntrySink): void {
    saveValues(sink, [this.seen]);
  }

  clear(): void {
    this.entries = new Entries();
    this.seen = 0;
  }
}
