import { isNumeric, typeKey } from '../types/traits.js';
import { type SqlType, VARIANT } from '../types/types.js';
import { magnitude, powerOfTen } from './decimal.js';
import { toInt64 } from './int64.js';
import { sortedEntries, variantAsDouble } from './order.js';
import type { Boxed, List, SqlMap, Value, Variant, VariantObject } from './value.js';
import { ownType, ownValue, textIn } from './variant.js';

/** What a `Map` or `Set` compares by content. */
export type Key = string | number | bigint | boolean | null;

/** Starts the key of a VARIANT that is no plain text, number or boolean. */
const TAG = '\0';

/** Gives equal keys to exactly those values of a type that GROUP BY and DISTINCT hold equal. */
export function keyFor(type: SqlType): (value: Value) => Key {
  switch (type.kind) {
    case 'variant':
      return (value) => (value === null ? null : variantKey(value as Variant));
    case 'binary':
      return (value) => value && Buffer.from(value as Uint8Array).toString('latin1');
    case 'array': {
      const elementKey = keyFor(type.element);
      return (value) => value && joinKeys((value as List).map(elementKey));
    }
    case 'struct': {
      const fieldKeys = type.fields.map((field) => keyFor(field.type));
      const join = keyJoiner();
      return (value) => value && join(fieldKeys.map((key, index) => key((value as List)[index])));
    }
    case 'map': {
      const [keyKey, valueKey] = [keyFor(type.key), keyFor(type.value)];
      const entryKey = ([key, item]: [Value, Value]): string => joinKeys([keyKey(key), valueKey(item)]);
      return (value) => value && joinKeys([...(value as SqlMap)].map(entryKey).sort());
    }
    default:
      return (value) => value as Key;
  }
}

/** One key for a sequence of keys. Text carries its length, so no two sequences collide. */
export function joinKeys(keys: readonly Key[]): string {
  let joined = '';
  for (const key of keys) joined += typeof key === 'string' ? `${key.length}"${key}` : `${key},`;
  return joined;
}

/** The sequences of keys that start alike. */
interface Joined {
  text?: string;
  longer?: Map<Key, Joined>;
}

/** How many keys a joiner remembers, and their total length. */
const MOST_JOINED = 16_384;
const MOST_JOINED_TEXT = 64 * MOST_JOINED;

/**
 * Gives a `joinKeys` that remembers its answers, since to build and hash a new text costs several
 * lookups. When it is full it starts afresh, or gives up if sequences have seldom come again.
 */
export function keyJoiner(): (keys: readonly Key[]) => string {
  let root: Joined | undefined = {};
  let [calls, count, length] = [0, 0, 0];
  return (keys) => {
    if (!root) return joinKeys(keys);
    calls++;
    let node = root;
    for (const key of keys) node = node.longer?.get(key) ?? extended(node, key);
    if (node.text !== undefined) return node.text;

    node.text = joinKeys(keys);
    count++;
    length += node.text.length;
    if (count > MOST_JOINED || length > MOST_JOINED_TEXT) {
      root = calls > 4 * count ? {} : undefined;
      [calls, count, length] = [0, 0, 0];
    }
    return node.text;
  };
}

function extended(node: Joined, key: Key): Joined {
  const longer: Joined = {};
  node.longer ??= new Map();
  node.longer.set(key, longer);
  return longer;
}

function variantKey(variant: Variant): Key {
  if (typeof variant === 'boolean' || typeof variant === 'bigint') return variant;
  if (typeof variant === 'number') return numberKey(variant);
  const text = textIn(variant);
  if (text !== undefined) return text.startsWith(TAG) ? TAG + text : text;

  const [type, value] = [ownType(variant), ownValue(variant)];
  if (type.kind === 'decimal') return decimalKey(variant, value as bigint, type.scale);
  if (isNumeric(type)) return typeof value === 'number' ? numberKey(value) : (value as bigint);
  if (type.kind === 'map')
    return `${TAG}{${joinKeys(
      sortedEntries(value as VariantObject)
        .flat()
        .map(keyFor(VARIANT)),
    )}`;
  return `${TAG}${type.kind} ${keyFor(type)(value)}`;
}

/** A whole DOUBLE past 2^53 shares its key with the BIGINT that it equals. */
function numberKey(number: number): Key {
  return Number.isInteger(number) && !Number.isSafeInteger(number) ? BigInt(number) : number;
}

function decimalKey(variant: Variant, unscaled: bigint, scale: number): Key {
  const unit = powerOfTen(scale);
  if (unscaled % unit === 0n) return toInt64(unscaled / unit);
  const digits = String(magnitude(unscaled));
  const significant = digits.replace(/0+$/, '');
  // Up to 15 digits, a DOUBLE tells any two decimals apart.
  if (significant.length <= 15) return variantAsDouble(variant);
  return `${TAG}${unscaled < 0n ? '-' : ''}${significant}e${digits.length - scale}`;
}

/** Text that is equal only for values of one type that nothing can tell apart, not even their spelling. */
export function exactKey(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Uint8Array) return `x${value}`;
  if (Array.isArray(value)) return `[${value.map(exactKey)}]`;
  if (value instanceof Map) return `{${[...value].map(exactKey)}}`;
  const box = value as Boxed;
  return `(${typeKey(box.type)} ${box.spelling ?? exactKey(box.value)})`;
}
