import { isAnyInterval, isDatetime, isInterval, isNested, typeKey } from '../../types/traits.js';
import type { SqlType, StructType } from '../../types/types.js';
import { formatDecimal } from '../decimal.js';
import { shortestFloat } from '../floating.js';
import { isoTextFor } from '../time/iso.js';
import type { List, Present, Settings, SqlMap, Value, Variant, VariantObject } from '../value.js';
import { isBoxed } from '../variant.js';

type TextOf<Operand> = (value: Operand) => string;

/** Writes values of a type as JSON, with no whitespace. What was only passed on keeps its spelling. */
export function jsonTextFor(type: SqlType, settings: Settings): TextOf<Value> {
  if (type.kind === 'variant') return variantJson(settings) as TextOf<Value>;
  const write = presentJson(type, settings);
  return (value) => (value === null ? 'null' : write(value));
}

/** Writes values of a type for a cell: text with no quotes, and nested values as JSON. */
export function plainTextFor(type: SqlType, settings: Settings): TextOf<Present> {
  if (isNested(type)) return presentJson(type, settings);
  if (isDatetime(type) || isInterval(type)) return isoTextFor(type, settings);
  switch (type.kind) {
    case 'variant':
      return variantPlainText(settings) as TextOf<Present>;
    case 'float':
      return (value) => String(shortestFloat(value as number));
    case 'decimal':
      return (value) => formatDecimal(value as bigint, type.scale);
    case 'binary':
      return (value) => Buffer.from(value as Uint8Array).toString('base64');
    default:
      return String;
  }
}

function presentJson(type: SqlType, settings: Settings): TextOf<Present> {
  switch (type.kind) {
    case 'string':
    case 'cell':
      return (value) => JSON.stringify(value);
    case 'array': {
      const element = jsonTextFor(type.element, settings);
      return (value) => arrayJson(value as List, element);
    }
    case 'map': {
      const [key, item] = [plainTextFor(type.key, settings), jsonTextFor(type.value, settings)];
      return (value) => objectJson(value as SqlMap, key, item);
    }
    case 'struct':
      return structJson(type, settings) as TextOf<Present>;
    case 'float':
      return (value) => doubleJson(shortestFloat(value as number));
    case 'double':
      return doubleJson as TextOf<Present>;
    default: {
      const plain = plainTextFor(type, settings);
      const isQuoted = type.kind === 'binary' || isDatetime(type) || isAnyInterval(type);
      return isQuoted ? (value) => `"${plain(value)}"` : plain;
    }
  }
}

function doubleJson(value: number): string {
  return Number.isFinite(value) ? String(value) : `"${value}"`;
}

function arrayJson<Element>(elements: readonly Element[], write: TextOf<Element>): string {
  return `[${elements.map((element) => write(element)).join(',')}]`;
}

function objectJson<Key, Item>(
  entries: ReadonlyMap<Key, Item>,
  keyText: TextOf<Key>,
  write: TextOf<Item>,
): string {
  let members = '';
  for (const [key, item] of entries)
    members += `${members && ','}${JSON.stringify(keyText(key))}:${write(item)}`;
  return `{${members}}`;
}

function structJson({ fields }: StructType, settings: Settings): TextOf<List> {
  const keys = fields.map(({ name }) => `${JSON.stringify(name)}:`);
  const writers = fields.map(({ type }) => jsonTextFor(type, settings));
  return (values) => `{${writers.map((write, index) => keys[index] + write(values[index])).join(',')}}`;
}

function variantJson(settings: Settings): TextOf<Variant | null> {
  const writerFor = oncePerType((type) => jsonTextFor(type, settings));
  const write = (variant: Variant | null): string => {
    if (typeof variant === 'string') return JSON.stringify(variant);
    if (typeof variant === 'number') return doubleJson(variant);
    if (typeof variant !== 'object' || variant === null) return String(variant);
    if (isBoxed(variant)) return variant.spelling ?? writerFor(variant.type)(variant.value);
    return Array.isArray(variant)
      ? arrayJson(variant, write)
      : objectJson(variant as VariantObject, String, write);
  };
  return write;
}

function variantPlainText(settings: Settings): TextOf<Variant> {
  const json = variantJson(settings);
  const writerFor = oncePerType((type) => plainTextFor(type, settings));
  return (variant) => {
    if (typeof variant !== 'object') return String(variant);
    if (!isBoxed(variant) || variant.value === null) return json(variant);
    if (typeof variant.value === 'string') return variant.value;
    return variant.spelling ?? writerFor(variant.type)(variant.value);
  };
}

/** A boxed value brings its own type, so its writer is made when that type is first met. */
function oncePerType<Writer>(make: (type: SqlType) => Writer): (type: SqlType) => Writer {
  const writers = new Map<string, Writer>();
  return (type) => {
    const key = typeKey(type);
    const writer = writers.get(key) ?? make(type);
    writers.set(key, writer);
    return writer;
  };
}
