import { quoted } from '../errors/display.js';
import { rowError, type SqlxError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { Variant } from './value.js';
import { doubleVariant, spelledNumber } from './variant.js';

const WHOLE = /^[+-]?\d+$/;
const FRACTIONAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const NON_FINITE = /^(?:NaN|[+-]?Infinity)$/;
const POINTS_GROUP_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;
const COMMAS_GROUP_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
/** With a space, or more often a no-break or a thin one. */
const SPACES_GROUP_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+(?:,\d+)?$/;
const DECIMAL_COMMA = /^[+-]?\d+,\d+$/;
const LOCAL_DATE = /^(\d{1,4})([/.-])(\d{1,2})\2(\d{1,4})(?:[ T]\d.*)?$/;
const NO_VALUE =
  /^(?:#?n[/.]?a\.?|null|nil|none|nan|missing|unknown|undefined|\\N|\(null\)|<na>|[-–—]{1,3}|[?.])$/i;

/** Rewrites a number that has a decimal comma, such as `1.234,5`, with a decimal point. */
export function withDecimalPoint(text: string): string {
  const trimmed = text.trim();
  const isGrouped = POINTS_GROUP_THOUSANDS.test(trimmed) || SPACES_GROUP_THOUSANDS.test(trimmed);
  return (isGrouped ? trimmed.replace(/[.\s]/g, '') : trimmed).replace(',', '.');
}

/** The number that untyped text spells, as a VARIANT, or undefined where it spells none. */
export function numberSpelledBy(text: string, decimalComma: boolean): Variant | undefined {
  const spelling = decimalComma ? withDecimalPoint(text) : text.trim();
  if (WHOLE.test(spelling)) {
    const value = Number(spelling);
    return Number.isSafeInteger(value) ? value + 0 : spelledNumber(spelling.replace(/^\+?(-?)0*/, '$1'));
  }
  return FRACTIONAL.test(spelling) || NON_FINITE.test(spelling) ? doubleVariant(Number(spelling)) : undefined;
}

/** For a number in a local spelling, the option or function that reads it. */
export function localNumberHint(text: string): string | undefined {
  const spelling = text.trim();
  const hints = [
    COMMAS_GROUP_THOUSANDS.test(spelling) && "If commas group thousands, read it with replace(x, ',', '').",
    /^[+-]?[1-9]\d{0,2}(?:\s\d{3})+\.\d+$/.test(spelling) &&
      "If spaces group thousands, read it with regexp_replace(x, r'\\h', '').",
    [DECIMAL_COMMA, POINTS_GROUP_THOUSANDS, SPACES_GROUP_THOUSANDS].some((form) => form.test(spelling)) &&
      `If the decimal mark is a comma, pass ${option('decimalComma', true)}.`,
  ];
  return hints.filter(Boolean).join(' ') || undefined;
}

/** For text such as `n/a`, the ways to read it as NULL. */
export function nullWordHint(text: string): string | undefined {
  if (!NO_VALUE.test(text.trim())) return undefined;
  const call = `nullif(x, ${quoted(text.replaceAll('\\', '\\\\'))})`;
  return `If it means no value, write ${call}, or for CSV pass ${option('nullText', text)}.`;
}

/** For a date in a local spelling, the call that reads it. */
export function localDateHint(text: string): string | undefined {
  const [, first, separator, second, third] = LOCAL_DATE.exec(text.trim()) ?? [];
  if (!first || (first.length === 4 && separator === '-')) return undefined;
  const year = third.length === 2 ? 'yy' : 'yyyy';
  const orders =
    first.length === 4
      ? [['yyyy', 'M', 'd']]
      : [Number(second) <= 12 && ['d', 'M', year], Number(first) <= 12 && ['M', 'd', year]];
  const calls = orders.flatMap((order) => (order ? [`to_date(x, '${order.join(separator)}')`] : []));
  return calls.length > 0 ? `Read it with ${calls.join(' or ')}, or likewise with to_timestamp.` : undefined;
}

/** The cell, unless it is a number with commas, which would be ordered as text. */
export function sortableCell(text: string, decimalComma: boolean): string {
  const hint =
    text.includes(',') && numberSpelledBy(text, decimalComma) === undefined && localNumberHint(text);
  if (!hint) return text;
  const reason = `The value ${quoted(text)} looks like a number, but would be ordered as text.`;
  throw rowError('CAST_INVALID_INPUT', reason, { hint: `${hint} To order text, use string(x).` });
}

export function notANumber(text: string): SqlxError {
  const hint =
    localNumberHint(text) ?? nullWordHint(text) ?? 'try_cast(x AS DOUBLE) gives NULL for such values.';
  return rowError('CAST_INVALID_INPUT', `The value ${quoted(text)} is not a number.`, { hint });
}
