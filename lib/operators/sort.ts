import { HeldRow } from '../batch/held-row.js';
import type { Entries, EntryCursor, EntrySink } from '../batch/page.js';
import type { Cutoff } from '../state/cutoff.js';
import type { Share } from '../state/memory.js';
import { Sorter } from '../state/sorter.js';
import type { Operator } from './operator.js';

/** Gives its rows at the end, in the order of their keys. With `top` it holds little more than that many. */
export class Sort implements Operator {
  readonly row: HeldRow;
  readonly cutoff: Cutoff | undefined;
  private readonly sorter: Sorter;
  private sorted: EntryCursor | undefined = undefined;

  constructor(width: number, share: Share, top?: number) {
    this.row = new HeldRow(width);
    this.sorter = new Sorter(share, top);
    this.cutoff = top === undefined ? undefined : this.sorter.cutoff;
  }

  take(entries: Entries): void {
    this.sorter.addAll(entries);
  }

  end(): void {
    this.sorted = this.sorter.sorted();
  }

  next(): boolean {
    const { sorted } = this;
    if (!sorted?.next()) return false;
    this.row.moveTo(sorted.page, sorted.at);
    return true;
  }

  settle(): void {
    this.sorter.settle();
  }

  save(sink: EntrySink): void {
    this.sorter.copyTo(sink);
  }

  clear(): void {
    this.sorter.clear();
    this.sorted = undefined;
  }
}
