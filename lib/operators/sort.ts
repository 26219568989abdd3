import { HeldRow } from '../batch/held-row.js';
import { Entries, type EntryCursor, type EntrySink } from '../batch/page.js';
import type { Cutoff } from '../state/cutoff.js';
import type { Share } from '../state/memory.js';
import type { Slices } from '../state/slices.js';
import { Sorter } from '../state/sorter.js';
import type { Operator } from './operator.js';

/** The rows that sorted entries hold. */
export class SortedRows {
  readonly row: HeldRow;

  constructor(
    width: number,
    protected sorted: EntryCursor = new Entries(),
  ) {
    this.row = new HeldRow(width);
  }

  next(): boolean {
    const { sorted } = this;
    if (!sorted.next()) return false;
    this.row.moveTo(sorted.page, sorted.at);
    return true;
  }
}

/** Gives its rows at the end, in the order of their keys. With `top` it holds little more than that many. */
export class Sort extends SortedRows implements Operator {
  readonly cutoff: Cutoff | undefined;
  private readonly sorter: Sorter;

  constructor(width: number, share: Share, top?: number) {
    super(width);
    this.sorter = new Sorter(share, top);
    this.cutoff = top === undefined ? undefined : this.sorter.cutoff;
  }

  take(entries: Entries): void {
    this.sorter.addAll(entries);
  }

  end(): void {
    this.sorted = this.sorter.sorted();
  }

  slices(): Slices | undefined {
    return this.sorter.slices();
  }

  settle(): void {
    this.sorter.settle();
  }

  save(sink: EntrySink): void {
    this.sorter.copyTo(sink);
  }

  clear(): void {
    this.sorter.clear();
    this.sorted = new Entries();
  }
}
