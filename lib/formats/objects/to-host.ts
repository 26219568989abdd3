import type { Backend } from '../../evaluate/index.js';
import { objectMakerFor } from '../../evaluate/objects.js';
import { BIGINT, type Field, type SqlType, VARIANT } from '../../types/types.js';
import { shortestFloat } from '../../values/floating.js';
import { plainTextFor } from '../../values/json/write.js';
import { printsAsDouble, variantAsDouble } from '../../values/order.js';
import type { Int64, List, Present, Settings, SqlMap, Value, Variant } from '../../values/value.js';
import { isBoxed, ownType, ownValue } from '../../values/variant.js';
import type { BigintForm } from '../names.js';
import type { ResultShape } from '../writer.js';

export interface HostOptions {
  readonly settings: Settings;
  readonly bigint: BigintForm;
  readonly backend: Backend;
}

type ToHost = (value: Value) => unknown;

/** Gives what makes the object for each row of a result. */
export function rowToHost(shape: ResultShape, options: HostOptions): (row: readonly Value[]) => unknown {
  if (shape.kind === 'columns') return structToHost(shape.columns, options);
  const convert = toHostFor(VARIANT, options);
  return (row) => convert(row[0]);
}

export function toHostFor(type: SqlType, options: HostOptions): ToHost {
  const convert = presentToHost(type, options);
  return (value) => (value === null ? null : convert(value));
}

function presentToHost(type: SqlType, options: HostOptions): (value: Present) => unknown {
  switch (type.kind) {
    case 'variant':
      return variantToHost(options);
    case 'bigint':
      return {
        auto: (value: Present) => value,
        bigint: (value: Present) => BigInt(value as Int64),
        string: String,
      }[options.bigint];
    case 'float':
      return (value) => shortestFloat(value as number);
    case 'timestamp':
      return (micros) =>
        new Date(typeof micros === 'number' ? Math.floor(micros / 1000) : Number((micros as bigint) / 1000n));
    case 'binary':
      return (bytes) => Buffer.from(bytes as Uint8Array);
    // JavaScript has no type that holds these without loss.
    case 'decimal':
    case 'date':
    case 'timestamp_ntz':
    case 'yearMonth':
    case 'dayTime':
      return plainTextFor(type, options.settings);
    case 'array': {
      const convert = toHostFor(type.element, options);
      return (list) => (list as List).map((element) => convert(element));
    }
    case 'map': {
      const [keyText, convert] = [plainTextFor(type.key, options.settings), toHostFor(type.value, options)];
      return (map) =>
        Object.fromEntries(Array.from(map as SqlMap, ([key, value]) => [keyText(key), convert(value)]));
    }
    case 'struct':
      return structToHost(type.fields, options) as (value: Present) => unknown;
    default:
      return (value) => value;
  }
}

function structToHost(fields: readonly Field[], options: HostOptions): (struct: List) => object {
  const converters = fields.map(({ type }) => toHostFor(type, options));
  return objectMakerFor(
    fields.map(({ name }) => name),
    converters,
    options.backend,
  );
}

function variantToHost(options: HostOptions): (value: Present) => unknown {
  const numbersStay = options.bigint === 'auto';
  const convert = (value: Value): unknown => {
    const stays =
      typeof value === 'number' ? numbersStay : typeof value === 'string' || typeof value === 'boolean';
    return stays || value === null ? value : convertOther(value as Variant);
  };
  const convertOther = (variant: Variant): unknown => {
    if (isBoxed(variant) && variant.host !== undefined) return passedOn(variant.host);
    const [type, value] = [ownType(variant), ownValue(variant)];
    if (Array.isArray(value)) return value.map(convert);
    if (value instanceof Map)
      return Object.fromEntries(Array.from(value, ([key, item]) => [key, convert(item)]));
    // `price * 1.2` is a DECIMAL where the price is whole and a DOUBLE elsewhere. Both should be numbers.
    if (type.kind === 'decimal' && printsAsDouble(value as bigint)) return variantAsDouble(variant);
    // A whole number is a whole number to JavaScript, however many bits it has.
    return typeof variant === 'bigint' || type.kind === 'bigint'
      ? whole(value)
      : toHostFor(type, options)(value);
  };
  const whole = toHostFor(BIGINT, options);
  const passedOn = (host: unknown): unknown =>
    options.bigint !== 'auto' && (typeof host === 'bigint' || Number.isSafeInteger(host))
      ? whole(host as Int64)
      : host;
  return convert;
}
