import { DATE, STRING, TIMESTAMP } from '../../types/types.js';
import { exactDifference, exactSum } from '../../values/int64.js';
import { civilDate, dateOf, weekday } from '../../values/time/calendar.js';
import {
  checkedDate,
  checkedTimestamp,
  DAY,
  HOUR,
  MILLISECOND,
  MINUTE,
  partOfUnit,
  SECOND,
} from '../../values/time/micros.js';
import { type Zone, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, prepared, rememberLast, scalar } from '../definition.js';

type DateTruncation = (date: number) => number;

function toMonths(months: number): DateTruncation {
  return (date) => {
    const { year, month } = civilDate(date);
    return checkedDate(dateOf(year, month - ((month - 1) % months), 1));
  };
}

const DATE_UNITS = new Map<string, DateTruncation>([
  ...['year', 'yyyy', 'yy'].map((name) => [name, toMonths(12)] as const),
  ['quarter', toMonths(3)],
  ...['month', 'mon', 'mm'].map((name) => [name, toMonths(1)] as const),
  ['week', (date) => checkedDate(date - weekday(date))],
]);

const CLOCK_UNITS = new Map(
  Object.entries({
    day: DAY,
    dd: DAY,
    hour: HOUR,
    minute: MINUTE,
    second: SECOND,
    millisecond: MILLISECOND,
    microsecond: 1,
  }),
);

function timestampTruncation(unit: string, zone: Zone): (instant: Int64) => Int64 | null {
  const truncate = DATE_UNITS.get(unit.toLowerCase());
  if (truncate) return (instant) => zone.startOf(truncate(zone.dateAt(instant)));
  const size = CLOCK_UNITS.get(unit.toLowerCase());
  if (!size) return () => null;
  return (instant) => {
    const offset = zone.offsetAt(instant);
    const wall = exactSum(instant, offset);
    return checkedTimestamp(zone.instantOf(exactDifference(wall, partOfUnit(wall, size)), offset));
  };
}

export const truncationFunctions: readonly Definition[] = [
  scalar({
    name: 'trunc',
    parameters: ['date', 'unit'],
    summary: "The first day of a date's year, quarter, month or week (a Monday). Any other unit gives NULL.",
    examples: [["trunc('2024-05-20', 'quarter')", '"2024-04-01"']],
    signatures: [
      prepared([DATE, STRING], DATE, () => {
        const truncation = rememberLast((unit: string) => DATE_UNITS.get(unit.toLowerCase()));
        return (date, unit) => truncation(unit)?.(date) ?? null;
      }),
    ],
  }),
  scalar({
    name: 'date_trunc',
    parameters: ['unit', 'timestamp'],
    summary:
      "The start of a timestamp's year, quarter, month, week, day, hour, minute, second, millisecond or microsecond, in the query's time zone. An unknown unit gives NULL.",
    examples: [["date_trunc('hour', '2024-02-29 13:45:10')", '"2024-02-29T13:00:00.000Z"']],
    signatures: [
      prepared([STRING, TIMESTAMP], TIMESTAMP, ({ settings }) => {
        const zone = zoneNamed(settings.timeZone);
        const truncation = rememberLast((unit: string) => timestampTruncation(unit, zone));
        return (unit, instant) => truncation(unit)(instant);
      }),
    ],
  }),
];
