/** A number of any size and scale: `unscaled` × 10^-`scale`. The scale may be negative. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

/** `down` goes toward zero, and `halfUp` takes a tie away from zero. */
export type Rounding = 'halfUp' | 'halfEven' | 'down' | 'ceiling' | 'floor';

/** The powers of ten that a DOUBLE holds exactly. */
export const EXACT_POWERS_OF_TEN: readonly number[] = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
  1e20, 1e21, 1e22,
];

const DECIMAL_TEXT = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const MAX_EXPONENT = 2 ** 31 - 1;
const REMEMBERED_POWERS = 400;
const powersOfTen: bigint[] = [];

export function powerOfTen(exponent: number): bigint {
  if (exponent >= REMEMBERED_POWERS) return 10n ** BigInt(exponent);
  powersOfTen[exponent] ??= 10n ** BigInt(exponent);
  return powersOfTen[exponent];
}

export function magnitude(whole: bigint): bigint {
  return whole < 0n ? -whole : whole;
}

export function digitCount(whole: bigint): number {
  return String(magnitude(whole)).length;
}

export function fitsPrecision(unscaled: bigint, precision: number): boolean {
  return magnitude(unscaled) < powerOfTen(precision);
}

/** Plain notation, with exactly `scale` fraction digits. */
export function formatDecimal(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * powerOfTen(-scale));
  const digits = String(magnitude(unscaled)).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Reads a sign, digits, a point and an exponent, with no padding. `1e3` has the scale -3. */
export function parseDecimal(text: string): Decimal | undefined {
  const match = DECIMAL_TEXT.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  if (Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  return { unscaled: BigInt(sign + whole + fraction), scale: fraction.length - Number(exponent) };
}

export function divideRounded(dividend: bigint, divisor: bigint, rounding: Rounding = 'halfUp'): bigint {
  const truncated = dividend / divisor;
  const remainder = dividend % divisor;
  if (remainder === 0n) return truncated;
  const negative = dividend < 0n !== divisor < 0n;
  const away = negative ? truncated - 1n : truncated + 1n;
  const pastHalf = 2n * magnitude(remainder) - magnitude(divisor);
  switch (rounding) {
    case 'halfUp':
      return pastHalf >= 0n ? away : truncated;
    case 'halfEven':
      return pastHalf > 0n || (pastHalf === 0n && away % 2n === 0n) ? away : truncated;
    case 'down':
      return truncated;
    case 'ceiling':
      return negative ? truncated : away;
    case 'floor':
      return negative ? away : truncated;
  }
}

/** The same number at another scale. To scale up what came from text, use `fitDecimal`. */
export function rescale(
  unscaled: bigint,
  fromScale: number,
  toScale: number,
  rounding: Rounding = 'halfUp',
): bigint {
  if (toScale === fromScale || unscaled === 0n) return unscaled;
  if (toScale > fromScale) return unscaled * powerOfTen(toScale - fromScale);
  // Once every digit is gone, dropping more changes nothing: `1e-999999999` needs no giant divisor.
  const dropped = fromScale - toScale;
  const needed = dropped < REMEMBERED_POWERS ? dropped : Math.min(dropped, digitCount(unscaled) + 1);
  return divideRounded(unscaled, powerOfTen(needed), rounding);
}

/** The number as a value of a DECIMAL type, rounded, or undefined where its whole part is too long. */
export function fitDecimal(
  unscaled: bigint,
  scale: number,
  type: { readonly precision: number; readonly scale: number },
): bigint | undefined {
  if (unscaled !== 0n && type.scale - scale > type.precision) return undefined;
  const fitted = rescale(unscaled, scale, type.scale);
  return fitsPrecision(fitted, type.precision) ? fitted : undefined;
}

/** The nearest DOUBLE. */
export function decimalToDouble(unscaled: bigint, scale: number): number {
  const whole = Number(unscaled);
  if (scale === 0) return whole;
  // Both operands are exact, so the one division rounds correctly.
  if (Number.isSafeInteger(whole) && scale >= 0 && scale < EXACT_POWERS_OF_TEN.length) {
    return whole / EXACT_POWERS_OF_TEN[scale];
  }
  return Number(`${unscaled}e${-scale}`);
}
