import { rowError } from '../../errors/error.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import type { Stored } from './stored.js';

/** A high word of this size or less leaves a safe integer. */
const SAFE_HIGH_WORD = 2 ** 21 - 1;

/** Reads INT32 or INT64 values, and makes no `bigint` of one that is a safe integer. */
export function wholeNumbers(stored: Stored): (index: number) => Int64 {
  if (!(stored instanceof BigInt64Array)) return (index) => (stored as Int32Array)[index];
  const words = new Int32Array(stored.buffer, stored.byteOffset, 2 * stored.length);
  return (index) => {
    const low = words[2 * index];
    const high = words[2 * index + 1];
    if (high === low >> 31) return low;
    return Math.abs(high) <= SAFE_HIGH_WORD ? high * 2 ** 32 + (low >>> 0) : toInt64(stored[index]);
  };
}

/** Two's complement, with the most significant byte first. */
export function signedInteger(bytes: Buffer): bigint {
  return bytes.length === 0 ? 0n : BigInt.asIntN(8 * bytes.length, BigInt(`0x${bytes.toString('hex')}`));
}

export function utf8In(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString('utf8', start, end);
  if (!text.includes('\ufffd') || bytes.subarray(start, end).equals(Buffer.from(text))) return text;
  throw rowError('INVALID_ENCODING', 'The text is not valid UTF-8.');
}

export function uuidIn(bytes: Buffer): string {
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** The reverse of `signedInteger`. */
export function twosComplement(whole: bigint, length: number): Buffer {
  const digits = BigInt.asUintN(8 * length, whole).toString(16);
  return Buffer.from(digits.padStart(2 * length, '0'), 'hex');
}
