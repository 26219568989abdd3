import { addHash, estimate } from '../../functions/aggregate/hyperloglog.js';
import { murmur3 } from '../../functions/hash/murmur3.js';
import type { Key } from '../../values/key.js';

const MOST_EXACT = 256;
/** With 4,096 registers, an estimate's standard error is 1.6%. */
const INDEX_BITS = 12;
const FNV_PRIME = 0x01000193;

/** Counts distinct keys in a few kilobytes: one by one while they are few, and then by estimate. */
export class DistinctCount {
  private seen: Set<number> | Uint8Array = new Set();

  add(key: Key): void {
    const hash = hashOf(key);
    if (!(this.seen instanceof Set)) register(this.seen, hash);
    else if (this.seen.add(hash).size > MOST_EXACT)
      this.seen = [...this.seen].reduce(register, new Uint8Array(2 ** INDEX_BITS));
  }

  get count(): number {
    return this.seen instanceof Set ? this.seen.size : estimate(this.seen);
  }
}

function register(registers: Uint8Array, hash: number): Uint8Array {
  return addHash(registers, INDEX_BITS, BigInt(hash) << 32n);
}

function hashOf(key: Key): number {
  if (Number.isSafeInteger(key)) return murmur3.long(key as number, 0);
  const text = String(key);
  let hash = Number(typeof key === 'string');
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return murmur3.int(hash, text.length);
}
