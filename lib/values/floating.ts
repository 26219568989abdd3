/**
 * Spark prints FLOAT and DOUBLE as Java 17 does, and casts them to DECIMAL through that text. Java
 * mostly picks the fewest digits, as JavaScript does, but has its own ways at the extremes.
 */
import { type Decimal, divideRounded, magnitude, powerOfTen, rescale } from './decimal.js';

interface Format {
  readonly significandBits: number;
  /** The exponent of the last bit of the smallest number. */
  readonly leastExponent: number;
}

const DOUBLE_FORMAT: Format = { significandBits: 53, leastExponent: -1074 };
const FLOAT_FORMAT: Format = { significandBits: 24, leastExponent: -149 };
/** Where the FLOAT after the largest would be. */
const FLOAT_OVERFLOW = 2 ** 128;

/** A positive number: the first of its digits counts 10^`exponent`. */
interface Digits {
  readonly digits: string;
  readonly exponent: number;
}

export function formatDouble(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  return format(value, doubleDigits);
}

export function formatFloat(value: number): string {
  return format(value, floatDigits);
}

/** The DOUBLE that prints as the FLOAT does: 0.1, where widening gives 0.10000000149011612. */
export function shortestFloat(value: number): number {
  return Number(formatFloat(value));
}

/**
 * The FLOAT nearest to a number, given the DOUBLE nearest to it. Rounding twice can go the wrong way
 * where that DOUBLE is midway between two FLOATs, so there the `exact` number decides.
 */
export function nearestFloat(double: number, exact: () => Decimal | undefined): number {
  const size = Math.abs(double);
  const below = Math.fround(size * (1 - Number.EPSILON));
  const above = Math.fround(size * (1 + Number.EPSILON));
  const number = below < above && exact();
  if (!number) return Math.fround(double);

  const midpoint = (below + Math.min(above, FLOAT_OVERFLOW)) / 2;
  const shift = 1 - FLOAT_FORMAT.leastExponent;
  const scale = Math.max(number.scale, 0);
  const excess =
    (rescale(magnitude(number.unscaled), number.scale, scale) << BigInt(shift)) -
    BigInt(midpoint * 2 ** shift) * powerOfTen(scale);
  if (excess === 0n) return Math.fround(double);
  return Math.sign(double) * (excess < 0n ? below : above);
}

/** The decimal number that a finite DOUBLE prints as. */
export function doubleToDecimal(value: number): Decimal {
  if (Number.isSafeInteger(value)) return { unscaled: BigInt(value), scale: 0 };
  const { digits, exponent } = doubleDigits(Math.abs(value));
  return { unscaled: BigInt(value < 0 ? `-${digits}` : digits), scale: digits.length - 1 - exponent };
}

function format(value: number, digitsOf: (size: number) => Digits): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const { digits, exponent } = digitsOf(Math.abs(value));
  const sign = value < 0 ? '-' : '';
  if (exponent < -3 || exponent >= 7) return `${sign}${withPoint(digits, 1)}E${exponent}`;
  return sign + withPoint('0'.repeat(Math.max(0, -exponent)) + digits, Math.max(1, exponent + 1));
}

function withPoint(digits: string, wholeDigits: number): string {
  const fraction = digits.slice(wholeDigits).replace(/0+$/, '');
  return `${digits.slice(0, wholeDigits).padEnd(wholeDigits, '0')}.${fraction || '0'}`;
}

function doubleDigits(size: number): Digits {
  const ordinary = size > 1e-7 && size <= Number.MAX_SAFE_INTEGER;
  return ordinary ? fewestDigits(size) : javaDigits(size, DOUBLE_FORMAT);
}

function floatDigits(size: number): Digits {
  return javaDigits(size, FLOAT_FORMAT);
}

function fewestDigits(size: number): Digits {
  const [significand, exponent] = size.toExponential().split('e');
  return { digits: significand.replace('.', ''), exponent: Number(exponent) };
}

function javaDigits(size: number, { significandBits, leastExponent }: Format): Digits {
  const estimate = Math.min(Math.floor(Math.log2(size)), 1023);
  const topBit = 2 ** estimate > size ? estimate - 1 : estimate;
  const lastBit = Math.max(topBit - significandBits + 1, leastExponent);
  if (Number.isInteger(size) && size < 2 ** 63) return wholeDigits(BigInt(size), lastBit);
  return distinguishingDigits(size, lastBit, size === 2 ** topBit);
}

/** A whole number keeps every digit that counts more than a fortieth of its last bit. */
function wholeDigits(whole: bigint, lastBit: number): Digits {
  const dropped = Math.max(0, Math.floor((lastBit - 2) * Math.log10(2)));
  const digits = String(divideRounded(whole, powerOfTen(dropped)));
  return { digits, exponent: digits.length - 1 + dropped };
}

/** Takes digits, two at least, until they are nearer to `size` than to either of its neighbours. */
function distinguishingDigits(size: number, lastBit: number, isPowerOfTwo: boolean): Digits {
  const { exponent } = fewestDigits(size);
  // Exact fractions over one denominator, in which the digit to take next counts `unit`.
  const quarterBit = powerOfTen(Math.max(0, -exponent)) << BigInt(Math.max(0, lastBit));
  const unit = (4n * powerOfTen(Math.max(0, exponent))) << BigInt(Math.max(0, -lastBit));
  let rest = 4n * BigInt(size / 2 ** lastBit) * quarterBit;
  let margin = isPowerOfTwo ? quarterBit : 2n * quarterBit;
  let taken = 0n;
  for (let count = 1; ; count++) {
    taken = 10n * taken + rest / unit;
    rest %= unit;
    const [closeBelow, closeAbove] = [rest < margin, unit - rest < margin];
    if (count > 1 && (closeBelow || closeAbove)) {
      const nearest = divideRounded(taken * unit + rest, unit, 'halfEven');
      const digits = String(closeBelow && closeAbove ? nearest : taken + BigInt(closeAbove));
      return { digits, exponent: exponent + digits.length - count };
    }
    rest *= 10n;
    margin *= 10n;
  }
}
