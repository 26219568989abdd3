/** The parts of a date, a timestamp or an interval, each by a function of its own and by `extract`. */

import { quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import { isAnyInterval, isDatetime, isInterval, typeLabel } from '../../types/traits.js';
import {
  CALENDAR_INTERVAL,
  DATE,
  DAY_TIME,
  DOUBLE,
  decimalType,
  INT,
  type SqlType,
  STRING,
  TIMESTAMP,
  TINYINT,
  YEAR_MONTH,
} from '../../types/types.js';
import { exactSum } from '../../values/int64.js';
import {
  civilDate,
  dayOfYear,
  MONTH_NAMES,
  quarterOf,
  thursdayOfWeek,
  WEEKDAY_NAMES,
  weekday,
} from '../../values/time/calendar.js';
import { intervalParts } from '../../values/time/calendar-interval.js';
import { FIELD_SIZES, fieldsOf, type IntervalType } from '../../values/time/interval-fields.js';
import { DAY, HOUR, leftOver, MINUTE, partOfUnit, SECOND, wholeUnits } from '../../values/time/micros.js';
import { zoneFor } from '../../values/time/zone.js';
import type { Int64, Settings, Value } from '../../values/value.js';
import { type CallSite, type Definition, fixed, generic, requireConstant, scalar } from '../definition.js';
import { exactly, nullable, typeClass } from '../parameters.js';
import { ANY_TIMESTAMP, timestampTypeOf } from './operands.js';

/** How to take one field from a value, once it is cast to `from`. */
interface Extraction {
  readonly from: SqlType;
  readonly returns: SqlType;
  readonly take: (value: Int64) => Value;
}

const SECONDS_WITH_FRACTION = decimalType(8, 6);

const DATE_FIELDS = {
  year: (date) => civilDate(date).year,
  yearofweek: (date) => civilDate(thursdayOfWeek(date)).year,
  quarter: (date) => quarterOf(civilDate(date).month),
  month: (date) => civilDate(date).month,
  week: (date) => Math.ceil(dayOfYear(thursdayOfWeek(date)) / 7),
  day: (date) => civilDate(date).day,
  dayofweek: (date) => ((weekday(date) + 1) % 7) + 1,
  dayofweek_iso: (date) => weekday(date) + 1,
  doy: dayOfYear,
} satisfies Record<string, (date: number) => number>;

const CLOCK_FIELDS = {
  hour: (wall) => Math.floor(partOfUnit(wall, DAY) / HOUR),
  minute: (wall) => Math.floor(partOfUnit(wall, HOUR) / MINUTE),
  second: (wall) => Math.floor(partOfUnit(wall, MINUTE) / SECOND),
} satisfies Record<string, (wall: Int64) => number>;

const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  year: ['y', 'years', 'yr', 'yrs'],
  quarter: ['qtr'],
  month: ['mon', 'mons', 'months'],
  week: ['w', 'weeks'],
  day: ['d', 'days'],
  dayofweek: ['dow'],
  dayofweek_iso: ['dow_iso'],
  hour: ['h', 'hours', 'hr', 'hrs'],
  minute: ['m', 'min', 'mins', 'minutes'],
  second: ['s', 'sec', 'seconds', 'secs'],
};

const EXTRACTABLE = typeClass<Int64>(
  'DATE, TIMESTAMP or INTERVAL',
  (type) => isDatetime(type) || isAnyInterval(type),
  {
    fromNull: TIMESTAMP,
    fromString: STRING,
  },
);

function isKeyOf<Table extends object>(table: Table, key: PropertyKey): key is keyof Table {
  return Object.hasOwn(table, key);
}

function fromDatetime(field: string, type: SqlType, { timeZone }: Settings): Extraction | undefined {
  if (isKeyOf(DATE_FIELDS, field)) {
    return { from: DATE, returns: INT, take: DATE_FIELDS[field] as Extraction['take'] };
  }
  if (!isKeyOf(CLOCK_FIELDS, field)) return undefined;
  const [from, zone, read] = [timestampTypeOf(type), zoneFor(type, timeZone), CLOCK_FIELDS[field]];
  if (field !== 'second') return { from, returns: INT, take: (instant) => read(zone.wallAt(instant)) };
  const take = (instant: Int64): bigint => BigInt(partOfUnit(zone.wallAt(instant), MINUTE));
  return { from, returns: SECONDS_WITH_FRACTION, take };
}

function fromInterval(name: string, from: IntervalType): Extraction | undefined {
  const field = fieldsOf(from).find((shown) => shown === name);
  if (!field) return undefined;
  const size = FIELD_SIZES[field];
  if (field === 'year' || field === 'day')
    return { from, returns: INT, take: (length) => wholeUnits(length, size) };
  if (field === 'second') {
    return { from, returns: SECONDS_WITH_FRACTION, take: (length) => BigInt(leftOver(length, MINUTE)) };
  }
  const larger = { month: 12, hour: DAY, minute: HOUR }[field];
  return { from, returns: TINYINT, take: (length) => wholeUnits(leftOver(length, larger), size) };
}

