import { Entries, Page } from '../batch/page.js';
import type { Spool } from './spool.js';

/** Enough for the current row, both edges of a few frames, and the end of its peers. */
const PAGES_AT_HAND = 16;

interface IndexedPage {
  readonly page: Page;
  /** The numbers of its first entry, and of the one after its last. */
  readonly first: number;
  readonly end: number;
  readonly positions: readonly number[];
}

/** Finds a spool's entries by their number, from 0. The spool must not change meanwhile. */
export class SpoolIndex {
  page = new Page();
  at = 0;
  /** The most recently loaded comes first. */
  private readonly atHand: IndexedPage[] = [];
  private readonly walker = new Entries();

  constructor(private readonly spool: Spool) {}

  /** A page stays valid after the index has moved on. */
  moveTo(number: number): void {
    const { page, first, positions } = this.pageWith(number);
    this.page = page;
    this.at = positions[number - first];
  }

  /** Called when the spool has changed. */
  forget(): void {
    while (this.atHand.length > 0) this.atHand.pop();
  }

  private pageWith(number: number): IndexedPage {
    for (const held of this.atHand) if (number >= held.first && number < held.end) return held;
    const { pageEnds } = this.spool;
    let [low, high] = [0, pageEnds.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (pageEnds[middle] <= number) low = middle + 1;
      else high = middle;
    }
    const page = this.spool.page(low, () => new Page());
    const positions: number[] = [];
    for (this.walker.over(page); this.walker.next(); ) positions.push(this.walker.at);
    const first = low === 0 ? 0 : pageEnds[low - 1];
    if (this.atHand.unshift({ page, first, end: first + positions.length, positions }) > PAGES_AT_HAND)
      this.atHand.pop();
    return this.atHand[0];
  }
}
