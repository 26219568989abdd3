import { nearest, quoted } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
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
import { type CallSite, type Definition, prepared, rememberLast, scalar } from '../definition.js';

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

const DATE_UNIT_NAMES = ['year', 'quarter', 'month', 'week'];
const UNIT_NAMES = [...DATE_UNIT_NAMES, 'day', 'hour', 'minute', 'second', 'millisecond', 'microsecond'];
const ABBREVIATIONS = new Map(
  Object.entries({
    hh: 'hour',
    hr: 'hour',
    ms: 'millisecond',
    qtr: 'quarter',
    ss: 'second',
    us: 'microsecond',
    wk: 'week',
    yr: 'year',
    dd: 'day',
  }),
);

/** Spark gives NULL for every row where it does not know the unit. */
function warnOfUnit(call: CallSite, index: number, names: readonly string[]): void {
  const unit = call.constant(index);
  if (typeof unit !== 'string') return;
  const folded = unit.toLowerCase();
  if (DATE_UNITS.has(folded) || (names.includes('day') && CLOCK_UNITS.has(folded))) return;
  const word = folded.replace(/^[\s\d]+/, '');
  const meant =
    ABBREVIATIONS.get(word) ??
    UNIT_NAMES.find((name) => word && name.startsWith(word)) ??
    nearest(word, UNIT_NAMES);
  const rewrite = meant && (names.includes(meant) ? `'${meant}'` : `date_trunc('${meant}', x)`);
  const hint = rewrite ? `Write ${rewrite}.` : `Its units are ${names.join(', ')}.`;
  const message = `${call.name} has no unit ${quoted(unit)}, and so gives NULL. ${hint}`;
  raiseWarning('UNKNOWN_UNIT', () => message, message);
}

export const truncationFunctions: readonly Definition[] = [
  scalar({
    name: 'trunc',
    parameters: ['date', 'unit'],
    summary: "The first day of a date's year, quarter, month or week (a Monday). Any other unit gives NULL.",
    examples: [["trunc('2024-05-20', 'quarter')", '"2024-04-01"']],
    signatures: [
      prepared([DATE, STRING], DATE, (call) => {
        warnOfUnit(call, 1, DATE_UNIT_NAMES);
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
      prepared([STRING, TIMESTAMP], TIMESTAMP, (call) => {
        warnOfUnit(call, 0, UNIT_NAMES);
        const zone = zoneNamed(call.settings.timeZone);
        const truncation = rememberLast((unit: string) => timestampTruncation(unit, zone));
        return (unit, instant) => truncation(unit)(instant);
      }),
    ],
  }),
];
