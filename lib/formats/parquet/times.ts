import { option } from '../../errors/option-names.js';
import { raiseWarning } from '../../errors/warnings.js';
import { DAY_TIME, YEAR_MONTH } from '../../types/types.js';
import { divideRounded } from '../../values/decimal.js';
import { exactProduct, toInt64 } from '../../values/int64.js';
import { checkedTimestamp, MILLISECOND, onDate } from '../../values/time/micros.js';
import type { Int64, Variant } from '../../values/value.js';

const JULIAN_DAY_OF_1970 = 2_440_588n;
const MICROS_PER_DAY = 86_400_000_000n;

export function microsFromMillis(millis: Int64): Int64 {
  return checkedTimestamp(exactProduct(millis, MILLISECOND));
}

export function microsFromNanos(nanos: Int64): Int64 {
  if (BigInt(nanos) % 1000n !== 0n) {
    raiseWarning(
      'NANOSECONDS_DROPPED',
      () =>
        'A Parquet timestamp has nanoseconds, and a TIMESTAMP keeps only microseconds. ' +
        `For nanoseconds since 1970, declare its column as BIGINT with ${option('schema')}.`,
    );
  }
  return toInt64(divideRounded(BigInt(nanos), 1000n, 'floor'));
}

/** INT96 is the nanoseconds into a Julian day. Spark lets far years wrap around as it writes, and back as it reads. */
export function microsFromInt96(bytes: Buffer, at: number): Int64 {
  const days = BigInt(bytes.readInt32LE(at + 8)) - JULIAN_DAY_OF_1970;
  return toInt64(
    BigInt.asIntN(64, days * MICROS_PER_DAY + BigInt(microsFromNanos(bytes.readBigInt64LE(at)))),
  );
}

export function nanosFromInt96(bytes: Buffer, at: number): bigint {
  const days = BigInt(bytes.readInt32LE(at + 8)) - JULIAN_DAY_OF_1970;
  return days * MICROS_PER_DAY * 1000n + bytes.readBigInt64LE(at);
}

/** sqlx has no TIME, so a time of day is text, with every digit that it has. */
export function timeOfDay(count: number, fractionDigits: number): string {
  const unit = 10 ** fractionDigits;
  const seconds = Math.floor(count / unit);
  const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((part) => String(Math.floor(part)).padStart(2, '0'))
    .join(':');
  const fraction = String(count % unit)
    .padStart(fractionDigits, '0')
    .replace(/0+$/, '');
  return fraction ? `${clock}.${fraction}` : clock;
}

/** Parquet's INTERVAL may have both months and days, which no SQL interval can: that is an object of its parts. */
export function intervalIn(bytes: Buffer): Variant {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => bytes.readUInt32LE(at));
  if (months === 0 && days < 1e8) return { type: DAY_TIME, value: onDate(days, milliseconds * MILLISECOND) };
  if (days === 0 && milliseconds === 0 && months < 2 ** 31) return { type: YEAR_MONTH, value: months };
  return new Map(Object.entries({ months, days, milliseconds }));
}
