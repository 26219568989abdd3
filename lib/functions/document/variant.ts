import { quoted } from '../../errors/display.js';
import { isRowError, orNull, rowError } from '../../errors/error.js';
import { innerTypes, isAnyInterval, isNested, typeLabel } from '../../types/traits.js';
import { BOOLEAN, DOUBLE, decimalType, MAX_PRECISION, type SqlType, VARIANT } from '../../types/types.js';
import { castKernel, tryCastKernel } from '../../values/cast/index.js';
import { toVariant } from '../../values/cast/to-variant.js';
import { type Decimal, digitCount, parseDecimal } from '../../values/decimal.js';
import { formatDouble } from '../../values/floating.js';
import { toInt64 } from '../../values/int64.js';
import type { Present, Value, Variant, VariantObject } from '../../values/value.js';
import { arrayIn, objectIn, ownValue, VARIANT_NULL } from '../../values/variant.js';
import { STRICT_STRING } from '../array/typing.js';
import type { CallSite, ScalarBinding } from '../definition.js';
import { fixed, generic, mismatch, rememberLast, type ScalarDefinition, scalar } from '../definition.js';
import { ANY, exactly, nullable, optional } from '../parameters.js';
import { matchSteps } from './json-path.js';
import { jsonNumber } from './json-print.js';
import { type JsonNode, JsonNumber, readJson, STANDARD } from './json-tree.js';
import { schemaArgument } from './options.js';

const STEP = /\[(\d+)\]|\.([^.[]+)|\['([^']*)'\]|\["([^"]*)"\]/gy;

/** Spark keeps a number exact, less its trailing zeros, unless it has an exponent or too many digits. */
function numberFrom({ text, isWhole }: JsonNumber): Variant {
  const exact = /^[-\d.]+$/.test(text) ? parseDecimal(text) : undefined;
  if (!exact || precisionOf(exact) > MAX_PRECISION) {
    const value = Number(text);
    return { type: DOUBLE, value, spelling: jsonNumber(formatDouble(value)) };
  }
  if (isWhole) return toInt64(exact.unscaled);
  const shortest = parseDecimal(text.replace(/\.?0*$/, '')) ?? exact;
  return { type: decimalType(precisionOf(shortest), shortest.scale), value: shortest.unscaled };
}

export function precisionOf({ unscaled, scale }: Decimal): number {
  return Math.max(digitCount(unscaled), scale);
}

function contentFrom(node: JsonNode): Variant | null | undefined {
  if (node === null || typeof node !== 'object') return node;
  if (node instanceof JsonNumber) return numberFrom(node);
  const parts = (Array.isArray(node) ? node : node.members.map(([, value]) => value)).map(contentFrom);
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (Array.isArray(node)) return parts;
  const object = new Map(node.members.map(([key], index) => [key, parts[index]]));
  return object.size === parts.length ? sortedObject([...object]) : undefined;
}

function sortedObject(entries: [string, Variant | null][]): VariantObject {
  return new Map(entries.sort(([left], [right]) => (left < right ? -1 : 1)));
}

function withSortedKeys(variant: Variant | null): Variant | null {
  if (variant === null) return null;
  const object = objectIn(variant);
  if (object) return sortedObject(Array.from(object, ([key, member]) => [key, withSortedKeys(member)]));
  return arrayIn(variant)?.map(withSortedKeys) ?? variant;
}

function fitsVariant(type: SqlType): boolean {
  return !isAnyInterval(type) && type.kind !== 'void' && innerTypes(type).every(fitsVariant);
}

function bindToObject(call: CallSite): ScalarBinding<(value: Present) => Value> {
  const [type] = call.types;
  // Untyped JSON has objects and arrays that are VARIANTs already.
  if (!(isNested(type) || type.kind === 'variant') || !hasOnlyTextKeys(type) || !fitsVariant(type))
    throw mismatch(call, 'an array, a struct or a map with STRING keys, that holds no interval');
  const wrap = toVariant(type, call.settings);
  return { returns: VARIANT, kernel: (value) => withSortedKeys(wrap(value)) };
}

/** JSON as Spark's VARIANT holds it, its keys in UTF-16 order. Undefined where a key is repeated. */
export function variantFrom(node: JsonNode): Variant | undefined {
  return node === null ? VARIANT_NULL : (contentFrom(node) ?? undefined);
}

function parseVariant(text: string): Variant {
  const root = readJson(text, STANDARD);
  const variant = root === undefined ? undefined : variantFrom(root);
  if (variant !== undefined) return variant;
  const hint = 'try_parse_json gives NULL for such text.';
  if (root !== undefined)
    throw rowError('VARIANT_DUPLICATE_KEY', `The JSON ${quoted(text)} repeats a key.`, { hint });
  throw rowError('MALFORMED_RECORD_IN_PARSING', `The text ${quoted(text)} is not valid JSON.`, { hint });
}

