import type { SchemaElement } from 'hyparquet';
import type { DecimalType, SqlType } from '../../../types/types.js';
import type { Int64, Present } from '../../../values/value.js';
import type { OutputBuffer } from '../../output-buffer.js';
import { twosComplement } from '../primitives.js';
import { LENGTH_PREFIX } from '../stored.js';

/** How a scalar type is stored, which is as Spark stores it. */
export interface Storage {
  readonly element: Omit<SchemaElement, 'name'>;
  /** Adds a value in the PLAIN encoding, but that a boolean takes a whole byte. */
  readonly append: (output: OutputBuffer, value: Present) => void;
}

export function storageOf(type: SqlType): Storage {
  switch (type.kind) {
    case 'boolean':
      return { element: { type: 'BOOLEAN' }, append: (output, value) => output.byte(Number(value)) };
    case 'tinyint':
      return int32({
        converted_type: 'INT_8',
        logical_type: { type: 'INTEGER', bitWidth: 8, isSigned: true },
      });
    case 'smallint':
      return int32({
        converted_type: 'INT_16',
        logical_type: { type: 'INTEGER', bitWidth: 16, isSigned: true },
      });
    case 'int':
    case 'yearMonth':
      return int32({});
    case 'bigint':
    case 'dayTime':
      return int64({});
    case 'float':
      return { element: { type: 'FLOAT' }, append: appendFloat };
    case 'double':
      return { element: { type: 'DOUBLE' }, append: appendDouble };
    case 'decimal':
      return decimal(type);
    case 'date':
      return int32({ converted_type: 'DATE', logical_type: { type: 'DATE' } });
    case 'timestamp':
    case 'timestamp_ntz': {
      const isAdjustedToUTC = type.kind === 'timestamp';
      return int64({
        logical_type: { type: 'TIMESTAMP', isAdjustedToUTC, unit: 'MICROS' },
        ...(isAdjustedToUTC && { converted_type: 'TIMESTAMP_MICROS' }),
      });
    }
    case 'binary':
      return { element: { type: 'BYTE_ARRAY' }, append: appendBytes };
    case 'void':
      return int32({ logical_type: { type: 'NULL' } });
    default:
      return {
        element: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
        append: appendText,
      };
  }
}

function decimal({ precision, scale }: DecimalType): Storage {
  const annotation = {
    converted_type: 'DECIMAL',
    logical_type: { type: 'DECIMAL', precision, scale },
    precision,
    scale,
  } as const;
  if (precision <= 9) return int32(annotation);
  if (precision <= 18) return int64(annotation);
  const length = Math.ceil((precision * Math.log2(10) + 1) / 8);
  return {
    element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: length, ...annotation },
    append: (output, value) => output.append(twosComplement(value as bigint, length)),
  };
}

function int32(annotation: Storage['element']): Storage {
  return { element: { type: 'INT32', ...annotation }, append: appendInt32 };
}

function int64(annotation: Storage['element']): Storage {
  return { element: { type: 'INT64', ...annotation }, append: appendInt64 };
}

/** Makes room at the end, and gives its offset. The buffer's view may be a new one after it. */
function claim(output: OutputBuffer, size: number): number {
  output.reserve(size);
  output.length += size;
  return output.length - size;
}

export function appendInt32(output: OutputBuffer, value: Present): void {
  const at = claim(output, 4);
  output.view.setInt32(at, Number(value), true);
}

function appendInt64(output: OutputBuffer, value: Present): void {
  const [at, whole] = [claim(output, 8), value as Int64];
  if (typeof whole === 'bigint') {
    output.view.setBigInt64(at, whole, true);
  } else {
    output.view.setInt32(at, whole | 0, true);
    output.view.setInt32(at + 4, Math.floor(whole / 2 ** 32), true);
  }
}

function appendFloat(output: OutputBuffer, value: Present): void {
  const at = claim(output, 4);
  output.view.setFloat32(at, value as number, true);
}

function appendDouble(output: OutputBuffer, value: Present): void {
  const at = claim(output, 8);
  output.view.setFloat64(at, value as number, true);
}

export function appendBytes(output: OutputBuffer, value: Present): void {
  appendInt32(output, (value as Uint8Array).length);
  output.append(value as Uint8Array);
}

function appendText(output: OutputBuffer, value: Present): void {
  const at = claim(output, LENGTH_PREFIX);
  output.text(value as string);
  output.view.setUint32(at, output.length - at - LENGTH_PREFIX, true);
}
