import type { InputWindow } from '../input-window.js';
import { cachedTextAt, LONGEST_CACHED, textAt } from './text-cache.js';

const SLAB_SIZE = 16 * 1024;
/** Once short texts have missed the cache this much more often than they hit it, it is passed by for a while. */
const [MOST_MISSES, PASSED_BY] = [2000, 200_000];
const TOP_BITS = 0x80808080 | 0;

/**
 * Decodes one field's texts. A call into Node costs far more than the bytes that it copies, so a slab
 * of the input is decoded as Latin-1 at once, and ASCII texts are cut from that. Such a text keeps its
 * whole slab alive, so this is only for texts that nobody keeps.
 */
export class TextSlicer {
  /** Below zero, how many texts are still to pass the cache by. */
  private misses = 0;

  constructor(private readonly window: InputWindow) {}

  at(start: number, end: number): string {
    const { window } = this;
    if (end - start > LONGEST_CACHED) return this.sliced(start, end);
    if (this.misses < 0) {
      this.misses++;
      return this.sliced(start, end);
    }
    const cached = cachedTextAt(window, start, end);
    // A miss costs as much as several hits save.
    if (cached === undefined) this.misses = this.misses > MOST_MISSES ? -PASSED_BY : this.misses + 8;
    else if (this.misses > 0) this.misses--;
    return cached ?? textAt(window, start, end);
  }

  private sliced(start: number, end: number): string {
    const { window } = this;
    const { view, slab } = window;
    let bits = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) bits |= view.getInt32(at, true);
    bits |= view.getInt32(at, true) & ((1 << (8 * (end - at))) - 1);
    if ((bits & TOP_BITS) !== 0 || end - start > SLAB_SIZE / 2)
      return window.bytes.toString(undefined, start, end);
    if (start < slab.start || end > slab.start + slab.text.length) {
      // Another field of the same record may lie a little before this one.
      slab.start = Math.max(0, start - SLAB_SIZE / 16);
      slab.text = window.bytes.toString('latin1', slab.start, Math.min(slab.start + SLAB_SIZE, window.end));
    }
    return slab.text.slice(start - slab.start, end - slab.start);
  }
}

/** What decodes one field's texts. */
export function textReaderFor(window: InputWindow, slices: boolean | undefined): Pick<TextSlicer, 'at'> {
  return slices ? new TextSlicer(window) : { at: (start, end) => textAt(window, start, end) };
}
