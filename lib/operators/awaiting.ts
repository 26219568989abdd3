import { HeldRow } from '../batch/held-row.js';
import { type Entries, Page } from '../batch/page.js';
import type { Value } from '../values/value.js';
import type { Operator, Row } from './operator.js';

interface Pending {
  readonly page: Page;
  readonly at: number;
  /** Both are absent until its turn has come. The promise never rejects. */
  settled?: Promise<void>;
  outcome?: { values: Row } | { error: unknown };
}

/** Adds to each row what async functions make of it. Several rows wait at once, and all keep their order. */
export class Awaiting implements Operator {
  readonly row: HeldRow;
  private readonly reader: HeldRow;
  private pending: Pending[] = [];
  private first = 0;
  private started = 0;

  constructor(
    width: number,
    computedWidth: number,
    private readonly compute: (row: Row) => Promise<Row>,
    /** How many rows may be under way. */
    private readonly window: number,
  ) {
    this.row = new HeldRow(width, computedWidth);
    this.reader = new HeldRow(width);
  }

  get awaited(): Promise<void> | undefined {
    return this.pending[this.first]?.settled;
  }

  get isFull(): boolean {
    return this.pending.length - this.first >= this.window;
  }

  take(entries: Entries): void {
    const page = new Page();
    this.pending = this.pending.slice(this.first);
    this.started -= this.first;
    this.first = 0;
    while (entries.next()) this.pending.push({ page, at: page.add(entries.page, entries.at) });
    this.startMore();
  }

  end(): void {}

  next(): boolean {
    const { page, at, outcome } = this.pending[this.first] ?? {};
    if (!page || at === undefined || !outcome) return false;
    this.first++;
    this.startMore();
    this.row.moveTo(page, at);
    if ('error' in outcome) throw outcome.error;
    for (const [index, value] of outcome.values.entries()) this.row.computed[index] = value;
    return true;
  }

  settle(): void {}

  /** State is saved only once no row waits. */
  save(): void {}

  clear(): void {
    this.pending = [];
    this.first = 0;
    this.started = 0;
  }

  private startMore(): void {
    const { reader } = this;
    while (this.started < Math.min(this.pending.length, this.first + this.window)) {
      const row = this.pending[this.started++];
      reader.moveTo(row.page, row.at);
      row.settled = this.compute(
        Array.from({ length: reader.width }, (_, index): Value => reader.value(index)),
      ).then(
        (values) => {
          row.outcome = { values };
        },
        (error: unknown) => {
          row.outcome = { error };
        },
      );
    }
  }
}
