import type { Int64 } from '../../values/value.js';
import { type CallSite, requireConstant } from '../definition.js';
import { murmur3 } from '../hash/murmur3.js';

export interface RandomSource {
  /** Any INT, or with a bound one from 0 up to but not including it. */
  nextInt(bound?: number): number;
  /** From 0 up to but not including 1. */
  nextDouble(): number;
}

const SCRAMBLING_SEED = 0x3c074a61;

/** A seed must be a constant. NULL counts as 0. */
export function seedAt(call: CallSite, index: number): Int64 | undefined {
  return index < call.types.length ? ((requireConstant(call, index) ?? 0) as Int64) : undefined;
}

/** The sequence that Spark draws for a seed in its first partition. With no seed, a fresh one. */
export function randomSource(seed: Int64 = Math.floor(Math.random() * 2 ** 53)): RandomSource {
  const seedBytes = Buffer.alloc(8);
  seedBytes.writeBigInt64BE(BigInt.asIntN(64, BigInt(seed)));
  let low = murmur3.bytes(seedBytes, SCRAMBLING_SEED);
  let high = murmur3.bytes(seedBytes, low);

  /** One step of a 64-bit xorshift (21 left, 35 right, 4 left), on the state's two halves. */
  const nextBits = (count: number): number => {
    high ^= (high << 21) | (low >>> 11);
    low ^= low << 21;
    low ^= high >>> 3;
    high ^= (high << 4) | (low >>> 28);
    low ^= low << 4;
    return low & (-1 >>> (32 - count));
  };

  return {
    nextInt(bound) {
      if (bound === undefined) return nextBits(32);
      if ((bound & (bound - 1)) === 0) return Math.floor((nextBits(31) / 2 ** 31) * bound);
      // Draws in the last, partial run of `bound` values would favour small results.
      const fairLimit = 2 ** 31 - (2 ** 31 % bound);
      let draw = nextBits(31);
      while (draw >= fairLimit) draw = nextBits(31);
      return draw % bound;
    },
    nextDouble: () => (nextBits(26) * 2 ** 27 + nextBits(27)) / 2 ** 53,
  };
}
