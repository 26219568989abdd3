import { compareKeys } from '../batch/entry.js';
import { type EntryCursor, Page } from '../batch/page.js';

/** Sorted runs as one sequence. Of entries with equal keys, that of the earlier run comes first. */
export class Merge implements EntryCursor {
  page = new Page();
  at = 0;
  /** The numbers of the runs that have an entry, as a binary heap. */
  private readonly heap: number[];
  private isStarted = false;

  constructor(private readonly runs: readonly EntryCursor[]) {
    this.heap = [...runs.keys()]
      .filter((run) => runs[run].next())
      .sort((left, right) => this.compare(left, right));
  }

  next(): boolean {
    const { heap, runs } = this;
    if (this.isStarted && heap.length > 0) this.sink(runs[heap[0]].next() ? heap[0] : (heap.pop() as number));
    this.isStarted = true;
    if (heap.length === 0) return false;
    this.page = runs[heap[0]].page;
    this.at = runs[heap[0]].at;
    return true;
  }

  /** Puts a run at the top, and lets it fall to its place. */
  private sink(run: number): void {
    const { heap } = this;
    let place = 0;
    for (let child = 1; child < heap.length; child = 2 * place + 1) {
      if (child + 1 < heap.length && this.compare(heap[child + 1], heap[child]) < 0) child++;
      if (this.compare(run, heap[child]) < 0) break;
      heap[place] = heap[child];
      place = child;
    }
    if (heap.length > 0) heap[place] = run;
  }

  private compare(left: number, right: number): number {
    const one = this.runs[left];
    const other = this.runs[right];
    return compareKeys(one.page.words, one.at, other.page.words, other.at) || left - right;
  }
}
