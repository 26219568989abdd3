/** As a number, a timestamp is its seconds since 1970, and an interval a count of its last field. */
import { rowError, type SqlxError } from '../../errors/error.js';
import { isFloating, isIntegral, typeLabel } from '../../types/traits.js';
import { type DecimalType, type IntegralKind, type SqlType, TIMESTAMP } from '../../types/types.js';
import { rangeTest } from '../cast/numeric.js';
import { divideRounded, fitsPrecision, formatDecimal, powerOfTen, rescale } from '../decimal.js';
import { exactProduct, fitsInt64, MAX_INT64, MIN_INT64, toInt64 } from '../int64.js';
import type { Int64 } from '../value.js';
import { FIELD_SIZES, fitsInterval, type IntervalType } from './interval-fields.js';
import { SECOND, unitsIn, wholeUnits } from './micros.js';

type NumberCast = ((value: never) => Int64) | undefined;

const HINT = 'try_cast gives NULL for such values.';

export function timestampToNumber(to: SqlType): NumberCast {
  const seconds = (instant: Int64): number => Number(instant) / SECOND;
  if (isIntegral(to)) return toIntegral((instant) => unitsIn(instant, SECOND), to);
  if (to.kind === 'double') return seconds;
  if (to.kind === 'float') return (instant: Int64) => Math.fround(seconds(instant));
  return to.kind === 'decimal' ? (instant: Int64) => toDecimal(BigInt(instant), 6, to) : undefined;
}

export function numberToTimestamp(from: SqlType): NumberCast {
  if (isIntegral(from)) return (seconds: Int64) => clampedToInt64(exactProduct(seconds, SECOND));
  if (isFloating(from)) return floatingToTimestamp;
  if (from.kind !== 'decimal') return undefined;
  return (unscaled: bigint) => {
    const micros = wholeUnits(unscaled * BigInt(SECOND), powerOfTen(from.scale));
    if (fitsInt64(micros)) return micros;
    throw overflow(formatDecimal(unscaled, from.scale), TIMESTAMP);
  };
}

/** Spark gives its first or last timestamp for some counts of seconds that are out of range. */
export function clampedToInt64(whole: Int64): Int64 {
  if (fitsInt64(whole)) return whole;
  return whole < 0 ? MIN_INT64 : MAX_INT64;
}

/** The microseconds in a finite number of seconds, rounded toward zero. */
export function secondsToMicros(seconds: number): Int64 {
  const micros = Math.trunc(seconds * SECOND) + 0;
  return Number.isSafeInteger(micros) ? micros : BigInt(Math.max(-1e19, Math.min(micros, 1e19)));
}

function floatingToTimestamp(seconds: number): Int64 {
  if (!Number.isFinite(seconds)) {
    throw rowError('CAST_INVALID_INPUT', `The value ${seconds} is not a TIMESTAMP.`, { hint: HINT });
  }
  const micros = secondsToMicros(seconds);
  if (fitsInt64(micros)) return micros;
  throw overflow(seconds, TIMESTAMP);
}

export function intervalToNumber(from: IntervalType, to: SqlType): NumberCast {
  const count = (length: Int64): Int64 => wholeUnits(length, FIELD_SIZES[from.to]);
  if (isIntegral(to)) return toIntegral(count, to);
  if (to.kind !== 'decimal') return undefined;
  if (from.to === 'second') return (length: Int64) => toDecimal(BigInt(length), 6, to);
  return (length: Int64) => toDecimal(BigInt(count(length)), 0, to);
}

export function numberToInterval(from: SqlType, to: IntervalType): NumberCast {
  if (!isIntegral(from) && from.kind !== 'decimal') return undefined;
  const scale = from.kind === 'decimal' ? from.scale : 0;
  const [size, divisor] = [BigInt(FIELD_SIZES[to.to]), powerOfTen(scale)];
  return (count: Int64) => {
    const length = toInt64(divideRounded(BigInt(count) * size, divisor));
    if (fitsInterval(length, to)) return length;
    throw overflow(formatDecimal(BigInt(count), scale), to);
  };
}

function toIntegral(
  count: (value: Int64) => Int64,
  to: Extract<SqlType, { kind: IntegralKind }>,
): NumberCast {
  const fits = rangeTest(to.kind);
  return (value: Int64) => {
    const whole = count(value);
    if (fits(whole)) return whole;
    throw overflow(whole, to);
  };
}

function toDecimal(unscaled: bigint, scale: number, to: DecimalType): bigint {
  const result = rescale(unscaled, scale, to.scale);
  if (fitsPrecision(result, to.precision)) return result;
  const reason = `The value ${formatDecimal(unscaled, scale)} does not fit in ${typeLabel(to)}.`;
  throw rowError('NUMERIC_VALUE_OUT_OF_RANGE', reason, { hint: HINT });
}

function overflow(value: Int64 | string, to: SqlType): SqlxError {
  return rowError('CAST_OVERFLOW', `The value ${value} does not fit in ${typeLabel(to)}.`, { hint: HINT });
}
