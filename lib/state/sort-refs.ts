import { compareWords, KEY, keySizeOf } from '../batch/entry.js';
import type { Page } from '../batch/page.js';
import { pageOf, positionOf, type Ref } from './arena.js';

/** Up to this many entries are sorted by comparing their keys. */
const FEW = 16;
const WIDEST_DIGIT = 11;
const counts = new Int32Array(1 << WIDEST_DIGIT);

/** A stable sort of entries by key. */
export function sortRefs(refs: Int32Array, pages: readonly Page[]): void {
  const sort = new RadixSort(refs, pages);
  sort.divide(FEW, (start, end, word) => sort.insert(start, end, word));
}

/** Sorts only so far as to give slices of about `size` entries which, each sorted by itself, are in order. */
export function sliceRefs(refs: Int32Array, pages: readonly Page[], size: number): Int32Array[] {
  if (refs.length <= size) return [refs];
  const starts = Array.from({ length: Math.ceil(refs.length / size) }, (_, slice) => slice * size);
  new RadixSort(refs, pages).divide(size, (start, end) => {
    const slice = Math.floor(start / size) + 1;
    if (starts[slice] < end) starts[slice] = end;
  });
  return starts.map((start, slice) => refs.subarray(start, starts[slice + 1]));
}

/** Takes entries that are in their place as a whole, and whose keys agree before `word`. */
type TakeRun = (start: number, end: number, word: number) => void;

/** Shares entries out by the first bits in which their keys differ, and each such run again by the next. */
class RadixSort {
  /** Beside each ref, the word of its key that its run is being sorted by. */
  private readonly digits: Int32Array;
  private readonly spareDigits: Int32Array;
  private readonly spareRefs: Int32Array;

  constructor(
    private readonly refs: Int32Array,
    private readonly pages: readonly Page[],
  ) {
    this.digits = new Int32Array(refs.length);
    this.spareDigits = new Int32Array(refs.length);
    this.spareRefs = new Int32Array(refs.length);
  }

  /** Goes on until each run that is out of order has at most `most` entries, and gives those to `take`. */
  divide(most: number, take: TakeRun): void {
    // Each three numbers are a run's start, its end, and the word that its digits hold.
    const runs = this.refs.length > 1 ? [0, this.refs.length, -1] : [];
    while (runs.length > 0) {
      let word = runs.pop() as number;
      const end = runs.pop() as number;
      const start = runs.pop() as number;
      const keySize = keySizeOf(pageOf(this.pages, this.refs[start]).words, positionOf(this.refs[start]));
      let differing = this.differingBits(start, end);
      while (differing === 0 && ++word < keySize) {
        this.load(start, end, word);
        differing = this.differingBits(start, end);
      }
      if (differing === 0) continue;

      const width = Math.min(31 - Math.clz32(end - start), WIDEST_DIGIT);
      this.distribute(start, end, Math.max(32 - Math.clz32(differing) - width, 0), (1 << width) - 1);
      for (let digit = 0, from = start; from < end; from = counts[digit++]) {
        const to = counts[digit];
        if (to - from > most) runs.push(from, to, word);
        else if (to - from > 1) take(from, to, word);
      }
    }
  }

  /** An insertion sort. */
  insert(start: number, end: number, word: number): void {
    const { refs, digits } = this;
    for (let index = start + 1; index < end; index++) {
      const ref = refs[index];
      const digit = digits[index];
      let place = index;
      for (; place > start; place--) {
        const other = digits[place - 1];
        if (other === digit ? this.compare(refs[place - 1], ref, word + 1) <= 0 : other >>> 0 < digit >>> 0)
          break;
        refs[place] = refs[place - 1];
        digits[place] = other;
      }
      refs[place] = ref;
      digits[place] = digit;
    }
  }

  private load(start: number, end: number, word: number): void {
    const { refs, digits, pages } = this;
    for (let index = start; index < end; index++)
      digits[index] = pageOf(pages, refs[index]).words[positionOf(refs[index]) + KEY + word];
  }

  private differingBits(start: number, end: number): number {
    const { digits } = this;
    let differing = 0;
    for (let index = start + 1; index < end; index++) differing |= digits[index] ^ digits[start];
    return differing;
  }

  /** It leaves in `counts` where each digit's entries end. */
  private distribute(start: number, end: number, shift: number, mask: number): void {
    const { refs, digits, spareRefs, spareDigits } = this;
    for (let digit = 0; digit <= mask; digit++) counts[digit] = 0;
    for (let index = start; index < end; index++) counts[(digits[index] >>> shift) & mask]++;
    for (let digit = 0, place = start; digit <= mask; digit++) {
      place += counts[digit];
      counts[digit] = place - counts[digit];
    }
    for (let index = start; index < end; index++) {
      const place = counts[(digits[index] >>> shift) & mask]++;
      spareDigits[place] = digits[index];
      spareRefs[place] = refs[index];
    }
    for (let index = start; index < end; index++) {
      digits[index] = spareDigits[index];
      refs[index] = spareRefs[index];
    }
  }

  private compare(left: Ref, right: Ref, word: number): number {
    const { words } = pageOf(this.pages, left);
    const size = keySizeOf(words, positionOf(left)) - word;
    const first = KEY + word;
    return compareWords(
      words,
      positionOf(left) + first,
      pageOf(this.pages, right).words,
      positionOf(right) + first,
      size,
    );
  }
}
