import type { Decimal } from '../../../values/decimal.js';
import { doubleToDecimal } from '../../../values/floating.js';
import type { Int64 } from '../../../values/value.js';
import { exponentOf, groupDigits, roundTo, splitAtPoint } from './digits.js';
import type { Specifier } from './printf-parse.js';

const DEFAULT_PRECISION = 6;

/** `%d`, and `%x` and `%o`, which write a negative number in two's complement of its type's bits. */
export function writeWhole(specifier: Specifier, whole: Int64, bits: number): string {
  const { conversion, flags, width } = specifier;
  if (conversion === 'd')
    return signed(specifier, whole < 0, grouped(specifier, String(whole).replace('-', '')));
  const digits = BigInt.asUintN(bits, BigInt(whole)).toString(conversion === 'x' ? 16 : 8);
  const prefix = flags.includes('#') ? { x: '0x', o: '0' }[conversion as 'x' | 'o'] : '';
  return prefix + digits.padStart(flags.includes('0') ? width - prefix.length : 0, '0');
}

/** `%f`, `%e` and `%g`. Java rounds the digits that a DOUBLE prints as, half up, and not its binary value. */
export function writeFloating(specifier: Specifier, number: number): string {
  if (Number.isNaN(number)) return 'NaN';
  const negative = number < 0 || Object.is(number, -0);
  if (!Number.isFinite(number)) return signed({ ...specifier, width: 0 }, negative, 'Infinity');
  return signed(specifier, negative, unsigned(specifier, doubleToDecimal(Math.abs(number))));
}

function unsigned(specifier: Specifier, size: Decimal): string {
  const { conversion, precision = DEFAULT_PRECISION } = specifier;
  if (conversion === 'f') return fixedPoint(specifier, size, precision);
  const places = conversion === 'e' ? precision : Math.max(precision - 1, 0);
  const rounded = roundTo(size, places - exponentOf(size), 'halfUp');
  const exponent = exponentOf(rounded);
  if (conversion === 'g' && exponent >= -4 && exponent <= places)
    return fixedPoint(specifier, rounded, places - exponent);
  const mantissa = fixedPoint(specifier, { ...rounded, scale: rounded.scale + exponent }, places);
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function fixedPoint(specifier: Specifier, size: Decimal, places: number): string {
  const [whole, fraction] = splitAtPoint(roundTo(size, places, 'halfUp'));
  const point = places > 0 || specifier.flags.includes('#') ? '.' : '';
  return grouped(specifier, whole || '0') + point + fraction.padEnd(places, '0');
}

function grouped({ flags }: Specifier, digits: string): string {
  return flags.includes(',') ? groupDigits(digits, 3) : digits;
}

function signed({ flags, width }: Specifier, negative: boolean, digits: string): string {
  const negativeMarks = flags.includes('(') ? ['(', ')'] : ['-', ''];
  const [before, after] = negative ? negativeMarks : [/[+ ]/.exec(flags)?.[0] ?? '', ''];
  return (
    before + digits.padStart(flags.includes('0') ? width - before.length - after.length : 0, '0') + after
  );
}
