import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { isDatetime, isInterval, typeLabel } from '../../types/traits.js';
import type { DatetimeKind, SqlType } from '../../types/types.js';
import { exactDifference } from '../int64.js';
import { localDateHint, nullWordHint } from '../spelled.js';
import { numberAsTimeHint } from '../traps/far-future.js';
import type { Int64, Present, Settings, Value } from '../value.js';
import { readCalendarInterval } from './calendar-interval.js';
import { intervalToNumber, numberToInterval, numberToTimestamp, timestampToNumber } from './cast-numbers.js';
import {
  FIELD_SIZES,
  type IntervalType,
  intervalFormHint,
  intervalReader,
  intervalText,
} from './interval-fields.js';
import { dateText, sqlWallText } from './iso.js';
import { checkedTimestamp, leftOver } from './micros.js';
import { readDate, readTimestamp, readWallTime } from './read.js';
import { UTC, zoneFor, zoneNamed } from './zone.js';

type DatetimeType = Extract<SqlType, { kind: DatetimeKind }>;
type Cast = (value: Present) => Value;

/** A cast to or from a date, a timestamp or an interval, or undefined where Spark has none. */
export function castTime(from: SqlType, to: SqlType, settings: Settings): Cast | undefined {
  return chooseCast(from, to, settings) as Cast | undefined;
}

function chooseCast(from: SqlType, to: SqlType, settings: Settings): ((value: never) => Value) | undefined {
  if (from.kind === 'calendarInterval') return to.kind === 'string' ? (text: string) => text : undefined;
  // Even in ANSI mode, Spark gives NULL for text that is no such interval.
  if (to.kind === 'calendarInterval') return from.kind === 'string' ? readCalendarInterval : undefined;
  if (isDatetime(from)) {
    if (isDatetime(to)) return betweenDatetimes(from, to, settings);
    if (to.kind === 'string') return datetimeToText(from, settings);
    return from.kind === 'timestamp' ? timestampToNumber(to) : undefined;
  }
  if (isInterval(from)) {
    if (isInterval(to)) return from.kind === to.kind ? droppingFinerFields(to) : undefined;
    return to.kind === 'string' ? (length: Int64) => intervalText(length, from) : intervalToNumber(from, to);
  }
  if (isInterval(to)) return from.kind === 'string' ? textToInterval(to) : numberToInterval(from, to);
  if (from.kind === 'string' && isDatetime(to)) return textToDatetime(to, settings);
  return to.kind === 'timestamp' ? numberToTimestamp(from) : undefined;
}

export function betweenDatetimes(
  from: SqlType,
  to: SqlType,
  { timeZone }: Settings,
): (value: Int64) => Int64 {
  if (from.kind === to.kind) return (value) => value;
  const zone = from.kind === 'timestamp' || to.kind === 'timestamp' ? zoneNamed(timeZone) : UTC;
  if (from.kind === 'date') return (date) => zone.startOf(date as number);
  if (to.kind === 'date') return (instant) => zone.dateAt(instant);
  if (to.kind === 'timestamp') return (wall) => checkedTimestamp(zone.instantOf(wall));
  return (instant) => checkedTimestamp(zone.wallAt(instant));
}

function datetimeToText(from: DatetimeType, { timeZone }: Settings): (value: never) => string {
  if (from.kind === 'date') return dateText;
  const zone = zoneFor(from, timeZone);
  return (instant: Int64) => sqlWallText(zone.wallAt(instant));
}

/** What a cast from STRING does, but with undefined in place of its error. */
export function datetimeReader(
  to: SqlType,
  { timeZone, now }: Settings,
): (text: string) => Int64 | undefined {
  if (to.kind === 'date') return readDate;
  if (to.kind === 'timestamp_ntz') return readWallTime;
  const zone = zoneNamed(timeZone);
  return (text) => readTimestamp(text, zone, now);
}

function textToDatetime(to: DatetimeType, settings: Settings): (text: string) => Int64 {
  const read = datetimeReader(to, settings);
  const example = to.kind === 'date' ? '2024-02-29' : '2024-02-29 13:45:00';
  const usualHint = `Write it as in ${example}, or give to_${to.kind} a pattern. try_cast gives NULL for such values.`;
  return (text) => {
    const value = read(text);
    if (value !== undefined) return value;
    throw rowError('CAST_INVALID_INPUT', `The value ${quoted(text)} is not a ${typeLabel(to)}.`, {
      hint: localDateHint(text) ?? numberAsTimeHint(text) ?? nullWordHint(text) ?? usualHint,
    });
  };
}

function textToInterval(to: IntervalType): (text: string) => Int64 {
  const read = intervalReader(to);
  return (text) => {
    const length = read(text);
    if (length !== undefined) return length;
    throw rowError('INVALID_INTERVAL_FORMAT', `The value ${quoted(text)} is not an ${typeLabel(to)}.`, {
      hint: intervalFormHint(to),
    });
  };
}

function droppingFinerFields({ to }: IntervalType): (length: Int64) => Int64 {
  const step = to === 'second' ? 1 : FIELD_SIZES[to];
  return (length) => exactDifference(length, leftOver(length, step));
}
