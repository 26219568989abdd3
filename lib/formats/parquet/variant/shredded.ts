import { quoted } from '../../../errors/display.js';
import type { SqlType, StructType } from '../../../types/types.js';
import { toVariant } from '../../../values/cast/to-variant.js';
import { sortedEntries } from '../../../values/order.js';
import type { List, Present, Variant, VariantObject } from '../../../values/value.js';
import { VARIANT_NULL } from '../../../values/variant.js';
import { unsupported } from '../errors.js';
import { checkingVariant, decodeKeys, decodeValue } from './decode.js';

/** Gives undefined for a field that its object lacks. */
type Rebuild<Stored> = (stored: Stored, keys: readonly string[]) => Variant | null | undefined;

/**
 * Reads a VARIANT from the struct that stores it. A writer may have shredded it: then what has the
 * expected type lies in `typed_value`, as ordinary columns, and only the rest is in the binary `value`.
 */
export function variantReader(stored: StructType, column: string): (group: List) => Variant {
  const metadata = positionOf(stored, 'metadata', 'binary');
  const rebuild = groupReader(stored);
  let last: { readonly bytes: Buffer; readonly keys: string[] } | undefined;
  return (group) => {
    const bytes = group[metadata] as Buffer | null | undefined;
    if (!bytes) throw unsupported(`The VARIANT column ${quoted(column)} has no metadata.`);
    return checkingVariant(() => {
      if (!last?.bytes.equals(bytes)) last = { bytes, keys: decodeKeys(bytes) };
      return rebuild(group, last.keys) ?? VARIANT_NULL;
    });
  };
}

function groupReader(group: SqlType): Rebuild<List | null> {
  if (group.kind !== 'struct')
    return () => {
      throw new RangeError();
    };
  const [binaryAt, typedAt] = [positionOf(group, 'value', 'binary'), positionOf(group, 'typed_value')];
  const fromTyped = typedAt < 0 ? undefined : typedReader(group.fields[typedAt].type);
  return (parts, keys) => {
    const [binary, typed] = [parts?.[binaryAt] ?? null, parts?.[typedAt] ?? null];
    const rest = binary === null ? undefined : decodeValue(binary as Buffer, keys);
    if (typed === null || !fromTyped) return rest;
    const shredded = fromTyped(typed, keys);
    if (!(shredded instanceof Map)) return shredded;
    return new Map(sortedEntries(rest instanceof Map ? new Map([...rest, ...shredded]) : shredded));
  };
}

function typedReader(type: SqlType): Rebuild<Present> {
  if (type.kind === 'array') {
    const element = groupReader(type.element);
    return (list, keys) => (list as List).map((group) => element(group as List | null, keys) ?? null);
  }
  if (type.kind !== 'struct') {
    const wrap = toVariant(type);
    return (value) => wrap(value);
  }
  const fields = type.fields.map((field) => groupReader(field.type));
  return (groups, keys): VariantObject => {
    const object = new Map<string, Variant | null>();
    for (const [index, { name }] of type.fields.entries()) {
      const value = fields[index]((groups as List)[index] as List | null, keys);
      if (value !== undefined) object.set(name, value);
    }
    return object;
  };
}

function positionOf({ fields }: StructType, name: string, kind?: SqlType['kind']): number {
  return fields.findIndex((field) => field.name === name && field.type.kind === (kind ?? field.type.kind));
}