/** Whole days of the time count as days, but no days count as months. */
function fromCalendarInterval(name: string): Extraction | undefined {
  const [ofMonths, ofTime] = [fromInterval(name, YEAR_MONTH), fromInterval(name, DAY_TIME)];
  const found = ofMonths ?? ofTime;
  if (!found) return undefined;
  const take = (interval: Int64 | string): Value => {
    const [months, days, micros] = intervalParts(interval as string);
    const amount = found.take(ofMonths ? months : micros);
    return name === 'day' ? exactSum(days, amount as Int64) : amount;
  };
  return { from: CALENDAR_INTERVAL, returns: found.returns, take };
}

function extraction(name: string, { types: [, type], settings }: CallSite): Extraction {
  const folded = name.toLowerCase();
  const field = Object.keys(OTHER_NAMES).find((key) => OTHER_NAMES[key].includes(folded)) ?? folded;
  const [found, fields] = isInterval(type)
    ? [fromInterval(field, type), fieldsOf(type)]
    : type.kind === 'calendarInterval'
      ? [fromCalendarInterval(field), [YEAR_MONTH, DAY_TIME].flatMap(fieldsOf)]
      : [fromDatetime(field, type, settings), Object.keys({ ...DATE_FIELDS, ...CLOCK_FIELDS })];
  if (found) return found;
  throw queryError('INVALID_EXTRACT_FIELD', `The type ${typeLabel(type)} has no field ${quoted(name)}.`, {
    hint: `Its fields are ${fields.join(', ').toUpperCase()}.`,
  });
}

function ofDate(
  [name, ...aliases]: readonly string[],
  summary: string,
  read: (date: number) => number | string,
  example: number | string,
): Definition {
  return scalar({
    name,
    aliases,
    parameters: ['date'],
    summary,
    examples: [[`${name}('2024-02-29')`, JSON.stringify(example)]],
    signatures: [fixed([DATE], typeof example === 'string' ? STRING : INT, read)],
  });
}

function ofClock(name: keyof typeof CLOCK_FIELDS, example: number): Definition {
  const read = CLOCK_FIELDS[name];
  return scalar({
    name,
    parameters: ['timestamp'],
    summary: `The ${name} that a clock in the query's time zone shows.`,
    examples: [[`${name}('2024-02-29 13:45:10.5')`, String(example)]],
    signatures: [
      generic([ANY_TIMESTAMP], INT, ({ types: [type], settings }) => {
        const zone = zoneFor(type, settings.timeZone);
        return {
          returns: INT,
          casts: [timestampTypeOf(type)],
          kernel: (instant) => read(zone.wallAt(instant)),
        };
      }),
    ],
  });
}

const shortMonth = (date: number): string => MONTH_NAMES[civilDate(date).month - 1].slice(0, 3);
const shortWeekday = (date: number): string => WEEKDAY_NAMES[weekday(date)].slice(0, 3);

export const fieldFunctions: readonly Definition[] = [
  ofDate(['year'], 'The year of a date.', DATE_FIELDS.year, 2024),
  ofDate(['quarter'], 'The quarter of the year, from 1 to 4.', DATE_FIELDS.quarter, 1),
  ofDate(['month'], 'The month, from 1 to 12.', DATE_FIELDS.month, 2),
  ofDate(['monthname'], "The first three letters of the month's English name.", shortMonth, 'Feb'),
  ofDate(
    ['weekofyear'],
    'The ISO 8601 week. Week 1 holds the first Thursday of the year.',
    DATE_FIELDS.week,
    9,
  ),
  ofDate(['day', 'dayofmonth'], 'The day of the month, from 1.', DATE_FIELDS.day, 29),
  ofDate(['dayofyear'], 'The day of the year, from 1.', DATE_FIELDS.doy, 60),
  ofDate(
    ['dayofweek'],
    'The day of the week, from 1 for Sunday to 7 for Saturday.',
    DATE_FIELDS.dayofweek,
    5,
  ),
  ofDate(['weekday'], 'The day of the week, from 0 for Monday to 6 for Sunday.', weekday, 3),
  ofDate(['dayname'], "The first three letters of the weekday's English name.", shortWeekday, 'Thu'),
  ofClock('hour', 13),
  ofClock('minute', 45),
  ofClock('second', 10),
  scalar({
    name: 'extract',
    aliases: ['date_part', 'datepart'],
    parameters: ['field', 'source'],
    summary:
      'One field of a date, a timestamp or an interval: YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE, or SECOND with its fraction.',
    examples: [
      ["extract(SECOND FROM TIMESTAMP '2024-02-29 13:45:10.5')", '10.500000'],
      ["date_part('hour', INTERVAL '1 02:03' DAY TO MINUTE)", '2'],
    ],
    signatures: [
      generic([nullable(exactly(STRING)), EXTRACTABLE], 'NUMERIC', (call) => {
        const name = requireConstant(call, 0) as string | null;
        if (name === null) return { returns: DOUBLE, kernel: () => null };
        const { from, returns, take } = extraction(name, call);
        return { returns, casts: [undefined, from], kernel: (_, source) => take(source) };
      }),
    ],
  }),
];
