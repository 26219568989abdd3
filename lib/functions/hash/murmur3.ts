import type { Int64 } from '../../values/value.js';
import type { Hasher } from './fold.js';

/** 32-bit MurmurHash3 as Spark has it: each trailing byte is mixed in as a signed word of its own. */
export const murmur3: Hasher<number> = {
  int: (value, seed) => finish(mix(seed, value), 4),
  long: (value, seed) => finish(mix(mix(seed, lowWord(value)), highWord(value)), 8),
  bytes(bytes, seed) {
    let hash = seed;
    let offset = 0;
    for (; offset + 4 <= bytes.length; offset += 4) hash = mix(hash, bytes.readInt32LE(offset));
    for (; offset < bytes.length; offset++) hash = mix(hash, bytes.readInt8(offset));
    return finish(hash, bytes.length);
  },
};

function lowWord(value: Int64): number {
  return typeof value === 'number' ? value | 0 : Number(BigInt.asIntN(32, value));
}

function highWord(value: Int64): number {
  return typeof value === 'number' ? Math.floor(value / 2 ** 32) : Number(value >> 32n);
}

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

function mix(hash: number, word: number): number {
  const scrambled = Math.imul(rotateLeft(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  return (Math.imul(rotateLeft(hash ^ scrambled, 13), 5) + 0xe6546b64) | 0;
}

function finish(mixed: number, length: number): number {
  let hash = mixed ^ length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
