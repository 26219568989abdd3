import { compareNumbers } from '../../values/order.js';
import type { Int64 } from '../../values/value.js';

/** How often each value has come. New ones gather unsorted, and are folded in once they outnumber the rest. */
export interface Frequencies {
  /** In order, each once, and beside it how often. */
  values: number[];
  counts: number[];
  /** Those that count once, and pairs of a value and its count. */
  single: number[];
  repeated: [value: number, count: number][];
  /** The first frequency below zero. It is reported at the end, because an update cannot fail. */
  negative: Int64 | undefined;
}

/** The values in order, each as often as it came. */
export interface Ranking {
  readonly size: number;
  at(position: number): number;
}

const LEAST_FOLDED = 1024;

export function noFrequencies(): Frequencies {
  return { values: [], counts: [], single: [], repeated: [], negative: undefined };
}

export function entriesOf({ values, single, repeated }: Frequencies): number {
  return values.length + single.length + repeated.length;
}

export function record(frequencies: Frequencies, value: Int64, frequency: Int64): Frequencies {
  const { values, single, repeated } = frequencies;
  // Adding zero turns -0 into 0.
  if (frequency === 1) single.push(Number(value) + 0);
  else if (frequency > 0) repeated.push([Number(value) + 0, Number(frequency)]);
  else if (frequency < 0) frequencies.negative ??= frequency;
  if (single.length + repeated.length > Math.max(LEAST_FOLDED, 2 * values.length)) fold(frequencies);
  return frequencies;
}

export function mergeFrequencies(frequencies: Frequencies, later: Frequencies): Frequencies {
  for (const [index, value] of later.values.entries()) record(frequencies, value, later.counts[index]);
  for (const value of later.single) record(frequencies, value, 1);
  for (const [value, count] of later.repeated) record(frequencies, value, count);
  frequencies.negative ??= later.negative;
  return frequencies;
}

export function ranked(frequencies: Frequencies, descending: boolean): Ranking {
  const { single } = frequencies;
  const canSelect = single.length === entriesOf(frequencies) && !single.includes(NaN);
  const { size, at } = canSelect ? bySelection(single.slice()) : byTally(folded(frequencies));
  return { size, at: descending ? (position) => at(size - 1 - position) : at };
}

function byTally({ values, counts }: Tally): Ranking {
  const at = (position: number): number => {
    let index = 0;
    for (let left = position; left >= counts[index]; index++) left -= counts[index];
    return values[index];
  };
  return { size: counts.reduce((sum, count) => sum + count, 0), at };
}

/** Hoare's selection, which is several times as quick as a sort. It takes no NaN, and moves the values about. */
function bySelection(values: number[]): Ranking {
  const at = (position: number): number => {
    for (let low = 0, high = values.length - 1; low < high; ) {
      // With a fixed choice, some order of the values would take quadratic time.
      const pivot = values[low + Math.floor(Math.random() * (high - low + 1))];
      let left = low;
      let right = high;
      while (left <= right) {
        while (values[left] < pivot) left++;
        while (values[right] > pivot) right--;
        if (left > right) break;
        const swapped = values[left];
        values[left++] = values[right];
        values[right--] = swapped;
      }
      if (right < position) low = left;
      if (position < left) high = right;
    }
    return values[position];
  };
  return { size: values.length, at };
}

function fold(frequencies: Frequencies): void {
  Object.assign(frequencies, folded(frequencies), { single: [], repeated: [] });
}

type Tally = Pick<Frequencies, 'values' | 'counts'>;

function folded(frequencies: Frequencies): Tally {
  const single = new Float64Array(frequencies.single).sort();
  const tally = merged(frequencies, single, () => 1);
  if (frequencies.repeated.length === 0) return tally;
  const pairs = frequencies.repeated.toSorted(([left], [right]) => compareNumbers(left, right));
  return merged(
    tally,
    Float64Array.from(pairs, ([value]) => value),
    (index) => pairs[index][1],
  );
}

function merged(old: Tally, added: Float64Array, countAt: (index: number) => number): Tally {
  const values: number[] = [];
  const counts: number[] = [];
  for (let left = 0, right = 0; left < old.values.length || right < added.length; ) {
    const isOld =
      right === added.length ||
      (left < old.values.length && compareNumbers(old.values[left], added[right]) <= 0);
    const value = isOld ? old.values[left] : added[right];
    const count = isOld ? old.counts[left++] : countAt(right++);
    if (values.length > 0 && Object.is(values[values.length - 1], value)) counts[counts.length - 1] += count;
    else {
      values.push(value);
      counts.push(count);
    }
  }
  return { values, counts };
}
