/** What the arithmetic operators do with dates, timestamps and intervals. */

import { commonType } from '../../types/coercion.js';
import { isDatetime } from '../../types/traits.js';
import {
  DATE,
  DAY_TIME,
  type DayTimeType,
  INT,
  type SqlType,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
} from '../../types/types.js';
import { exactDifference, exactProduct } from '../../values/int64.js';
import { addMonths } from '../../values/time/calendar.js';
import { checkedInterval } from '../../values/time/interval-fields.js';
import { sqlWallText } from '../../values/time/iso.js';
import { checkedDate, DAY, wholeUnits } from '../../values/time/micros.js';
import { plusDayTime, plusMonths } from '../../values/time/shift.js';
import { zoneFor, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import {
  type CallSite,
  fixed,
  generic,
  prepared,
  type ScalarBinding,
  type Signature,
} from '../definition.js';
import { ANY_DAY_TIME, ANY_YEAR_MONTH, exactly, typeClass } from '../parameters.js';
import { calendarArithmetic } from './calendar-interval.js';
import { intervalArithmetic } from './interval-arithmetic.js';
import { commuted, isDayCount, plusDays, textAs } from './operands.js';

type Signatures = readonly Signature<ScalarBinding>[];
type Operator = '+' | '-' | '*' | '/' | 'div' | 'negative' | 'positive' | 'abs' | 'sign';

const WHOLE_DAYS: DayTimeType = { kind: 'dayTime', from: 'day', to: 'day' };
const DATETIME = typeClass<Int64>('DATE or TIMESTAMP', isDatetime, { fromNull: DATE });
const DAYS = typeClass<number>('INT', isDayCount, { fromNull: INT });

/** A point in time, moved later for a `direction` of 1 and earlier for -1. */
function moves(direction: 1 | -1): Signatures {
  return [
    generic([DATETIME, ANY_DAY_TIME], 'DATE or TIMESTAMP', ({ types: [start, interval], settings }) => {
      if (start.kind === 'date' && (interval as DayTimeType).to === 'day') {
        return {
          returns: DATE,
          kernel: (date, length) => plusDays(Number(date), direction * Number(wholeUnits(length, DAY))),
        };
      }
      const returns = start.kind === 'date' ? TIMESTAMP : start;
      const zone = zoneFor(returns, settings.timeZone);
      return {
        returns,
        casts: [returns],
        kernel: (instant, length) => plusDayTime(instant, exactProduct(length, direction), zone),
      };
    }),
    generic([DATETIME, ANY_YEAR_MONTH], 'DATE or TIMESTAMP', ({ types: [returns], settings }) => {
      if (returns.kind === 'date') {
        return {
          returns,
          kernel: (date, months) => checkedDate(addMonths(Number(date), direction * months)),
        };
      }
      const zone = zoneFor(returns, settings.timeZone);
      return { returns, kernel: (instant, months) => plusMonths(instant, direction * months, zone) };
    }),
    fixed([exactly(DATE), DAYS], DATE, (date, days) => plusDays(date, direction * days)),
    prepared([textAs(TIMESTAMP), ANY_DAY_TIME], STRING, ({ settings }) => {
      const zone = zoneNamed(settings.timeZone);
      return (instant, length) =>
        sqlWallText(zone.wallAt(plusDayTime(instant, exactProduct(length, direction), zone)));
    }),
  ];
}

/** Spark subtracts wall-clock times, so a day on which the clocks change still has 24 hours. */
function difference({ types, settings }: CallSite): ScalarBinding<(end: Int64, start: Int64) => Int64> {
  const common = commonType(types[0], types[1]) as SqlType;
  const casts = [common, common];
  if (common.kind === 'date') {
    return {
      returns: WHOLE_DAYS,
      casts,
      kernel: (end, start) => checkedInterval(exactProduct(exactDifference(end, start), DAY), WHOLE_DAYS),
    };
  }
  const zone = zoneFor(common, settings.timeZone);
  return {
    returns: DAY_TIME,
    casts,
    kernel: (end, start) => checkedInterval(exactDifference(zone.wallAt(end), zone.wallAt(start)), DAY_TIME),
  };
}

/** Each list is in the order that gives a NULL operand the type that Spark gives it. */
export const timeArithmetic: Record<Operator, Signatures> = {
  ...intervalArithmetic,
  '+': [
    ...intervalArithmetic['+'],
    ...moves(1).flatMap((move) => [move, commuted(move)]),
    ...calendarArithmetic['+'],
  ],
  '-': [
    ...intervalArithmetic['-'],
    generic([DATETIME, DATETIME], 'DAY-TIME INTERVAL', difference),
    ...[DATE, TIMESTAMP, TIMESTAMP_NTZ].flatMap((type) => [
      generic([exactly(type), textAs(type)], 'DAY-TIME INTERVAL', difference),
      generic([textAs(type), exactly(type)], 'DAY-TIME INTERVAL', difference),
    ]),
    ...moves(-1),
    ...calendarArithmetic['-'],
  ],
  '*': [...intervalArithmetic['*'], ...calendarArithmetic['*']],
  '/': [...intervalArithmetic['/'], ...calendarArithmetic['/']],
  negative: [...intervalArithmetic.negative, ...calendarArithmetic.negative],
  positive: [...intervalArithmetic.positive, ...calendarArithmetic.positive],
};
