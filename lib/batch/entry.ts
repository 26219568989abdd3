// A row that leaves a pipeline becomes an entry: a header, a key, its origin if that is kept, and its
// values. The one layout serves groups, sorts, joins, threads, spill files and checkpoints.
// Positions and sizes count 32-bit words.

export const SIZE = 0;
/** The key's hash. A table that holds the entry has the hash too, and may use this word for a link. */
export const HASH = 1;
/** The key's size, above the flags. */
export const SHAPE = 2;
/** Its place in the order of arrival, from 1, once it has been set aside. Until then it is 0. */
export const ORDINAL = 3;
export const KEY = 4;

export const FLAG_BITS = 6;
/** It is an operator's saved state, and no row. */
export const STATE = 1;
/** Its join key may equal another whose value does not, so the condition must decide. */
export const DOUBTFUL = 2;
/** Its join key holds a NULL. */
export const UNMATCHABLE = 4;
export const MATCHED = 8;
/** The line and the record that it came from follow its key. */
export const ORIGIN = 16;
/** It holds the error of a row that could not be computed. */
export const FAULT = 32;

export function keySizeOf(words: Int32Array, at: number): number {
  return words[at + SHAPE] >>> FLAG_BITS;
}

export function hasFlag(words: Int32Array, at: number, flag: number): boolean {
  return (words[at + SHAPE] & flag) !== 0;
}

export function sameKey(left: Int32Array, leftAt: number, right: Int32Array, rightAt: number): boolean {
  const size = keySizeOf(left, leftAt);
  if (size !== keySizeOf(right, rightAt)) return false;
  for (let word = KEY; word < KEY + size; word++)
    if (left[leftAt + word] !== right[rightAt + word]) return false;
  return true;
}

/** The order of two keys of `size` words or more. No key starts with another, so one size is enough. */
export function compareWords(
  left: Int32Array,
  leftAt: number,
  right: Int32Array,
  rightAt: number,
  size: number,
): number {
  for (let word = 0; word < size; word++) {
    const one = left[leftAt + word];
    const other = right[rightAt + word];
    if (one !== other) return one >>> 0 < other >>> 0 ? -1 : 1;
  }
  return 0;
}

export function compareKeys(left: Int32Array, leftAt: number, right: Int32Array, rightAt: number): number {
  return compareWords(left, leftAt + KEY, right, rightAt + KEY, keySizeOf(left, leftAt));
}
