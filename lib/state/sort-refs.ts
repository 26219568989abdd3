import { compareWords, KEY, keySizeOf } from '../batch/entry.js';
import type { Page } from '../batch/page.js';
import { pageOf, positionOf, READ_AHEAD, type Ref, touch } from './arena.js';

/** Up to this many entries are sorted by comparing their keys. */
const FEW = 12;
/** From this many on, a wider digit repays its larger table of counts. */
const MANY = 2048;
const counts = new Int32Array(1 << 11);

/** A stable sort of entries by key. It sorts by the keys' first words, then each run of ties by the next. */
export function sortRefs(refs: Int32Array, pages: readonly Page[]): void {
  new RefSort(refs, pages).sort();
}

class RefSort {
  /** What `warm` has read, kept so that V8 does not drop the reads. */
  warmed = 0;
  /** Each three numbers are a run that is still to be sorted: its start, its end and the word to sort it by. */
  private readonly runs: number[] = [];
  /** The word of each entry's key that is being sorted by, beside its ref. */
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

  sort(): void {
    const { refs } = this;
    this.sortRun(0, refs.length, 0);
    for (const { runs } = this; runs.length > 0; ) {
      const word = runs.pop() as number;
      const end = runs.pop() as number;
      this.sortRun(runs.pop() as number, end, word);
    }
  }

  /** Sorts entries whose keys agree before `word` by that word, and short runs of ties by all the rest. */
  private sortRun(start: number, end: number, word: number): void {
    const { refs, digits, pages } = this;
    if (end - start <= FEW) {
      this.sortFew(start, end, word);
      return;
    }
    if (word === keySizeOf(pageOf(pages, refs[start]).words, positionOf(refs[start]))) return;
    this.sortByDigits(start, end, this.load(start, end, word));
    for (let from = start, to = start + 1, warmed = start; from < end; from = to++) {
      while (to < end && digits[to] === digits[from]) to++;
      if (to - from > FEW) {
        this.runs.push(from, to, word + 1);
      } else if (to - from > 1) {
        if (to > warmed && end - start >= MANY)
          warmed = this.warm(from, Math.min(from + READ_AHEAD, end), word);
        this.sortFew(from, to, word + 1);
      }
    }
  }

  /** Entries that lie all over memory are waited for together. It gives `end`. */
  private warm(start: number, end: number, word: number): number {
    for (let index = start; index < end; index++)
      this.warmed |= touch(this.pages, this.refs[index], 2 * KEY + word);
    return end;
  }

  /** Reads one word of each key, and gives the bits in which any differ. */
  private load(start: number, end: number, word: number): number {
    const { refs, digits, pages } = this;
    let [inAny, inAll] = [0, -1];
    for (let index = start; index < end; index++) {
      const digit = pageOf(pages, refs[index]).words[positionOf(refs[index]) + KEY + word];
      digits[index] = digit;
      inAny |= digit;
      inAll &= digit;
    }
    return inAny ^ inAll;
  }

  private sortByDigits(start: number, end: number, differing: number): void {
    const width = end - start >= MANY ? 11 : 7;
    for (let left = differing; left !== 0; ) {
      const shift = 31 - Math.clz32(left & -left);
      this.distribute(start, end, shift, (1 << width) - 1);
      left &= ~(((1 << width) - 1) << shift);
    }
  }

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

  private sortFew(start: number, end: number, word: number): void {
    const { refs } = this;
    for (let index = start + 1; index < end; index++) {
      const ref = refs[index];
      let place = index;
      for (; place > start && this.compare(refs[place - 1], ref, word) > 0; place--)
        refs[place] = refs[place - 1];
      refs[place] = ref;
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
