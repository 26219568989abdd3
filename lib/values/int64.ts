import type { Int64 } from './value.js';

export const MIN_INT64 = -(2n ** 63n);
export const MAX_INT64 = 2n ** 63n - 1n;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** The canonical form of a whole number. It checks no range. */
export function toInt64(whole: bigint): Int64 {
  return whole >= -MAX_SAFE && whole <= MAX_SAFE ? Number(whole) : whole;
}

/** Java's `(long)`: the fraction is cut, NaN gives 0, and a value past either end gives that end. */
export function saturated(value: number): Int64 {
  const whole = Math.trunc(value) + 0;
  if (Number.isSafeInteger(whole)) return whole;
  if (Number.isNaN(whole)) return 0;
  if (whole >= MAX_INT64) return MAX_INT64;
  return whole <= MIN_INT64 ? MIN_INT64 : BigInt(whole);
}

export function fitsInt64(whole: Int64): boolean {
  return typeof whole === 'number' || (whole >= MIN_INT64 && whole <= MAX_INT64);
}

/** The exact sum, however large. */
export function exactSum(left: Int64, right: Int64): Int64 {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left + right)) {
    return left + right;
  }
  return toInt64(BigInt(left) + BigInt(right));
}

/** The exact difference, however large. */
export function exactDifference(left: Int64, right: Int64): Int64 {
  return exactSum(left, -right);
}

/** The exact product, however large. */
export function exactProduct(left: Int64, right: Int64): Int64 {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left * right)) {
    return left * right + 0; // Adding zero turns -0 into 0.
  }
  return toInt64(BigInt(left) * BigInt(right));
}
