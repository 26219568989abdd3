import { checkValueSize } from '../../../errors/limits.js';
import { type Decimal, magnitude, parseDecimal } from '../../../values/decimal.js';
import { doubleToDecimal } from '../../../values/floating.js';
import { type DecimalPattern, parseDecimalPattern } from './decimal-pattern.js';
import { exponentOf, groupDigits, roundTo, splitAtPoint, withoutTrailingZeros } from './digits.js';

/** Rounds half to even, to a number of fraction digits that may depend on the number's size. */
type Rounder = (scaleFor: (size: Decimal) => number) => Decimal;

/** Commas between thousands, and a fixed number of fraction digits. */
export function patternWithPlaces(places: number): DecimalPattern {
  checkValueSize(places, 'characters', 'format_number');
  return { ...parseDecimalPattern('#,##0'), leastFraction: places, mostFraction: places };
}

/** Writes an exact number or a DOUBLE as Java's DecimalFormat does. */
export function writeByPattern(pattern: DecimalPattern, number: Decimal | number): string {
  if (Number.isNaN(number)) return 'NaN';
  const negative = typeof number === 'number' ? number < 0 || Object.is(number, -0) : number.unscaled < 0n;
  const [prefix, suffix] = negative ? pattern.negative : pattern.positive;
  const round = rounderFor(number, pattern.shift);
  if (!round) return `${prefix}∞${suffix}`;
  return prefix + (pattern.exponentDigits > 0 ? scientific(pattern, round) : plain(pattern, round)) + suffix;
}

function rounderFor(number: Decimal | number, shift: number): Rounder | undefined {
  if (typeof number !== 'number') {
    const size = { unscaled: magnitude(number.unscaled), scale: number.scale - shift };
    return (scaleFor) => roundTo(size, scaleFor(size), 'halfEven');
  }
  const size = Math.abs(number) * 10 ** shift;
  if (!Number.isFinite(size)) return undefined;
  return (scaleFor) => {
    const printed = doubleToDecimal(size);
    const scale = scaleFor(printed);
    // What prints as a tie, as 0.15 does, is settled by the binary value behind it.
    const isTie = printed.scale === scale + 1 && printed.unscaled % 10n === 5n;
    return roundTo(isTie ? (parseDecimal(size.toExponential(100)) ?? printed) : printed, scale, 'halfEven');
  };
}

function plain(pattern: DecimalPattern, round: Rounder): string {
  const [digits, fraction] = splitAtPoint(round(() => pattern.mostFraction));
  const whole = digits.padStart(pattern.leastWhole, '0');
  const decimals = withoutTrailingZeros(fraction).padEnd(pattern.leastFraction, '0');
  const grouped = pattern.groupSize > 0 ? groupDigits(whole, pattern.groupSize) : whole;
  return withPoint(pattern, whole + decimals === '' ? '0' : grouped, decimals);
}

function scientific(pattern: DecimalPattern, round: Rounder): string {
  const { leastWhole, mostWhole, leastFraction, mostFraction } = pattern;
  const rounded = round((size) => mostWhole + mostFraction - 1 - exponentOf(size));
  const leading = exponentOf(rounded);
  // With optional whole digits, as in ##0.0E0, the exponent is a multiple of their number.
  const isEngineering = mostWhole > 1 && mostWhole > leastWhole;
  const wholeDigits = isEngineering ? leading - Math.floor(leading / mostWhole) * mostWhole + 1 : leastWhole;
  const exponent = rounded.unscaled === 0n ? 0 : leading + 1 - wholeDigits;
  const leastDigits = Math.max(leastWhole + leastFraction, wholeDigits);
  const digits = withoutTrailingZeros(String(rounded.unscaled)).padEnd(leastDigits, '0');
  const power = String(Math.abs(exponent)).padStart(pattern.exponentDigits, '0');
  const mantissa = withPoint(pattern, digits.slice(0, wholeDigits), digits.slice(wholeDigits));
  return `${mantissa}E${exponent < 0 ? '-' : ''}${power}`;
}

function withPoint({ alwaysPoint }: DecimalPattern, whole: string, fraction: string): string {
  return fraction !== '' || alwaysPoint ? `${whole}.${fraction}` : whole;
}
