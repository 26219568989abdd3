import { type Decimal, digitCount, type Rounding, rescale } from '../../../values/decimal.js';

/** The digits before and after the point of a number that is not negative. A whole part of 0 has none. */
export function splitAtPoint({ unscaled, scale }: Decimal): [whole: string, fraction: string] {
  const digits = unscaled === 0n ? '' : unscaled + '0'.repeat(Math.max(-scale, 0));
  return scale > 0 ? [digits.slice(0, -scale), digits.slice(-scale).padStart(scale, '0')] : [digits, ''];
}

/** The number with at most that many fraction digits. A negative count rounds to tens, hundreds and so on. */
export function roundTo(number: Decimal, scale: number, rounding: Rounding): Decimal {
  return scale >= number.scale
    ? number
    : { unscaled: rescale(number.unscaled, number.scale, scale, rounding), scale };
}

/** The power of ten that the first digit counts, or 0 for zero. */
export function exponentOf({ unscaled, scale }: Decimal): number {
  return unscaled === 0n ? 0 : digitCount(unscaled) - 1 - scale;
}

export function groupDigits(digits: string, size: number): string {
  let grouped = digits.slice(0, digits.length % size || size);
  for (let offset = digits.length % size || size; offset < digits.length; offset += size) {
    grouped += `,${digits.slice(offset, offset + size)}`;
  }
  return grouped;
}

export function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end);
}
