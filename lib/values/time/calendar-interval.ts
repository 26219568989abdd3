/**
 * An INTERVAL of mixed units. Its value is its text, which is the same for equal intervals, so it groups,
 * spills and prints as any text does.
 */

import { rowError, SqlxError } from '../../errors/error.js';
import { formatDecimal } from '../decimal.js';
import { exactProduct, fitsInt64, toInt64 } from '../int64.js';
import type { Int64 } from '../value.js';
import { termsOfText } from './interval.js';
import { DAY, fitsInt32, HOUR, leftOver, MINUTE, wholeUnits } from './micros.js';
import { plusDayTime, plusElapsed, plusMonths } from './shift.js';
import type { Zone } from './zone.js';

/** They are kept apart, because a month has no fixed count of days, nor a day of hours. */
export type IntervalParts = readonly [months: Int64, days: Int64, micros: Int64];

const fits = ([months, days, micros]: IntervalParts): boolean =>
  fitsInt32(months) && fitsInt32(days) && fitsInt64(micros);

export function calendarInterval(parts: IntervalParts): string {
  if (!fits(parts)) throw rowError('ARITHMETIC_OVERFLOW', 'The interval has too many months, days or hours.');
  const [months, days, micros] = parts;
  const amounts = {
    years: wholeUnits(months, 12),
    months: leftOver(months, 12),
    days,
    hours: wholeUnits(micros, HOUR),
    minutes: wholeUnits(leftOver(micros, HOUR), MINUTE),
    seconds: formatDecimal(BigInt(leftOver(micros, MINUTE)), 6).replace(/\.?0*$/, ''),
  };
  const terms = Object.entries(amounts).flatMap(([unit, amount]) =>
    Number(amount) === 0 ? [] : `${amount} ${unit}`,
  );
  return terms.join(' ') || '0 seconds';
}

/** The parts of an interval's value, or of any text such as `1 month 2 days`. */
export function intervalParts(text: string): IntervalParts {
  const parts = [0n, 0n, 0n];
  for (const { field, length } of termsOfText(text)) {
    if (field === 'day') parts[1] += length / BigInt(DAY);
    else parts[field === 'year' || field === 'month' ? 0 : 2] += length;
  }
  return [toInt64(parts[0]), toInt64(parts[1]), toInt64(parts[2])];
}

export function readCalendarInterval(text: string): string | null {
  try {
    return calendarInterval(intervalParts(text));
  } catch (error) {
    if (error instanceof SqlxError) return null;
    throw error;
  }
}

/** Months, then days, go by the zone's wall clock, and the rest by elapsed time. */
export function plusParts(instant: Int64, [months, days, micros]: IntervalParts, zone: Zone): Int64 {
  const moved = plusDayTime(plusMonths(instant, months, zone), exactProduct(days, DAY), zone);
  return plusElapsed(moved, micros);
}

export function times([months, days, micros]: IntervalParts, factor: number): IntervalParts {
  return [exactProduct(months, factor), exactProduct(days, factor), exactProduct(micros, factor)];
}
