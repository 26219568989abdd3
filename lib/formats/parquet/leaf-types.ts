import type { ConvertedType, LogicalType, ParquetType, SchemaElement, TimeUnit } from 'hyparquet';
import { rowError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimalType,
  FLOAT,
  INT,
  MAX_PRECISION,
  SMALLINT,
  type SqlType,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  TINYINT,
  VARIANT,
  VOID,
} from '../../types/types.js';
import { toInt64 } from '../../values/int64.js';
import { parseJson } from '../../values/json/parse.js';
import type { Int64, Value } from '../../values/value.js';
import type { Rebase } from './calendar.js';
import { signedInteger, utf8In, uuidIn, wholeNumbers } from './primitives.js';
import { type SparkType, sparkInterval } from './spark-schema.js';
import { type ByteStrings, bytesAt, type Stored } from './stored.js';
import {
  intervalIn,
  microsFromInt96,
  microsFromMillis,
  microsFromNanos,
  nanosFromInt96,
  timeOfDay,
} from './times.js';

export type ValueAt = (index: number) => Value;

/** What a leaf's stored values mean. */
export interface LeafType {
  readonly type: SqlType;
  readonly convert: (stored: Stored) => ValueAt;
  /** How its statistics order it, where that is SQL's order: as signed numbers, or in a way of its own. */
  readonly order?: 'signed' | 'own' | undefined;
  /** Whether a value is its stored bytes, read as UTF-8. */
  readonly isText?: boolean;
  /** The meaning that the same values have under one other declared type. */
  readonly alternative?: LeafType;
}

export interface LeafContext {
  readonly rebase: Rebase;
  readonly maxRecordSize: number;
  readonly parseFloat16: (bytes: Uint8Array) => number | undefined;
}

type Annotation = LogicalType | { readonly type: 'INTERVAL' | 'NONE' };

const FRACTION_DIGITS: Record<TimeUnit, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const SIGNED: Record<number, SqlType> = { 8: TINYINT, 16: SMALLINT, 32: INT, 64: BIGINT };

/** Undefined for a type that sqlx cannot read. */
export function leafTypeOf(
  element: SchemaElement,
  spark: SparkType | undefined,
  context: LeafContext,
): LeafType | undefined {
  const annotation = annotationOf(element);
  const physical = element.type as ParquetType;
  if (annotation.type === 'NULL') return { type: VOID, convert: () => () => null };
  if (annotation.type === 'DECIMAL') return decimalLeaf(physical, annotation);
  switch (physical) {
    case 'INT32':
    case 'INT64':
      return wholeLeaf(physical === 'INT32' ? 32 : 64, annotation, sparkInterval(spark), context.rebase);
    case 'BYTE_ARRAY':
    case 'FIXED_LEN_BYTE_ARRAY':
      return bytesLeaf(annotation, element.type_length, context);
    case 'INT96':
      return int96Leaf(context.rebase);
    default: {
      const type = { BOOLEAN, FLOAT, DOUBLE }[physical];
      const convert =
        (stored: Stored): ValueAt =>
        (index) =>
          (stored as Float64Array)[index];
      return annotation.type === 'NONE' ? { type, convert, order: 'signed' } : undefined;
    }
  }
}

/** The logical type, also where the file has only its forerunner, the converted type. */
export function annotationOf({
  logical_type,
  converted_type,
  precision = 0,
  scale = 0,
}: SchemaElement): Annotation {
  if (logical_type) return logical_type;
  const [name, detail] = (converted_type ?? 'NONE').split('_');
  if (name === 'DECIMAL') return { type: name, precision, scale };
  if (name === 'TIME' || name === 'TIMESTAMP')
    return { type: name, isAdjustedToUTC: true, unit: detail as TimeUnit };
  if (name === 'INT' || name === 'UINT')
    return { type: 'INTEGER', bitWidth: Number(detail), isSigned: name === 'INT' };
  return { type: name === 'UTF8' ? 'STRING' : (name as ConvertedType) } as Annotation;
}

