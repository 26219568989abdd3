import { KEY, keySizeOf } from '../batch/entry.js';
import { NUMBER_KEY_SIZE, smallWholeIn } from './keys.js';

/** Ids often come in order. This many in a row take neighbouring slots, and so wait for memory just once. */
export const NEIGHBOURS = 16;

/** Checkpoints hold hashes, so this never changes. */
export function hashOfKey(words: Int32Array, at: number): number {
  const size = keySizeOf(words, at);
  const whole = size === NUMBER_KEY_SIZE ? smallWholeIn(words, at + KEY) : -1;
  if (whole >= 0) return finished(mixed(0, whole & -NEIGHBOURS)) ^ (whole & (NEIGHBOURS - 1));
  let hash = 0;
  for (let word = at + KEY; word < at + KEY + size; word++) hash = mixed(hash, words[word]);
  return finished(hash);
}

function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function finished(hash: number): number {
  const product = Math.imul(hash, 0x85ebca6b);
  return product ^ (product >>> 13);
}