function parsePath(path: string): (string | number)[] {
  const matches = matchSteps(path, STEP);
  if (!matches) {
    const hint = "Write it as in $.items[0]['unit price'].";
    throw rowError('INVALID_VARIANT_GET_PATH', `The path ${quoted(path)} is not valid.`, { hint });
  }
  return matches.map(([, index, ...keys]) => (index ? Number(index) : keys.join('')));
}

/** NULL where the path leads nowhere, and JSON's null where it leads to that. */
function follow(root: Variant, steps: readonly (string | number)[]): Variant | null {
  let current = root;
  for (const step of steps) {
    const next = typeof step === 'number' ? arrayIn(current)?.[step] : objectIn(current)?.get(step);
    if (next === undefined) return null;
    current = next ?? VARIANT_NULL;
  }
  return current;
}

/** Whatever keeps a value from its type, Spark reports it under one name here. */
function castOrRefuse(cast: (variant: Variant) => Value, variant: Variant): Value {
  try {
    return cast(variant);
  } catch (error) {
    if (!isRowError(error)) throw error;
    throw rowError('INVALID_VARIANT_CAST', error.reason, {
      hint: 'try_variant_get gives NULL for such values.',
    });
  }
}

/** JSON's keys are text, so no other map can be read from it. */
export function hasOnlyTextKeys(type: SqlType): boolean {
  return (type.kind !== 'map' || type.key.kind === 'string') && innerTypes(type).every(hasOnlyTextKeys);
}

/** Watches the first key of a constant path into data, as in `parse_json(text):name`. */
function firstKeyLookout(call: CallSite): ((variant: Variant) => void) | undefined {
  const path = call.constant(1);
  const [key] = (typeof path === 'string' && call.constant(0) === undefined && orNull(parsePath)(path)) || [];
  return typeof key === 'string' ? call.fieldWatch(0).lookout(key, key) : undefined;
}

function getting(kernelFor: typeof castKernel): ScalarDefinition['signatures'] {
  return [
    generic([exactly(VARIANT), STRICT_STRING, optional(nullable(ANY))], 'the type named', (call) => {
      const returns = call.types.length > 2 ? schemaArgument(call, 2) : VARIANT;
      const cast = hasOnlyTextKeys(returns) && kernelFor(VARIANT, returns, call.settings);
      if (!cast) throw mismatch(call, `a type that a VARIANT can hold, which ${typeLabel(returns)} is not`);
      const stepsOf = rememberLast(parsePath);
      const look = firstKeyLookout(call);
      const kernel = (variant: Variant, path: string): Value => {
        look?.(variant);
        const found = follow(variant, stepsOf(path));
        return found === null ? null : castOrRefuse(cast, found);
      };
      return { returns, passed: 2, kernel };
    }),
  ];
}

export const variantFunctions = [
  scalar({
    name: 'parse_json',
    parameters: ['json'],
    summary: 'JSON text as a VARIANT.',
    examples: [[`parse_json('{"b": [1, 2], "a": 2.50}')`, '{"a":2.5,"b":[1,2]}']],
    signatures: [fixed([STRICT_STRING], VARIANT, parseVariant)],
  }),
  scalar({
    name: 'try_parse_json',
    parameters: ['json'],
    summary: 'Like `parse_json`, but NULL for text that is not valid.',
    examples: [["try_parse_json('{oops')", 'null']],
    signatures: [fixed([STRICT_STRING], VARIANT, orNull(parseVariant))],
  }),
  scalar({
    name: 'to_variant_object',
    parameters: ['value'],
    summary: 'An array, a map or a struct as a VARIANT, whose objects have their keys in order.',
    examples: [["to_variant_object(named_struct('b', 1, 'a', array(2)))", '{"a":[2],"b":1}']],
    signatures: [generic([ANY], VARIANT, bindToObject)],
  }),
  scalar({
    name: 'is_variant_null',
    parameters: ['variant'],
    summary: "Whether a VARIANT holds JSON's null. False for SQL's NULL.",
    examples: [["is_variant_null(parse_json('null'))", 'true']],
    signatures: [
      fixed(
        [nullable(exactly(VARIANT))],
        BOOLEAN,
        (variant) => variant !== null && ownValue(variant) === null,
      ),
    ],
  }),
  scalar({
    name: 'variant_get',
    parameters: ['variant', 'path', 'type'],
    summary: 'What a path finds in a VARIANT, cast to a type if one is named. Keys match in letter case too.',
    examples: [[`variant_get(parse_json('{"a": [4, "5"]}'), '$.a[1]', 'INT')`, '5']],
    signatures: getting(castKernel),
  }),
  scalar({
    name: 'try_variant_get',
    parameters: ['variant', 'path', 'type'],
    summary: 'Like `variant_get`, but NULL for a value that does not fit the type.',
    examples: [[`try_variant_get(parse_json('{"a": "x"}'), '$.a', 'INT')`, 'null']],
    signatures: getting(tryCastKernel),
  }),
];
