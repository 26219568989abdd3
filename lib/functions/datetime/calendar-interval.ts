/** Arithmetic with an INTERVAL of mixed units. */

import { rowError } from '../../errors/error.js';
import { CALENDAR_INTERVAL, DATE, DOUBLE, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { exactSum, saturated } from '../../values/int64.js';
import { addMonths } from '../../values/time/calendar.js';
import {
  calendarInterval,
  type IntervalParts,
  intervalParts,
  plusParts,
  times,
} from '../../values/time/calendar-interval.js';
import { sqlWallText } from '../../values/time/iso.js';
import { checkedDate, DAY } from '../../values/time/micros.js';
import { zoneFor, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import { fixed, prepared, rememberLast, type ScalarBinding, type Signature } from '../definition.js';
import { exactly } from '../parameters.js';
import { dividedByZero } from './interval-arithmetic.js';
import { commuted, plusDays, textAs } from './operands.js';

type Signatures = Signature<ScalarBinding>[];

const INTERVAL = exactly(CALENDAR_INTERVAL);

function sum(left: IntervalParts, right: IntervalParts): string {
  return calendarInterval([
    exactSum(left[0], right[0]),
    exactSum(left[1], right[1]),
    exactSum(left[2], right[2]),
  ]);
}

/** A fraction of a month is dropped, and one of a day becomes hours. */
function scaled(interval: string, scale: (amount: number) => number): string {
  const [months, days, micros] = intervalParts(interval).map((amount) => scale(Number(amount)));
  return calendarInterval([
    saturated(months),
    saturated(days),
    saturated(Math.round(micros + (days % 1) * DAY)),
  ]);
}

function plusDate(date: number, [months, days, micros]: IntervalParts): number {
  if (micros === 0) return plusDays(checkedDate(addMonths(date, Number(months))), Number(days));
  throw rowError(
    'INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION',
    'A date cannot move by hours, minutes or seconds.',
    {
      hint: 'Cast it to TIMESTAMP first.',
    },
  );
}

function moves(direction: 1 | -1): Signatures {
  const reader = (): ((interval: string) => IntervalParts) =>
    rememberLast((interval) => times(intervalParts(interval), direction));
  return [
    prepared([exactly(DATE), INTERVAL], DATE, () => {
      const read = reader();
      return (date, interval) => plusDate(date, read(interval));
    }),
    ...[TIMESTAMP, TIMESTAMP_NTZ].map((type) =>
      prepared([exactly(type), INTERVAL], type, ({ settings }) => {
        const [read, zone] = [reader(), zoneFor(type, settings.timeZone)];
        return (instant: Int64, interval) => plusParts(instant, read(interval), zone);
      }),
    ),
    prepared([textAs(TIMESTAMP), INTERVAL], STRING, ({ settings }) => {
      const [read, zone] = [reader(), zoneNamed(settings.timeZone)];
      return (instant, interval) => sqlWallText(zone.wallAt(plusParts(instant, read(interval), zone)));
    }),
  ];
}

const additive = (direction: 1 | -1): Signature<ScalarBinding> =>
  fixed([INTERVAL, INTERVAL], CALENDAR_INTERVAL, (left, right) =>
    sum(intervalParts(left), times(intervalParts(right), direction)),
  );

const product = fixed([INTERVAL, DOUBLE], CALENDAR_INTERVAL, (interval, factor) =>
  scaled(interval, (amount) => amount * factor),
);

export const calendarArithmetic = {
  '+': [additive(1), ...moves(1).flatMap((move) => [move, commuted(move)])],
  '-': [additive(-1), ...moves(-1)],
  '*': [product, commuted(product)],
  '/': [
    fixed([INTERVAL, DOUBLE], CALENDAR_INTERVAL, (interval, divisor) => {
      if (divisor === 0) throw dividedByZero();
      return scaled(interval, (amount) => amount / divisor);
    }),
  ],
  negative: [
    fixed([INTERVAL], CALENDAR_INTERVAL, (interval) => calendarInterval(times(intervalParts(interval), -1))),
  ],
  positive: [fixed([INTERVAL], CALENDAR_INTERVAL, (interval) => interval)],
};
