import { rowError } from '../../errors/error.js';
import type { SqlType } from '../../types/types.js';
import { intervalParts } from '../../values/time/calendar-interval.js';
import type { Int64, List, Present, Value, Variant } from '../../values/value.js';
import { ownType, ownValue } from '../../values/variant.js';

/** The three inputs that every value is reduced to. Each folds one into the hash so far. */
export interface Hasher<State> {
  int(value: number, seed: State): State;
  long(value: Int64, seed: State): State;
  bytes(bytes: Buffer, seed: State): State;
}

type Fold<State, Held = Present> = (value: Held, seed: State) => State;

/** What Spark's hashes start from. */
export const SEED = 42;

/** Spark hashes a DECIMAL of up to this many digits as a BIGINT, and a longer one as bytes. */
const COMPACT_DIGITS = 18;
const FLOAT_NAN_BITS = 0x7fc00000;
const DOUBLE_NAN_BITS = 0x7ff8000000000000n;
const scratch = new DataView(new ArrayBuffer(8));

/** Folds values of the given types into a hash, in order. Each hash seeds the next. */
export function foldAll<State>(types: readonly SqlType[], hasher: Hasher<State>): Fold<State, List> {
  const folds = types.map((type) => foldNullable(type, hasher));
  return (values, seed) => folds.reduce((hash, fold, index) => fold(values[index], hash), seed);
}

function foldNullable<State>(type: SqlType, hasher: Hasher<State>): Fold<State, Value> {
  const fold = foldPresent(type, hasher);
  return (value, seed) => (value === null ? seed : fold(value, seed));
}

function foldPresent<State>(type: SqlType, hasher: Hasher<State>): Fold<State> {
  switch (type.kind) {
    case 'bigint':
    case 'timestamp':
    case 'timestamp_ntz':
    case 'dayTime':
      return (value, seed) => hasher.long(value as Int64, seed);
    case 'calendarInterval':
      return (value, seed) => {
        const [months, days, micros] = intervalParts(value as string);
        return hasher.int(Number(months), hasher.int(Number(days), hasher.long(micros, seed)));
      };
    case 'float':
      return (value, seed) => hasher.int(floatBits(value as number), seed);
    case 'double':
      return (value, seed) => hasher.long(doubleBits(value as number), seed);
    case 'decimal':
      if (type.precision <= COMPACT_DIGITS) return (value, seed) => hasher.long(value as bigint, seed);
      return (value, seed) => hasher.bytes(twosComplement(value as bigint), seed);
    case 'string':
    case 'cell':
    case 'binary':
      return (value, seed) => hasher.bytes(Buffer.from(value as string | Uint8Array), seed);
    case 'array': {
      const fold = foldNullable(type.element, hasher);
      return (list, seed) => (list as List).reduce((hash: State, element) => fold(element, hash), seed);
    }
    case 'struct': {
      const fieldTypes = type.fields.map((field) => field.type);
      return foldAll(fieldTypes, hasher) as Fold<State>;
    }
    case 'variant':
      return (value, seed) =>
        foldNullable(ownType(value as Variant), hasher)(ownValue(value as Variant), seed);
    case 'map':
      throw rowError('DATATYPE_MISMATCH', 'An object has no hash, because its keys have no fixed order.', {
        hint: 'Hash its fields, or to_json(x).',
      });
    default:
      return (value, seed) => hasher.int(Number(value), seed);
  }
}

/** Equal numbers hash alike: all NaNs have one pattern, and adding zero turns -0 into 0. */
function floatBits(value: number): number {
  scratch.setFloat32(0, value + 0);
  return Number.isNaN(value) ? FLOAT_NAN_BITS : scratch.getInt32(0);
}

function doubleBits(value: number): bigint {
  scratch.setFloat64(0, value + 0);
  return Number.isNaN(value) ? DOUBLE_NAN_BITS : scratch.getBigInt64(0);
}

/** The fewest big-endian bytes that hold a number and its sign. */
function twosComplement(whole: bigint): Buffer {
  let size = 1;
  while (BigInt.asIntN(8 * size, whole) !== whole) size++;
  const digits = BigInt.asUintN(8 * size, whole).toString(16);
  return Buffer.from(digits.padStart(2 * size, '0'), 'hex');
}
