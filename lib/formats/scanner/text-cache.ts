import type { Bytes } from '../verbatim.js';

const WORDS = 4;
export const LONGEST_CACHED = 4 * WORDS;
const CACHE_BITS = 13;

/** For each length, the bits of each word that belong to a text of that length. */
const MASKS = new Int32Array(WORDS * (LONGEST_CACHED + 1));
for (let length = 0; length <= LONGEST_CACHED; length++) {
  new Uint8Array(MASKS.buffer, length * LONGEST_CACHED, length).fill(0xff);
}

/** Each entry's bytes, as words, and its length. They start as the empty text's. */
const keys = new Int32Array(WORDS << CACHE_BITS);
const lengths = new Uint8Array(1 << CACHE_BITS);
const texts = new Array<string>(1 << CACHE_BITS).fill('');
const missed = new Int32Array(WORDS);
let vacancy = 0;

/**
 * Decodes UTF-8. Short texts tend to repeat, and one that is found in the cache saves a call into
 * Node, and comes with the hash that a `Map` will want. It may read into the padding.
 */
export function textAt(source: Bytes, start: number, end: number): string {
  if (end - start > LONGEST_CACHED) return source.bytes.toString(undefined, start, end);
  const cached = cachedTextAt(source, start, end);
  if (cached !== undefined) return cached;
  for (let word = 0; word < WORDS; word++) keys[WORDS * vacancy + word] = missed[word];
  lengths[vacancy] = end - start;
  texts[vacancy] = source.bytes.toString(undefined, start, end);
  return texts[vacancy];
}

/** For a short text. A miss leaves its words in `missed`, and the entry that it should take in `vacancy`. */
export function cachedTextAt({ view }: Bytes, start: number, end: number): string | undefined {
  const length = end - start;
  const a = view.getInt32(start, true) & MASKS[WORDS * length];
  const b = view.getInt32(start + 4, true) & MASKS[WORDS * length + 1];
  const c = view.getInt32(start + 8, true) & MASKS[WORDS * length + 2];
  const d = view.getInt32(start + 12, true) & MASKS[WORDS * length + 3];
  // A text may be in either entry of a pair, so two that hash alike do not keep evicting each other.
  const pair = (mix(mix(mix(mix(0, a), b), c), d) >>> (33 - CACHE_BITS)) << 1;
  for (let entry = pair; entry <= pair + 1; entry++) {
    const key = WORDS * entry;
    const difference = (keys[key] ^ a) | (keys[key + 1] ^ b) | (keys[key + 2] ^ c) | (keys[key + 3] ^ d);
    if (difference === 0 && lengths[entry] === length) return texts[entry];
  }
  vacancy = lengths[pair] === 0 ? pair : pair + 1;
  missed[0] = a;
  missed[1] = b;
  missed[2] = c;
  missed[3] = d;
  return undefined;
}

function mix(hash: number, word: number): number {
  return Math.imul((hash >>> 15) ^ hash ^ word, 0x9e3779b1);
}
