import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { BOOLEAN, DATE, DOUBLE, INT, STRING, TIMESTAMP } from '../../types/types.js';
import { exactDifference } from '../../values/int64.js';
import { addMonths, civilDate, monthLength, WEEKDAY_NAMES, weekday } from '../../values/time/calendar.js';
import { checkedDate, DAY, SECOND, unitsIn } from '../../values/time/micros.js';
import { type Zone, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, fixed, prepared, rememberLast, scalar } from '../definition.js';
import { optional, typeClass } from '../parameters.js';
import { isDayCount, plusDays } from './operands.js';

const DAYS = typeClass<number>('INT', isDayCount, { fromNull: INT, fromString: INT, fromVariant: INT });

function daysLeftInMonth(date: number): number {
  const { year, month, day } = civilDate(date);
  return monthLength(year, month) - day;
}

function weekdayNamed(name: string): number {
  const folded = name.toLowerCase();
  const found = WEEKDAY_NAMES.findIndex((full) =>
    [2, 3, full.length].some((length) => full.slice(0, length).toLowerCase() === folded),
  );
  if (found >= 0) return found;
  throw rowError('ILLEGAL_DAY_OF_WEEK', `The value ${quoted(name)} is not a day of the week.`, {
    hint: 'Write its English name, or the first two or three letters of that.',
  });
}

function monthsBetween(end: Int64, start: Int64, zone: Zone): number {
  const [endDate, startDate] = [zone.dateAt(end), zone.dateAt(start)];
  const [to, from] = [civilDate(endDate), civilDate(startDate)];
  const months = (to.year - from.year) * 12 + to.month - from.month;
  if (to.day === from.day || daysLeftInMonth(endDate) + daysLeftInMonth(startDate) === 0) return months;
  const secondsInto = (date: number, instant: Int64): number =>
    unitsIn(exactDifference(instant, zone.startOf(date)), SECOND);
  const seconds =
    (to.day - from.day) * (DAY / SECOND) + secondsInto(endDate, end) - secondsInto(startDate, start);
  return months + seconds / ((31 * DAY) / SECOND);
}

export const dateMathFunctions: readonly Definition[] = [
  scalar({
    name: 'date_add',
    aliases: ['dateadd'],
    parameters: ['date', 'days'],
    summary: 'The date that is a number of days later.',
    examples: [["date_add('2024-02-28', 2)", '"2024-03-01"']],
    signatures: [fixed([DATE, DAYS], DATE, plusDays)],
  }),
  scalar({
    name: 'date_sub',
    parameters: ['date', 'days'],
    summary: 'The date that is a number of days earlier.',
    examples: [["date_sub('2024-03-01', 2)", '"2024-02-28"']],
    signatures: [fixed([DATE, DAYS], DATE, (date, days) => plusDays(date, -days))],
  }),
  scalar({
    name: 'datediff',
    aliases: ['date_diff'],
    parameters: ['end', 'start'],
    summary: 'The number of days from the second date to the first.',
    examples: [["datediff('2024-03-01', '2024-02-01')", '29']],
    signatures: [fixed([DATE, DATE], INT, (end, start) => plusDays(end, -start))],
  }),
  scalar({
    name: 'add_months',
    parameters: ['date', 'months'],
    summary: 'The date that is a number of months later. A day that the month lacks becomes its last.',
    examples: [["add_months('2024-01-31', 1)", '"2024-02-29"']],
    signatures: [fixed([DATE, INT], DATE, (date, months) => checkedDate(addMonths(date, months)))],
  }),
  scalar({
    name: 'months_between',
    parameters: ['end', 'start', 'round'],
    summary:
      'The months from the second timestamp to the first: whole if both are on the same day of the month or on its last, and otherwise with a fraction of 31 days. It has 8 decimal places unless round is false.',
    examples: [["months_between('2024-03-16', '2024-01-01')", '2.48387097']],
    signatures: [
      prepared([TIMESTAMP, TIMESTAMP, optional(BOOLEAN)], DOUBLE, ({ settings }) => {
        const zone = zoneNamed(settings.timeZone);
        return (end, start, round = true) => {
          const months = monthsBetween(end, start, zone);
          return round ? Math.round(months * 1e8) / 1e8 + 0 : months;
        };
      }),
    ],
  }),
  scalar({
    name: 'last_day',
    parameters: ['date'],
    summary: "The last day of a date's month.",
    examples: [["last_day('2024-02-10')", '"2024-02-29"']],
    signatures: [fixed([DATE], DATE, (date) => plusDays(date, daysLeftInMonth(date)))],
  }),
  scalar({
    name: 'next_day',
    parameters: ['date', 'weekday'],
    summary: 'The first later date that falls on a weekday, given as Mo, Mon or Monday.',
    examples: [["next_day('2024-02-29', 'Mon')", '"2024-03-04"']],
    signatures: [
      prepared([DATE, STRING], DATE, () => {
        const numbered = rememberLast(weekdayNamed);
        return (date, name) => plusDays(date, ((numbered(name) - weekday(date) + 6) % 7) + 1);
      }),
    ],
  }),
];
