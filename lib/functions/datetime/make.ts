/** Dates, timestamps and intervals from their fields. */

import { orNull, rowError, type SqlxError } from '../../errors/error.js';
import type { SqlType } from '../../types/types.js';
import {
  CALENDAR_INTERVAL,
  DATE,
  DAY_TIME,
  decimalType,
  INT,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  VOID,
  YEAR_MONTH,
} from '../../types/types.js';
import { formatDecimal } from '../../values/decimal.js';
import { exactProduct, exactSum } from '../../values/int64.js';
import { dateOf, monthLength } from '../../values/time/calendar.js';
import { calendarInterval } from '../../values/time/calendar-interval.js';
import { betweenDatetimes } from '../../values/time/cast.js';
import { checkedInterval } from '../../values/time/interval-fields.js';
import {
  checkedDate,
  checkedTimestamp,
  clockTime,
  MINUTE,
  onDate,
  SECOND,
} from '../../values/time/micros.js';
import { UTC, type Zone, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import {
  type Definition,
  fixed,
  generic,
  prepared,
  rememberLast,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import type { Parameter } from '../parameters.js';
import { exactly, optional } from '../parameters.js';

type TimestampFields = [
  year: number,
  month: number,
  day: number,
  hour: number,
  minute: number,
  micros: bigint,
];

/** Seconds have six decimal places, so their unscaled value is microseconds. */
const FIELDS = [INT, INT, INT, INT, INT, decimalType(16, 6)] as const;
const FIELD_NAMES = ['year', 'month', 'day', 'hour', 'minute', 'second'];

function outOfBounds(field: string, value: number | string, least: number, most: number): SqlxError {
  return rowError(
    'DATETIME_FIELD_OUT_OF_BOUNDS',
    `The ${field} is ${value}, but must be from ${least} to ${most}.`,
    { hint: 'try_make_timestamp, which can be cast to DATE, gives NULL for such values.' },
  );
}

function checkField(field: string, value: number, least: number, most: number): void {
  if (value < least || value > most) throw outOfBounds(field, value, least, most);
}

function makeDate(year: number, month: number, day: number): number {
  checkField('year', year, -999_999_999, 999_999_999);
  checkField('month', month, 1, 12);
  checkField('day', day, 1, monthLength(year, month));
  return dateOf(year, month, day);
}

/** Second 60, a leap second, is the start of the next minute. */
function makeTimestamp(zone: Zone, [year, month, day, hour, minute, micros]: TimestampFields): Int64 {
  if (micros < 0 || micros >= MINUTE + SECOND) throw outOfBounds('second', formatDecimal(micros, 6), 0, 60);
  if (micros > MINUTE) {
    throw rowError(
      'INVALID_FRACTION_OF_SECOND',
      `The second is ${formatDecimal(micros, 6)}, but may be at most 60.`,
    );
  }
  const date = makeDate(year, month, day);
  checkField('hour', hour, 0, 23);
  checkField('minute', minute, 0, 59);
  return checkedTimestamp(zone.instantOf(onDate(date, clockTime(hour, minute, 0, Number(micros)))));
}

type Maker = (zone: Zone, fields: TimestampFields) => Int64 | null;

/** Spark takes a TIME here. Without that type it can only be NULL, or left out for midnight. */
const NO_TIME = exactly(VOID);

function fromDate(returns: SqlType, others: readonly Parameter[]): Signature<ScalarBinding> {
  const signature = generic([exactly(DATE), ...others], returns, ({ settings }) => ({
    returns,
    kernel: betweenDatetimes(DATE, returns, settings),
  }));
  return { ...signature, names: ['date', 'time', 'zone'] };
}

function zoned(make: Maker): Signature<ScalarBinding>[] {
  return [
    prepared([...FIELDS, optional(STRING)], TIMESTAMP, ({ settings }) => {
      const zoneOf = rememberLast(zoneNamed);
      return (year, month, day, hour, minute, micros, zone = settings.timeZone) =>
        make(zoneOf(zone), [year, month, day, hour, minute, micros]);
    }),
    fromDate(TIMESTAMP, [optional(NO_TIME), optional(STRING)]),
  ];
}

function unzoned(make: Maker): Signature<ScalarBinding>[] {
  return [fixed(FIELDS, TIMESTAMP_NTZ, (...fields) => make(UTC, fields)), fromDate(TIMESTAMP_NTZ, [NO_TIME])];
}

const AMOUNT = optional(INT);
const INTERVAL_FIELDS = [
  AMOUNT,
  AMOUNT,
  AMOUNT,
  AMOUNT,
  AMOUNT,
  AMOUNT,
  optional(decimalType(18, 6)),
] as const;
const INTERVAL_FIELD_NAMES = ['years', 'months', 'weeks', 'days', 'hours', 'mins', 'secs'];

function makeInterval(
  years = 0,
  months = 0,
  weeks = 0,
  days = 0,
  hours = 0,
  minutes = 0,
  micros = 0n,
): string {
  const time = exactSum(exactProduct(hours * 60 + minutes, MINUTE), micros);
  return calendarInterval([years * 12 + months, weeks * 7 + days, time]);
}

export const makeFunctions: readonly Definition[] = [
  scalar({
    name: 'make_date',
    parameters: ['year', 'month', 'day'],
    summary: 'The date with these fields.',
    examples: [['make_date(2024, 2, 29)', '"2024-02-29"']],
    signatures: [fixed([INT, INT, INT], DATE, (year, month, day) => checkedDate(makeDate(year, month, day)))],
  }),
  scalar({
    name: 'make_timestamp',
    aliases: ['make_timestamp_ltz'],
    parameters: [...FIELD_NAMES, 'zone'],
    summary: "The moment at which the clocks of a zone, by default the query's, show these fields.",
    examples: [["make_timestamp(2024, 2, 29, 13, 45, 10.5, '+01:00')", '"2024-02-29T12:45:10.500Z"']],
    signatures: zoned(makeTimestamp),
  }),
  scalar({
    name: 'try_make_timestamp',
    aliases: ['try_make_timestamp_ltz'],
    parameters: [...FIELD_NAMES, 'zone'],
    summary: 'Like make_timestamp, with NULL where a field is out of range.',
    examples: [['try_make_timestamp(2024, 2, 30, 0, 0, 0)', 'null']],
    signatures: zoned(orNull(makeTimestamp)),
  }),
  scalar({
    name: 'make_timestamp_ntz',
    parameters: FIELD_NAMES,
    summary: 'The wall-clock time with these fields.',
    examples: [['make_timestamp_ntz(2024, 2, 29, 13, 45, 10.5)', '"2024-02-29T13:45:10.500"']],
    signatures: unzoned(makeTimestamp),
  }),
  scalar({
    name: 'try_make_timestamp_ntz',
    parameters: FIELD_NAMES,
    summary: 'Like make_timestamp_ntz, with NULL where a field is out of range.',
    examples: [['try_make_timestamp_ntz(2024, 2, 29, 24, 0, 0)', 'null']],
    signatures: unzoned(orNull(makeTimestamp)),
  }),
  scalar({
    name: 'make_dt_interval',
    parameters: ['days', 'hours', 'minutes', 'seconds'],
    summary: 'The day-time interval that is the sum of these lengths. Those left out are zero.',
    examples: [['make_dt_interval(1, 0, 90)', `"INTERVAL '1 01:30:00' DAY TO SECOND"`]],
    signatures: [
      fixed(
        [optional(INT), optional(INT), optional(INT), optional(decimalType(18, 6))],
        DAY_TIME,
        (days = 0, hours = 0, minutes = 0, micros = 0n) =>
          checkedInterval(
            exactSum(exactProduct((days * 24 + hours) * 60 + minutes, MINUTE), micros),
            DAY_TIME,
          ),
      ),
    ],
  }),
  scalar({
    name: 'make_interval',
    parameters: INTERVAL_FIELD_NAMES,
    summary:
      'The interval of mixed units that has these lengths. Those left out are zero. It can be added to a time, but not compared.',
    examples: [
      ["DATE '2024-01-31' + make_interval(0, 1, 0, 1)", '"2024-03-01"'],
      ['make_interval(1, 2, 1, 0, 0, 90)', '"1 years 2 months 7 days 1 hours 30 minutes"'],
    ],
    signatures: [fixed(INTERVAL_FIELDS, CALENDAR_INTERVAL, makeInterval)],
  }),
  scalar({
    name: 'try_make_interval',
    parameters: INTERVAL_FIELD_NAMES,
    summary: 'Like make_interval, with NULL where the interval is too long.',
    examples: [['try_make_interval(200000000)', 'null']],
    signatures: [fixed(INTERVAL_FIELDS, CALENDAR_INTERVAL, orNull(makeInterval))],
  }),
  scalar({
    name: 'make_ym_interval',
    parameters: ['years', 'months'],
    summary: 'The year-month interval that is the sum of these lengths. Those left out are zero.',
    examples: [['make_ym_interval(1, 14)', `"INTERVAL '2-2' YEAR TO MONTH"`]],
    signatures: [
      fixed([optional(INT), optional(INT)], YEAR_MONTH, (years = 0, months = 0) =>
        Number(checkedInterval(years * 12 + months, YEAR_MONTH)),
      ),
    ],
  }),
];
