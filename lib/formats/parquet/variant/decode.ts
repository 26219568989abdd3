import { rowError } from '../../../errors/error.js';
import { MAX_RECORD_DEPTH } from '../../../errors/limits.js';
import {
  BINARY,
  DATE,
  decimalType,
  FLOAT,
  MAX_PRECISION,
  TIMESTAMP,
  TIMESTAMP_NTZ,
} from '../../../types/types.js';
import { digitCount } from '../../../values/decimal.js';
import { toInt64 } from '../../../values/int64.js';
import type { Variant } from '../../../values/value.js';
import { doubleVariant } from '../../../values/variant.js';
import { unsupportedValue } from '../errors.js';
import { signedInteger, utf8In, uuidIn } from '../primitives.js';
import { microsFromNanos, timeOfDay } from '../times.js';
import { BASIC, PRIMITIVE, VERSION } from './codes.js';

/** Runs a decoder of VARIANTs. Buffer's own bounds checks find most damage. */
export function checkingVariant<Result>(decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    if (error instanceof RangeError) throw rowError('MALFORMED_VARIANT', 'The VARIANT is damaged.');
    throw error;
  }
}

/** The keys that a value's objects refer to by number. */
export function decodeKeys(metadata: Buffer): string[] {
  const header = metadata.readUInt8(0);
  if ((header & 0xf) !== VERSION)
    throw unsupportedValue(`The VARIANT is of the unknown version ${header & 0xf}.`);
  const width = (header >> 6) + 1;
  const count = metadata.readUIntLE(1, width);
  const offsets = numbersAt(metadata, 1 + width, count + 1, width);
  const base = 1 + width * (count + 2);
  return offsets.slice(1).map((end, index) => textAt(metadata, base + offsets[index], end - offsets[index]));
}

export function decodeValue(bytes: Buffer, keys: readonly string[]): Variant | null {
  // Offsets may point at one value many times over, which would let a few bytes stand for billions of values.
  let valuesLeft = bytes.length;
  const valueAt = (at: number, depth: number): Variant | null => {
    if (valuesLeft-- === 0 || depth > MAX_RECORD_DEPTH) throw new RangeError();
    const [basic, header] = [bytes.readUInt8(at) & 3, bytes[at] >> 2];
    if (basic === BASIC.primitive) return primitiveAt(bytes, at + 1, header);
    if (basic === BASIC.shortString) return textAt(bytes, at + 1, header);

    const isObject = basic === BASIC.object;
    const countWidth = header & (isObject ? 16 : 4) ? 4 : 1;
    const count = bytes.readUIntLE(at + 1, countWidth);
    const idWidth = isObject ? ((header >> 2) & 3) + 1 : 0;
    const offsetWidth = (header & 3) + 1;
    const idsAt = at + 1 + countWidth;
    const offsetsAt = idsAt + count * idWidth;
    const base = offsetsAt + (count + 1) * offsetWidth;
    const values = numbersAt(bytes, offsetsAt, count, offsetWidth).map((offset) =>
      valueAt(base + offset, depth + 1),
    );
    if (!isObject) return values;
    const ids = numbersAt(bytes, idsAt, count, idWidth);
    if (ids.some((id) => id >= keys.length)) throw new RangeError();
    return new Map(ids.map((id, index) => [keys[id], values[index]]));
  };
  return valueAt(0, 0);
}

function primitiveAt(bytes: Buffer, at: number, code: number): Variant | null {
  switch (code) {
    case PRIMITIVE.null:
      return null;
    case PRIMITIVE.true:
    case PRIMITIVE.false:
      return code === PRIMITIVE.true;
    case PRIMITIVE.int8:
    case PRIMITIVE.int16:
    case PRIMITIVE.int32:
      return bytes.readIntLE(at, 2 ** (code - PRIMITIVE.int8));
    case PRIMITIVE.int64:
      return toInt64(bytes.readBigInt64LE(at));
    case PRIMITIVE.double:
      return doubleVariant(bytes.readDoubleLE(at));
    case PRIMITIVE.float:
      return { type: FLOAT, value: bytes.readFloatLE(at) };
    case PRIMITIVE.decimal4:
    case PRIMITIVE.decimal8:
    case PRIMITIVE.decimal16: {
      const scale = bytes.readUInt8(at);
      const value = signedInteger(copyAt(bytes, at + 1, 4 * 2 ** (code - PRIMITIVE.decimal4)).reverse());
      const precision = Math.max(digitCount(value), scale);
      if (precision > MAX_PRECISION) throw new RangeError();
      return { type: decimalType(precision, scale), value };
    }
    case PRIMITIVE.date:
      return { type: DATE, value: bytes.readInt32LE(at) };
    case PRIMITIVE.timestamp:
      return { type: TIMESTAMP, value: toInt64(bytes.readBigInt64LE(at)) };
    case PRIMITIVE.timestampNtz:
      return { type: TIMESTAMP_NTZ, value: toInt64(bytes.readBigInt64LE(at)) };
    case PRIMITIVE.timestampNanos:
      return { type: TIMESTAMP, value: microsFromNanos(bytes.readBigInt64LE(at)) };
    case PRIMITIVE.timestampNtzNanos:
      return { type: TIMESTAMP_NTZ, value: microsFromNanos(bytes.readBigInt64LE(at)) };
    case PRIMITIVE.time:
      return timeOfDay(Number(bytes.readBigInt64LE(at)), 6);
    case PRIMITIVE.binary:
      return { type: BINARY, value: copyAt(bytes, at + 4, bytes.readUInt32LE(at)) };
    case PRIMITIVE.string:
      return textAt(bytes, at + 4, bytes.readUInt32LE(at));
    case PRIMITIVE.uuid:
      return uuidIn(copyAt(bytes, at, 16));
    default:
      throw unsupportedValue(`The VARIANT holds a value of the unknown type ${code}.`);
  }
}

function numbersAt(bytes: Buffer, at: number, count: number, width: number): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < count; index++) numbers.push(bytes.readUIntLE(at + index * width, width));
  return numbers;
}

function textAt(bytes: Buffer, at: number, length: number): string {
  return utf8In(bytes, at, endOf(bytes, at, length));
}

function copyAt(bytes: Buffer, at: number, length: number): Buffer {
  return Buffer.from(bytes.subarray(at, endOf(bytes, at, length)));
}

function endOf(bytes: Buffer, at: number, length: number): number {
  if (length < 0 || at + length > bytes.length) throw new RangeError();
  return at + length;
}
