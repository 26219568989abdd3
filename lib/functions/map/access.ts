import { queryError, rowError, type SqlxError } from '../../errors/error.js';
import { castsImplicitly } from '../../types/coercion.js';
import { isIntegral, isUntyped, typeLabel } from '../../types/traits.js';
import { BIGINT, BOOLEAN, INT, mapType, type SqlType, VARIANT } from '../../types/types.js';
import { numberSpelledBy } from '../../values/spelled.js';
import type { Int64, List, Present, SqlMap, Value, Variant } from '../../values/value.js';
import {
  arrayIn,
  holdsNumber,
  objectIn,
  ownType,
  ownValue,
  textIn,
  variantField,
} from '../../values/variant.js';
import { elementTypeAt, mapTypeAt, meetingType, STRICT_INT, type Widening } from '../array/typing.js';
import { type CallSite, generic, mismatch, type ScalarBinding, scalar } from '../definition.js';
import { ANY, ANY_ARRAY, ANY_MAP, exactly, type TypeClass } from '../parameters.js';
import { lookupFor } from './keys.js';

/** Reads an array at a position. Undefined means that the position is outside it. */
type Picker = (array: List, position: number) => Value | undefined;

const fromZero: Picker = (array, position) => array[position];

const fromOne: Picker = (array, position) => {
  if (position === 0) throw indexOfZero();
  return array.at(position > 0 ? position - 1 : position);
};

export function indexOfZero(): SqlxError {
  const hint = 'The first element is at 1, and the last at -1.';
  return rowError('INVALID_INDEX_OF_ZERO', 'An array has no position 0.', { hint });
}

function outside(array: List, position: Int64): string {
  return `The index ${position} is outside an array of size ${array.length}.`;
}

function invalidIndex(array: List, position: Int64): never {
  throw rowError('INVALID_ARRAY_INDEX', outside(array, position), {
    hint: 'Indexes count from 0. get(array, index) gives NULL for one that is outside.',
  });
}

function invalidPosition(array: List, position: Int64): never {
  throw rowError('INVALID_ARRAY_INDEX_IN_ELEMENT_AT', outside(array, position), {
    hint: 'try_element_at gives NULL for an index that is outside.',
  });
}

/** An array of VARIANTs is as forgiving as the VARIANT that it came from. */
function bindElement(
  call: CallSite,
  pick: Picker,
  onOutside: (array: List, position: Int64) => null = () => null,
): ScalarBinding<(array: List, position: Present) => Value> {
  const returns = elementTypeAt(call, 0);
  const forgiving = returns.kind === 'variant';
  return {
    returns,
    casts: [undefined, isIntegral(call.types[1]) ? undefined : BIGINT],
    kernel: (array, position) => {
      const element = pick(array, Number(position));
      if (element !== undefined) return element;
      return forgiving ? null : onOutside(array, position as Int64);
    },
  };
}

function bindLookup(call: CallSite, keyType: SqlType): ScalarBinding<(map: SqlMap, key: Present) => Value> {
  const { value } = mapTypeAt(call, 0);
  const lookup = lookupFor(keyType, call.settings);
  return {
    returns: value,
    casts: [mapType(keyType, value), keyType],
    kernel: (map, key) => lookup(map, key) ?? null,
  };
}

/** The type in which a map's keys meet the key that is sought. Text keys take any untyped key as text. */
function soughtKeyType(call: CallSite, widening: Widening): SqlType {
  const [{ key }, sought] = [mapTypeAt(call, 0), call.types[1]];
  if (key.kind === 'string' && isUntyped(sought)) return key;
  return meetingType(call, key, sought, widening);
}

/** `map[key]` casts the key to the map's key type, where `element_at` widens both. */
function subscriptKeyType(call: CallSite): SqlType {
  const [{ key }, sought] = [mapTypeAt(call, 0), call.types[1]];
  if (key.kind === 'void' || isUntyped(key) || isUntyped(sought)) return soughtKeyType(call, 'wide');
  if (!castsImplicitly(sought, key)) throw mismatch(call, `a key of type ${typeLabel(key)}`);
  return key;
}

