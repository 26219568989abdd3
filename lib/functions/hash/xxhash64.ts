import type { Hasher } from './fold.js';

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE = 32;

/** XXH64. Its states are unsigned. */
export const xxHash64: Hasher<bigint> = {
  int: (value, seed) => finish(mixInt(seed + PRIME_5 + 4n, value >>> 0)),
  long: (value, seed) => finish(mixLong(seed + PRIME_5 + 8n, BigInt(value))),
  bytes(bytes, seed) {
    const { length } = bytes;
    let offset = length - (length % STRIPE);
    let hash = (offset > 0 ? mixStripes(bytes, seed) : seed + PRIME_5) + BigInt(length);
    for (; offset + 8 <= length; offset += 8) hash = mixLong(hash, bytes.readBigUInt64LE(offset));
    for (; offset + 4 <= length; offset += 4) hash = mixInt(hash, bytes.readUInt32LE(offset));
    for (; offset < length; offset++)
      hash = rotateLeft(hash ^ (BigInt(bytes[offset]) * PRIME_5), 11n) * PRIME_1;
    return finish(hash);
  },
};

function wrapped(word: bigint): bigint {
  return BigInt.asUintN(64, word);
}

function rotateLeft(word: bigint, bits: bigint): bigint {
  return wrapped(word << bits) | (wrapped(word) >> (64n - bits));
}

function round(lane: bigint, word: bigint): bigint {
  return wrapped(rotateLeft(lane + word * PRIME_2, 31n) * PRIME_1);
}

function mixStripes(bytes: Buffer, seed: bigint): bigint {
  let lanes = [seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1];
  for (let offset = 0; offset + STRIPE <= bytes.length; offset += STRIPE) {
    lanes = lanes.map((lane, index) => round(lane, bytes.readBigUInt64LE(offset + 8 * index)));
  }
  const [a, b, c, d] = lanes;
  const joined = rotateLeft(a, 1n) + rotateLeft(b, 7n) + rotateLeft(c, 12n) + rotateLeft(d, 18n);
  return lanes.reduce((hash, lane) => wrapped((hash ^ round(0n, lane)) * PRIME_1 + PRIME_4), joined);
}

function mixLong(hash: bigint, word: bigint): bigint {
  return rotateLeft(hash ^ round(0n, word), 27n) * PRIME_1 + PRIME_4;
}

function mixInt(hash: bigint, word: number): bigint {
  return rotateLeft(hash ^ (BigInt(word) * PRIME_1), 23n) * PRIME_2 + PRIME_3;
}

function finish(mixed: bigint): bigint {
  let hash = wrapped(mixed);
  hash = wrapped((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrapped((hash ^ (hash >> 29n)) * PRIME_3);
  return hash ^ (hash >> 32n);
}
