/** Dates and timestamps as counts since the start of 1970. */
import { rowError } from '../../errors/error.js';
import { isFloating, isNumeric } from '../../types/traits.js';
import { BIGINT, DATE, DOUBLE, INT, type SqlType, TIMESTAMP } from '../../types/types.js';
import { formatDecimal, powerOfTen } from '../../values/decimal.js';
import { exactDifference, exactProduct, toInt64 } from '../../values/int64.js';
import { clampedToInt64, secondsToMicros } from '../../values/time/cast-numbers.js';
import { checkedTimestamp, MILLISECOND, partOfUnit, SECOND, wholeUnits } from '../../values/time/micros.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, fixed, prepared, scalar } from '../definition.js';
import { INTEGRAL, typeClass } from '../parameters.js';
import { fromData, only } from './operands.js';

const SECONDS = typeClass<Int64>('NUMERIC', isNumeric, { fromNull: DOUBLE });

function fromSeconds(type: SqlType): (seconds: Int64) => Int64 | null {
  if (isFloating(type)) {
    return (seconds) => (Number.isFinite(seconds) ? clampedToInt64(secondsToMicros(Number(seconds))) : null);
  }
  if (type.kind !== 'decimal') return (seconds) => checkedTimestamp(exactProduct(seconds, SECOND));
  const one = powerOfTen(type.scale);
  return (unscaled) => {
    const scaledMicros = BigInt(unscaled) * BigInt(SECOND);
    if (scaledMicros % one === 0n) return checkedTimestamp(toInt64(scaledMicros / one));
    const reason = `${formatDecimal(BigInt(unscaled), type.scale)} seconds is not a whole number of microseconds.`;
    throw rowError('NUMERIC_VALUE_OUT_OF_RANGE', reason, { hint: 'Round it first, with round(x, 6).' });
  };
}

function fromCount(name: string, units: string, size: number, example: string): Definition {
  return scalar({
    name,
    parameters: [units],
    summary: `The timestamp that is a whole number of ${units} after the start of 1970, in UTC.`,
    examples: [[`${name}(1500)`, `"${example}"`]],
    signatures: [
      prepared([INTEGRAL], TIMESTAMP, (call) =>
        fromData(call, TIMESTAMP, (count: Int64) => checkedTimestamp(exactProduct(count, size))),
      ),
    ],
  });
}

function toCount(name: string, units: string, size: number, example: string): Definition {
  const roundedDown = (instant: Int64): Int64 =>
    wholeUnits(exactDifference(instant, partOfUnit(instant, size)), size);
  return scalar({
    name,
    parameters: ['timestamp'],
    summary: `The whole ${units} from the start of 1970, in UTC, to a timestamp.`,
    examples: [[`${name}(TIMESTAMP '1970-01-01 00:00:01.5Z')`, example]],
    signatures: [fixed([only(TIMESTAMP)], BIGINT, roundedDown)],
  });
}

export const epochFunctions: readonly Definition[] = [
  scalar({
    name: 'timestamp_seconds',
    parameters: ['seconds'],
    summary:
      'The timestamp that is a number of seconds after the start of 1970, in UTC. It may have a fraction.',
    examples: [['timestamp_seconds(1709214310.5)', '"2024-02-29T13:45:10.500Z"']],
    signatures: [
      prepared([SECONDS], TIMESTAMP, (call) => fromData(call, TIMESTAMP, fromSeconds(call.types[0]))),
    ],
  }),
  fromCount('timestamp_millis', 'milliseconds', MILLISECOND, '1970-01-01T00:00:01.500Z'),
  fromCount('timestamp_micros', 'microseconds', 1, '1970-01-01T00:00:00.001500Z'),
  toCount('unix_seconds', 'seconds', SECOND, '1'),
  toCount('unix_millis', 'milliseconds', MILLISECOND, '1500'),
  toCount('unix_micros', 'microseconds', 1, '1500000'),
  scalar({
    name: 'date_from_unix_date',
    parameters: ['days'],
    summary: 'The date that is a number of days after 1970-01-01.',
    examples: [['date_from_unix_date(31)', '"1970-02-01"']],
    signatures: [prepared([INT], DATE, (call) => fromData(call, DATE, (days: number) => days))],
  }),
  scalar({
    name: 'unix_date',
    parameters: ['date'],
    summary: 'The number of days from 1970-01-01 to a date.',
    examples: [["unix_date(DATE '1970-02-01')", '31']],
    signatures: [fixed([only(DATE)], INT, (date) => date)],
  }),
];