/** Reads a VARIANT by a key or position. Either may be spelled as the other. */
function bindVariant(call: CallSite, pick: Picker): ScalarBinding<(base: Variant, key: Present) => Value> {
  const read = (base: Variant, key: Variant): Value => {
    const [text, array] = [textIn(key), arrayIn(base)];
    const number = text !== undefined && array ? numberSpelledBy(text, false) : key;
    if (number === undefined || !holdsNumber(number))
      return text === undefined ? null : variantField(base, text);
    if (!isIntegral(ownType(number))) return null;
    const position = ownValue(number) as Int64;
    return (array ? pick(array, Number(position)) : objectIn(base)?.get(String(position))) ?? null;
  };
  if (!isIntegral(call.types[1]) && !['string', 'cell', 'variant', 'void'].includes(call.types[1].kind)) {
    throw mismatch(call, 'an integer index or a text key');
  }
  return { returns: VARIANT, casts: [undefined, VARIANT], kernel: (base, key) => read(base, key as Variant) };
}

/** A field chosen by a literal name never comes here: the analyzer reads `s['id']` as `s.id`. */
function bindIndex(call: CallSite): ScalarBinding<(base: never, key: Present) => Value> {
  const [base, key] = call.types;
  switch (base.kind) {
    case 'array':
      if (isIntegral(key) || isUntyped(key) || key.kind === 'void')
        return bindElement(call, fromZero, invalidIndex);
      throw mismatch(call, 'an integer index into an array');
    case 'map':
      return bindLookup(call, subscriptKeyType(call));
    case 'struct':
      throw queryError(
        'INVALID_EXTRACT_FIELD_TYPE',
        "A struct's field is chosen by its name, as in s['id'].",
      );
    case 'variant':
      return bindVariant(call, fromZero);
    default:
      throw queryError(
        'INVALID_EXTRACT_BASE_FIELD_TYPE',
        `[…] needs an array, a map or a struct, but got ${typeLabel(base)}.`,
        {
          hint: 'Read JSON text with parse_json first, or take part of a text with substring.',
        },
      );
  }
}

const index = scalar({
  name: 'index',
  parameters: ['collection', 'key'],
  summary: "Written `a[i]`: an array's element counting from 0, a map's value, or a struct's field.",
  examples: [
    ['array(10, 20)[1]', '20'],
    ["map('a', 1)['b']", 'null'],
  ],
  signatures: [generic([ANY as TypeClass<never>, ANY], "the part's type", bindIndex)],
});

function elementAt(onOutside?: (array: List, position: Int64) => null): typeof index.signatures {
  return [
    generic([ANY_ARRAY, STRICT_INT], "the element's type", (call) => bindElement(call, fromOne, onOutside)),
    generic([ANY_MAP, ANY], "the value's type", (call) => bindLookup(call, soughtKeyType(call, 'tight'))),
    generic([exactly(VARIANT), ANY], VARIANT, (call) => bindVariant(call, fromOne)),
  ];
}

export const accessFunctions = [
  index,
  scalar({
    name: 'element_at',
    parameters: ['collection', 'key'],
    summary: "An array's element counting from 1, or from the end if negative; or a map's value for a key.",
    examples: [
      ['element_at(array(10, 20, 30), -1)', '30'],
      ["element_at(map('a', 1), 'a')", '1'],
    ],
    signatures: elementAt(invalidPosition),
  }),
  scalar({
    name: 'try_element_at',
    parameters: ['collection', 'key'],
    summary: 'Like `element_at`, but NULL for a position outside the array.',
    examples: [['try_element_at(array(10, 20), 3)', 'null']],
    signatures: elementAt(),
  }),
  scalar({
    name: 'get',
    parameters: ['array', 'index'],
    summary: "An array's element counting from 0, or NULL for an index outside the array.",
    examples: [['get(array(10, 20), 0)', '10']],
    signatures: [generic([ANY_ARRAY, INT], "the element's type", (call) => bindElement(call, fromZero))],
  }),
  scalar({
    name: 'map_contains_key',
    parameters: ['map', 'key'],
    summary: 'Whether a map has a key.',
    examples: [["map_contains_key(map('a', NULL), 'a')", 'true']],
    signatures: [
      generic([ANY_MAP, ANY], BOOLEAN, (call) => {
        if (call.types[1].kind === 'void') throw mismatch(call, 'a key that has a type');
        const keyType = soughtKeyType(call, 'wide');
        const lookup = lookupFor(keyType, call.settings);
        return {
          returns: BOOLEAN,
          casts: [mapType(keyType, mapTypeAt(call, 0).value), keyType],
          kernel: (map, key) => lookup(map, key) !== undefined,
        };
      }),
    ],
  }),
];
