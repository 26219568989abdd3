import { foldName, isNumeric, isText } from '../types/traits.js';
import {
  arrayType,
  BIGINT,
  BOOLEAN,
  DOUBLE,
  decimalType,
  MAX_PRECISION,
  mapType,
  type SqlType,
  STRING,
  VARIANT,
  VOID,
} from '../types/types.js';
import { fitsInt64, toInt64 } from './int64.js';
import type { Boxed, Value, Variant, VariantArray, VariantObject } from './value.js';

export const VARIANT_ARRAY = arrayType(VARIANT);
export const VARIANT_OBJECT = mapType(STRING, VARIANT);
export const HUGE_INTEGER = decimalType(MAX_PRECISION, 0);

/** JSON's null as `parse_json` gives it, which Spark keeps apart from SQL's NULL. */
export const VARIANT_NULL: Boxed = { type: VOID, value: null };

export function isBoxed(variant: Variant): variant is Boxed {
  return typeof variant === 'object' && !Array.isArray(variant) && !(variant instanceof Map);
}

/** The type of what a VARIANT holds. */
export function ownType(variant: Variant): SqlType {
  switch (typeof variant) {
    case 'string':
      return STRING;
    case 'number':
      return Number.isSafeInteger(variant) ? BIGINT : DOUBLE;
    case 'boolean':
      return BOOLEAN;
    case 'bigint':
      return fitsInt64(variant) ? BIGINT : HUGE_INTEGER;
    default:
      if (isBoxed(variant)) return variant.type;
      return Array.isArray(variant) ? VARIANT_ARRAY : VARIANT_OBJECT;
  }
}

/** What a VARIANT holds, as a value of its `ownType`. */
export function ownValue(variant: Variant): Value {
  return isBoxed(variant) ? variant.value : variant;
}

export function holdsNumber(variant: Variant): boolean {
  return typeof variant === 'number' || isNumeric(ownType(variant));
}

export function textIn(variant: Variant): string | undefined {
  if (typeof variant === 'string') return variant;
  return isBoxed(variant) && isText(variant.type) ? (variant.value as string) : undefined;
}

export function arrayIn(variant: Variant): VariantArray | undefined {
  const value = ownValue(variant);
  return Array.isArray(value) ? value : undefined;
}

export function objectIn(variant: Variant): VariantObject | undefined {
  const value = ownValue(variant);
  return value instanceof Map ? value : undefined;
}

/** A DOUBLE as a VARIANT. One with no fraction is boxed, or it would pass for a BIGINT. */
export function doubleVariant(value: number): Variant {
  return Number.isSafeInteger(value) ? { type: DOUBLE, value } : value;
}

/** The number that valid JSON text spells, with that spelling where it is not the usual one. */
export function spelledNumber(spelling: string): Variant {
  const value = Number(spelling);
  const whole = !/[.eE]/.test(spelling);
  if (whole && spelling === '-0') return { type: BIGINT, value: 0, spelling };
  if (whole && Number.isSafeInteger(value)) return value;
  if (whole && spelling.replace('-', '').length <= MAX_PRECISION) return toInt64(BigInt(spelling));
  return String(value) === spelling ? doubleVariant(value) : { type: DOUBLE, value, spelling };
}

/** The key that `name` means: itself, or else the last key in another letter case. */
export function matchKey(object: VariantObject, name: string): string | undefined {
  if (object.has(name)) return name;
  const folded = foldName(name);
  let match: string | undefined;
  for (const key of object.keys()) if (foldName(key) === folded) match = key;
  return match;
}

/** `variant.name`: NULL where it leads nowhere, and for an array the array of its elements' fields. */
export function variantField(variant: Variant, name: string): Variant | null {
  const object = objectIn(variant);
  if (object) return object.get(matchKey(object, name) ?? name) ?? null;
  return arrayIn(variant)?.map((element) => (element === null ? null : variantField(element, name))) ?? null;
}

export function variantAt(variant: Variant | null, path: readonly string[]): Variant | null {
  let current = variant;
  for (const name of path) current = current === null ? null : variantField(current, name);
  return current;
}
