import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { isIntegral } from '../../types/traits.js';
import { type DecimalType, type IntegralKind, MAX_PRECISION, type SqlType } from '../../types/types.js';
import { digitCount, fitDecimal, parseDecimal } from '../decimal.js';
import { nearestFloat } from '../floating.js';
import { toInt64 } from '../int64.js';
import type { Int64, Value } from '../value.js';
import { decimalOverflow, malformed, tryCastHint } from './errors.js';
import { rangeTest } from './numeric.js';

/** Gives undefined for text that spells no value of its type. */
type TextReader = (text: string) => Value | undefined;

const SPACE = 0x20;
const DELETE = 0x7f;
const WHOLE = /^[+-]?0*\d{1,19}$/;
const FLOATING = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?[fd]?$/i;
const HEX_FLOATING = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)[fd]?$/i;
const INFINITE = /^[+-]?inf(?:inity)?$/i;
const NOT_A_NUMBER = /^(?:[nN][aA][nN]|[+-]NaN)$/;
const TRUE = /^(?:t|true|y|yes|1)$/i;
const FALSE = /^(?:f|false|n|no|0)$/i;

/** The cast from text to a numeric type or BOOLEAN. `normalize` first rewrites a local spelling. */
export function castText(to: SqlType, normalize?: (text: string) => string): (text: string) => Value {
  const read = readerFor(to);
  // Spark passes over DEL around integers and booleans only.
  const isPadding = isIntegral(to) || to.kind === 'boolean' ? isBlankOrDelete : isBlank;
  return (text) => {
    const value = read(trimmed(normalize ? normalize(text) : text, isPadding));
    if (value === undefined) throw malformed(text, to);
    return value;
  };
}

function readerFor(type: SqlType): TextReader {
  if (isIntegral(type)) return wholeReader(type.kind);
  if (type.kind === 'decimal') return (text) => readDecimal(text, type);
  if (type.kind === 'boolean') return readBoolean;
  return type.kind === 'double' ? readDouble : readFloat;
}

function isBlank(code: number): boolean {
  return code <= SPACE;
}

function isBlankOrDelete(code: number): boolean {
  return code <= SPACE || code === DELETE;
}

function trimmed(text: string, isPadding: (code: number) => boolean): string {
  let start = 0;
  let end = text.length;
  while (start < end && isPadding(text.charCodeAt(start))) start++;
  while (start < end && isPadding(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

function readBoolean(text: string): boolean | undefined {
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

function wholeReader(kind: IntegralKind): (text: string) => Int64 | undefined {
  const fits = rangeTest(kind);
  return (text) => {
    if (!WHOLE.test(text)) return undefined;
    const rounded = Number(text);
    const whole = Number.isSafeInteger(rounded) ? rounded + 0 : toInt64(BigInt(text));
    return fits(whole) ? whole : undefined;
  };
}

/** Java's spellings, which include `1.5f` and `0x1.8p1`, and Spark's words for the non-finite. */
function readDouble(text: string): number | undefined {
  if (FLOATING.test(text)) return Number.parseFloat(text);
  if (INFINITE.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return NOT_A_NUMBER.test(text) ? Number.NaN : readHexDouble(text);
}

function readHexDouble(text: string): number | undefined {
  const match = HEX_FLOATING.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent] = match;
  const significand = Number(`0x${whole}${fraction}`);
  const shift = Number(exponent) - 4 * fraction.length;
  // In two steps, because 2^shift alone may be out of range where the product is not.
  const size = significand && significand * 2 ** Math.floor(shift / 2) * 2 ** Math.ceil(shift / 2);
  return sign === '-' ? -size : size;
}

function readFloat(text: string): number | undefined {
  const value = readDouble(text);
  return value === undefined
    ? undefined
    : nearestFloat(value, () => parseDecimal(text.replace(/[fd]$/i, '')));
}

function readDecimal(text: string, type: DecimalType): bigint | undefined {
  const number = parseDecimal(text);
  if (!number) return undefined;
  const fitted = fitDecimal(number.unscaled, number.scale, type);
  if (fitted !== undefined) return fitted;
  if (digitCount(number.unscaled) - number.scale <= MAX_PRECISION) throw decimalOverflow(text, type);
  const reason = `The value ${quoted(text)} has more than the ${MAX_PRECISION} digits that a DECIMAL can hold.`;
  throw rowError('NUMERIC_OUT_OF_SUPPORTED_RANGE', reason, { hint: tryCastHint(type) });
}
