import { rowError, type SqlxError } from '../../errors/error.js';
import { typeLabel } from '../../types/traits.js';
import {
  DAY_TIME_UNITS,
  type DayTimeType,
  type DayTimeUnit,
  YEAR_MONTH_UNITS,
  type YearMonthType,
  type YearMonthUnit,
} from '../../types/types.js';
import { fitsInt64, toInt64 } from '../int64.js';
import type { Int64 } from '../value.js';
import { fractionMicros, padded, shortestFraction } from './digits.js';
import { DAY, fitsInt32, HOUR, leftOver, MINUTE, SECOND, wholeUnits } from './micros.js';
import { trimBlanks } from './read.js';

export type IntervalType = YearMonthType | DayTimeType;
export type IntervalField = YearMonthUnit | DayTimeUnit;

/** In months or in microseconds, which is what the two kinds of interval count. */
export const FIELD_SIZES: Readonly<Record<IntervalField, number>> = {
  year: 12,
  month: 1,
  day: DAY,
  hour: HOUR,
  minute: MINUTE,
  second: SECOND,
};

/** What comes before a field that is not the first. */
const SEPARATORS: Partial<Record<IntervalField, string>> = {
  month: '-',
  hour: ' ',
  minute: ':',
  second: ':',
};
const WHOLE_LITERAL = /^INTERVAL\s+([+-]?)'([^']*)'\s+(\w+(?:\s+TO\s+\w+)?)$/i;

/** The fields that a type shows, from the largest. */
export function fieldsOf({ kind, from, to }: IntervalType): readonly IntervalField[] {
  const fields: readonly IntervalField[] = kind === 'yearMonth' ? YEAR_MONTH_UNITS : DAY_TIME_UNITS;
  return fields.slice(fields.indexOf(from), fields.indexOf(to) + 1);
}

export function fitsInterval(length: Int64, type: IntervalType): boolean {
  return type.kind === 'yearMonth' ? fitsInt32(length) : fitsInt64(length);
}

export function intervalOverflow(type: IntervalType): SqlxError {
  const limit = type.kind === 'yearMonth' ? '178,956,970 years' : '106,751,991 days';
  return rowError('INTERVAL_ARITHMETIC_OVERFLOW', `The result does not fit in an ${typeLabel(type)}.`, {
    hint: `The longest is about ${limit}.`,
  });
}

export function checkedInterval(length: Int64, type: IntervalType): Int64 {
  if (fitsInterval(length, type)) return length;
  throw intervalOverflow(type);
}

/** The literal that gives this value, such as `INTERVAL '1 02:03' DAY TO MINUTE`. */
export function intervalText(length: Int64, type: IntervalType): string {
  let text = length < 0 ? '-' : '';
  let rest = length < 0 ? -length : length;
  for (const field of fieldsOf(type)) {
    if (field !== type.from) text += SEPARATORS[field];
    text += padded(
      wholeUnits(rest, FIELD_SIZES[field]),
      type.kind === 'yearMonth' || field === 'day' ? 1 : 2,
    );
    rest = leftOver(rest, FIELD_SIZES[field]);
  }
  if (type.to === 'second') text += shortestFraction(Number(rest));
  return `INTERVAL '${text}' ${qualifierOf(type)}`;
}

function qualifierOf({ from, to }: IntervalType): string {
  return (from === to ? from : `${from} to ${to}`).toUpperCase();
}

/** Reads a type's fields, as in `1 02:03`, or a whole literal of that type. Other text gives undefined. */
export function intervalReader(type: IntervalType): (text: string) => Int64 | undefined {
  const readFields = fieldsReader(type);
  return (text) => {
    const trimmed = trimBlanks(text);
    const [, sign, fields = trimmed, qualifier] = WHOLE_LITERAL.exec(trimmed) ?? [];
    if (qualifier && qualifier.toUpperCase().replace(/\s+/g, ' ') !== qualifierOf(type)) return undefined;
    const read = readFields(fields);
    if (read === undefined) return undefined;
    const length = toInt64(sign === '-' ? -read : read);
    return fitsInterval(length, type) ? length : undefined;
  };
}

function fieldsReader(type: IntervalType): (text: string) => bigint | undefined {
  const fields = fieldsOf(type);
  const laterDigits = type.kind === 'yearMonth' ? '(\\d{1,20})' : '(\\d{1,2})';
  const later = fields.slice(1).map((field) => SEPARATORS[field] + laterDigits);
  const fraction = type.to === 'second' ? '(?:\\.(\\d{1,9}))?' : '';
  const form = new RegExp(`^([+-]?)(\\d{1,20})${later.join('')}${fraction}$`);
  return (text) => {
    const [whole, sign, ...parts] = form.exec(text) ?? [];
    if (!whole) return undefined;
    let length = BigInt(fractionMicros(parts[fields.length] ?? ''));
    for (const [index, field] of fields.entries()) {
      const part = BigInt(parts[index]) * BigInt(FIELD_SIZES[field]);
      if (index > 0 && part >= FIELD_SIZES[fields[index - 1]]) return undefined;
      length += part;
    }
    return sign === '-' ? -length : length;
  };
}

/** What to say of text that `intervalReader` declines. */
export function intervalFormHint(type: IntervalType): string {
  const example = intervalText(
    type.kind === 'yearMonth' ? 14 : DAY + 2 * HOUR + 3 * MINUTE + 4.5 * SECOND,
    type,
  );
  return `Write it as in ${example}, with each field in its range.`;
}
