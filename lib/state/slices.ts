import { type EntryCursor, Page } from '../batch/page.js';
import { pageOf, positionOf, touch } from './arena.js';
import { sortRefs } from './sort-refs.js';

/** Entries that are in order but for the order within each slice. A slice fits the processor's cache. */
export interface Slices {
  readonly slices: readonly Int32Array[];
  readonly pages: readonly Page[];
  readonly usualSize: number;
}

/** Gives the entries of slices in order. It sorts each when it comes to it, so that they are fetched from memory once. */
export class SliceCursor implements EntryCursor {
  page = new Page();
  at = 0;
  /** What was read ahead, kept so that V8 does not drop the reads. */
  warmed = 0;
  private coming: Int32Array[] = [];
  private refs: Int32Array = new Int32Array(0);
  private index = 0;

  constructor(
    private readonly pages: readonly Page[],
    private readonly usualSize: number,
  ) {}

  over(slices: readonly Int32Array[]): this {
    this.coming = slices.toReversed();
    this.index = this.refs.length;
    return this;
  }

  next(): boolean {
    while (this.index === this.refs.length) if (!this.nextSlice()) return false;
    const ref = this.refs[this.index++];
    this.page = pageOf(this.pages, ref);
    this.at = positionOf(ref);
    return true;
  }

  private nextSlice(): boolean {
    const { pages, usualSize } = this;
    const refs = this.coming.pop();
    if (!refs) return false;
    // The entries lie all over memory. Read together, they wait for it together.
    let read = 0;
    for (let index = 0; index < refs.length; index++) read |= touch(pages, refs[index], usualSize);
    this.warmed = read;
    sortRefs(refs, pages);
    this.refs = refs;
    this.index = 0;
    return true;
  }
}
