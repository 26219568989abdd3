import { rowError, type SqlxError } from '../../errors/error.js';
import { exactProduct, exactSum, fitsInt64, toInt64 } from '../int64.js';
import type { Int64 } from '../value.js';

/** Lengths of time, in microseconds. */
export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How many `unit`s have gone by, rounding down. The unit is a second or more, so the count is safe. */
export function unitsIn(micros: Int64, unit: number): number {
  if (typeof micros === 'number') return Math.floor(micros / unit);
  return Number((micros - BigInt(partOfUnit(micros, unit))) / BigInt(unit));
}

/** The microseconds since the last whole `unit`. It is never negative. */
export function partOfUnit(micros: Int64, unit: number): number {
  if (typeof micros === 'number') return micros - Math.floor(micros / unit) * unit;
  return (Number(micros % BigInt(unit)) + unit) % unit;
}

/** Division that rounds toward zero, as lengths of time do. */
export function wholeUnits(length: Int64, unit: Int64): Int64 {
  if (typeof length === 'number' && typeof unit === 'number') return Math.trunc(length / unit) + 0;
  return toInt64(BigInt(length) / BigInt(unit));
}

/** What `wholeUnits` leaves over. It has the sign of `length`. */
export function leftOver(length: Int64, unit: number): number {
  return typeof length === 'number' ? (length % unit) + 0 : Number(length % BigInt(unit));
}

/** The wall-clock time that is `timeOfDay` microseconds into a date. */
export function onDate(date: number, timeOfDay = 0): Int64 {
  return exactSum(exactProduct(date, DAY), timeOfDay);
}

export function clockTime(hour: number, minute: number, second: number, micros: number): number {
  return hour * HOUR + minute * MINUTE + second * SECOND + micros;
}

export function fitsInt32(whole: Int64): whole is number {
  return typeof whole === 'number' && (whole | 0) === whole;
}

export function timestampOverflow(): SqlxError {
  return rowError('DATETIME_OVERFLOW', 'The result is outside the years that a timestamp holds.', {
    hint: 'They run from -290308 to 294247. Check the unit of the numbers that go in.',
  });
}

export function checkedTimestamp(micros: Int64): Int64 {
  if (fitsInt64(micros)) return micros;
  throw timestampOverflow();
}

export function checkedDate(days: number): number {
  if (fitsInt32(days)) return days;
  throw rowError('ARITHMETIC_OVERFLOW', 'The result is outside the years that a date holds.', {
    hint: 'They run from -5877641 to 5881580.',
  });
}
