import { VARIANT } from '../../../types/types.js';
import { digitCount } from '../../../values/decimal.js';
import { plainTextFor } from '../../../values/json/write.js';
import { compareText } from '../../../values/order.js';
import type { Int64, Settings, Variant, VariantArray, VariantObject } from '../../../values/value.js';
import { ownType, ownValue } from '../../../values/variant.js';
import { twosComplement } from '../primitives.js';
import { BASIC, PRIMITIVE, VERSION } from './codes.js';

const LONGEST_SHORT_STRING = 63;
const MOST_IN_SMALL_CONTAINER = 255;

/** A VARIANT as Parquet stores it: the keys of its objects, and the value, which refers to them by number. */
export function encodeVariant(
  variant: Variant,
  settings: Settings,
): [metadata: Uint8Array, value: Uint8Array] {
  const ids = new Map<string, number>();
  const idOf = (key: string): number => ids.get(key) ?? ids.set(key, ids.size).size - 1;
  const encode = (item: Variant | null): Uint8Array => {
    const value = item === null ? null : ownValue(item);
    if (item === null || value === null) return primitive(PRIMITIVE.null);
    if (Array.isArray(value)) return container((value as VariantArray).map(encode));
    if (!(value instanceof Map)) return scalar(item, settings);
    // Readers find a field by binary search.
    const fields = [...(value as VariantObject)].sort(([left], [right]) => compareText(left, right));
    return container(
      fields.map(([, field]) => encode(field)),
      fields.map(([key]) => idOf(key)),
    );
  };
  const value = encode(variant);
  return [metadataOf([...ids.keys()]), value];
}

function metadataOf(keys: readonly string[]): Uint8Array {
  const texts = keys.map((key) => Buffer.from(key));
  const sizes = [keys.length, ...offsetsOf(texts)];
  const width = widthFor(sizes);
  return Buffer.concat([Uint8Array.of(VERSION | ((width - 1) << 6)), unsigned(sizes, width), ...texts]);
}

/** An object if it has the ids of its keys, and else an array. */
function container(items: readonly Uint8Array[], ids?: readonly number[]): Uint8Array {
  const offsets = offsetsOf(items);
  const [idWidth, offsetWidth] = [widthFor(ids ?? []), widthFor(offsets)];
  const large = Number(items.length > MOST_IN_SMALL_CONTAINER);
  const header = (offsetWidth - 1) | (ids ? ((idWidth - 1) << 2) | (large << 4) : large << 2);
  return Buffer.concat([
    Uint8Array.of((ids ? BASIC.object : BASIC.array) | (header << 2)),
    unsigned([items.length], large ? 4 : 1),
    unsigned(ids ?? [], idWidth),
    unsigned(offsets, offsetWidth),
    ...items,
  ]);
}

function scalar(variant: Variant, settings: Settings): Uint8Array {
  const [type, value] = [ownType(variant), ownValue(variant)];
  switch (type.kind) {
    case 'boolean':
      return primitive(value ? PRIMITIVE.true : PRIMITIVE.false);
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint': {
      const whole = BigInt(value as Int64);
      const step = [8, 16, 32, 64].findIndex((bits) => BigInt.asIntN(bits, whole) === whole);
      return primitive(PRIMITIVE.int8 + step, signed(whole, 2 ** step));
    }
    case 'float':
      return primitive(PRIMITIVE.float, new Uint8Array(Float32Array.of(value as number).buffer));
    case 'double':
      return primitive(PRIMITIVE.double, new Uint8Array(Float64Array.of(value as number).buffer));
    case 'decimal': {
      const digits = Math.max(digitCount(value as bigint), type.scale);
      const step = [9, 18, Infinity].findIndex((most) => digits <= most);
      const unscaled = signed(value as bigint, 4 * 2 ** step);
      return primitive(PRIMITIVE.decimal4 + step, Uint8Array.of(type.scale), unscaled);
    }
    case 'date':
      return primitive(PRIMITIVE.date, signed(value as number, 4));
    case 'timestamp':
      return primitive(PRIMITIVE.timestamp, signed(value as Int64, 8));
    case 'timestamp_ntz':
      return primitive(PRIMITIVE.timestampNtz, signed(value as Int64, 8));
    case 'binary':
      return sized(PRIMITIVE.binary, value as Uint8Array);
    default: {
      // The format has no intervals, so they are their text, as in JSON.
      const text = Buffer.from(typeof value === 'string' ? value : plainTextFor(VARIANT, settings)(variant));
      if (text.length > LONGEST_SHORT_STRING) return sized(PRIMITIVE.string, text);
      return Buffer.concat([Uint8Array.of(BASIC.shortString | (text.length << 2)), text]);
    }
  }
}

function primitive(code: number, ...parts: Uint8Array[]): Uint8Array {
  return Buffer.concat([Uint8Array.of(BASIC.primitive | (code << 2)), ...parts]);
}

function sized(code: number, bytes: Uint8Array): Uint8Array {
  return primitive(code, unsigned([bytes.length], 4), bytes);
}

/** Where each item starts, and where the last one ends. */
function offsetsOf(items: readonly Uint8Array[]): number[] {
  const offsets = [0];
  for (const [index, { length }] of items.entries()) offsets.push(offsets[index] + length);
  return offsets;
}

/** How many bytes the greatest of them needs. */
function widthFor(numbers: readonly number[]): number {
  return 4 - (Math.clz32(numbers.reduce((bits, number) => bits | number, 1)) >> 3);
}

function unsigned(numbers: readonly number[], width: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(numbers.length * width);
  for (const [index, number] of numbers.entries()) bytes.writeUIntLE(number, index * width, width);
  return bytes;
}

function signed(whole: Int64, width: number): Uint8Array {
  return twosComplement(BigInt(whole), width).reverse();
}