function wholeLeaf(
  bits: number,
  annotation: Annotation,
  interval: SqlType | undefined,
  rebase: Rebase,
): LeafType | undefined {
  const signed = (type: SqlType, change?: (whole: never) => Value): LeafType => ({
    type,
    convert: change ? changed(change as (whole: Int64) => Value) : wholeNumbers,
    order: 'signed',
  });
  switch (annotation.type) {
    case 'NONE':
    case 'INTEGER': {
      const { bitWidth, isSigned } =
        annotation.type === 'INTEGER' ? annotation : { bitWidth: bits, isSigned: true };
      if (!(bitWidth in SIGNED) || Math.max(bitWidth, 32) !== bits) return undefined;
      if (isSigned)
        return signed(
          interval?.kind === (bits === 32 ? 'yearMonth' : 'dayTime') ? interval : SIGNED[bitWidth],
        );
      const unsigned =
        bits === 32
          ? (whole: Int64) => Number(whole) >>> 0
          : (whole: Int64) => BigInt.asUintN(64, BigInt(whole));
      return { type: SIGNED[2 * bitWidth] ?? decimalType(20, 0), convert: changed(unsigned), order: 'own' };
    }
    case 'DATE':
      return bits === 32 ? signed(DATE, rebase.date) : undefined;
    case 'TIME':
      return signed(STRING, (count: Int64) => timeOfDay(Number(count), FRACTION_DIGITS[annotation.unit]));
    case 'TIMESTAMP': {
      if (bits !== 64) return undefined;
      const type = annotation.isAdjustedToUTC ? TIMESTAMP : TIMESTAMP_NTZ;
      if (annotation.unit === 'NANOS')
        return { ...signed(type, microsFromNanos), alternative: signed(BIGINT) };
      const rebased = annotation.isAdjustedToUTC ? rebase.timestamp : undefined;
      if (annotation.unit === 'MICROS') return signed(type, rebased);
      return signed(type, rebased ? (millis: Int64) => rebased(microsFromMillis(millis)) : microsFromMillis);
    }
    default:
      return undefined;
  }
}

function int96Leaf({ int96: rebased = (micros) => micros }: Rebase): LeafType {
  const reading = (type: SqlType, read: (bytes: Buffer, at: number) => Value): LeafType => ({
    type,
    convert: (stored) => (index) =>
      read((stored as ByteStrings).bytes, (stored as ByteStrings).starts[index]),
  });
  return {
    ...reading(TIMESTAMP, (bytes, at) => rebased(microsFromInt96(bytes, at))),
    alternative: reading(BIGINT, (bytes, at) => {
      const nanos = nanosFromInt96(bytes, at);
      if (nanos === BigInt.asIntN(64, nanos)) return toInt64(nanos);
      throw rowError('CAST_OVERFLOW', `The timestamp's ${nanos} nanoseconds are out of range for BIGINT.`);
    }),
  };
}

function decimalLeaf(
  physical: ParquetType,
  { precision, scale }: { precision: number; scale: number },
): LeafType | undefined {
  if (!(precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision)) return undefined;
  const type = decimalType(precision, scale);
  if (physical === 'INT32' || physical === 'INT64')
    return { type, convert: changed(BigInt), order: 'signed' };
  // These have no order, since Arrow long compared their bytes wrongly for the statistics.
  return physical.endsWith('BYTE_ARRAY') ? { type, convert: fromBytes(signedInteger) } : undefined;
}

function bytesLeaf(
  annotation: Annotation,
  length: number | undefined,
  context: LeafContext,
): LeafType | undefined {
  const text = sliced(utf8In, context);
  switch (annotation.type) {
    case 'STRING':
    case 'ENUM':
      return { type: STRING, convert: text, order: 'own', isText: true };
    case 'JSON':
      return {
        type: VARIANT,
        convert: sliced((...span) => parseJson(utf8In(...span)), context),
        alternative: { type: STRING, convert: text },
      };
    case 'UUID':
      return length === 16 ? { type: STRING, convert: fromBytes(uuidIn), order: 'own' } : undefined;
    case 'FLOAT16':
      return length === 2
        ? { type: FLOAT, convert: fromBytes((bytes) => context.parseFloat16(bytes) ?? null) }
        : undefined;
    case 'INTERVAL':
      return length === 12 ? { type: VARIANT, convert: fromBytes(intervalIn) } : undefined;
    default: {
      // A copy, or one value that is kept would keep its whole page.
      const convert = sliced((bytes, start, end) => Buffer.from(bytes.subarray(start, end)), context);
      const order = annotation.type === 'NONE' ? 'own' : undefined;
      return { type: BINARY, convert, order, alternative: { type: STRING, convert: text, order } };
    }
  }
}

function changed(change: (whole: Int64) => Value): LeafType['convert'] {
  return (stored) => {
    const wholeAt = wholeNumbers(stored);
    return (index) => change(wholeAt(index));
  };
}

function fromBytes(read: (bytes: Buffer) => Value): LeafType['convert'] {
  return (stored) => (index) => read(bytesAt(stored as ByteStrings, index));
}

/** For values of any length, which are held to the limit on a record. */
function sliced(
  read: (bytes: Buffer, start: number, end: number) => Value,
  { maxRecordSize }: LeafContext,
): LeafType['convert'] {
  return (stored) => {
    const { bytes, starts, gap } = stored as ByteStrings;
    return (index) => {
      const end = starts[index + 1] - gap;
      if (end - starts[index] <= maxRecordSize) return read(bytes, starts[index], end);
      const hint = `If it is meant to be, raise the limit with ${option('maxRecordSize')}.`;
      throw rowError('RECORD_TOO_LARGE', `The value is longer than ${maxRecordSize} bytes.`, { hint });
    };
  };
}
