import { quoted } from '../../errors/display.js';
import { queryError, rowError } from '../../errors/error.js';
import { type MapType, mapType, STRING, structType, VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import type { List, SqlMap, Variant } from '../../values/value.js';
import { arrayIn, matchKey, objectIn } from '../../values/variant.js';
import { elementTypeAt, meetingType, requireCommonType, STRICT_STRING } from '../array/typing.js';
import { type CallSite, generic, mismatch, prepared, rememberLast, scalar } from '../definition.js';
import { ANY, ANY_ARRAY, ANY_MAP, nullable, optional, rest } from '../parameters.js';
import { splitByRegex } from '../pattern/split.js';
import { mapBuilder } from './keys.js';

const TEXT_MAP = mapType(STRING, STRING);

function inPairs<Item>(items: readonly Item[]): [Item, Item][] {
  const pairs: [Item, Item][] = [];
  for (let index = 0; index < items.length; index += 2) pairs.push([items[index], items[index + 1]]);
  return pairs;
}

function requirePairs(call: CallSite): void {
  if (call.types.length % 2 === 0) return;
  throw queryError(
    'WRONG_NUM_ARGS',
    `${call.name} needs its arguments in pairs, but got ${call.types.length}.`,
  );
}

/** An entry in JSON: an object with `key` and `value`, or any object or array of two. */
function entryIn(variant: Variant, call: CallSite): List {
  const object = objectIn(variant);
  const named = object && ['key', 'value'].map((name) => matchKey(object, name));
  if (object && named?.[0] && named[1]) return [object.get(named[0]) ?? null, object.get(named[1]) ?? null];
  const parts = object ? [...object.values()] : arrayIn(variant);
  if (parts?.length === 2) return parts;
  const text = plainTextFor(VARIANT, call.settings)(variant);
  throw rowError('DATATYPE_MISMATCH', `The entry ${quoted(text)} is not a key and a value.`, {
    hint: 'Choose the two fields with transform(entries, e -> struct(e.name, e.amount)).',
  });
}

export const constructors = [
  scalar({
    name: 'map',
    parameters: ['key, value'],
    summary: 'A map of keys and values, given in turn.',
    examples: [["map('a', 1, 'b', 2)", '{"a":1,"b":2}']],
    signatures: [
      generic([rest(nullable(ANY))], 'MAP', (call) => {
        requirePairs(call);
        const [key, value] = ['keys', 'values'].map((part, side) => {
          const types = call.types.filter((_, index) => index % 2 === side);
          return requireCommonType(call, types, `${part} of one type`);
        });
        const build = mapBuilder(call, key);
        return {
          returns: mapType(key, value),
          casts: call.types.map((_, index) => (index % 2 === 0 ? key : value)),
          kernel: (...values) => build(inPairs(values)),
        };
      }),
    ],
  }),
  scalar({
    name: 'map_from_arrays',
    parameters: ['keys', 'values'],
    summary: 'A map that pairs each key with the value at the same position.',
    examples: [["map_from_arrays(array('a', 'b'), array(1, 2))", '{"a":1,"b":2}']],
    signatures: [
      generic([ANY_ARRAY, ANY_ARRAY], 'MAP', (call) => {
        const returns = mapType(elementTypeAt(call, 0), elementTypeAt(call, 1));
        const build = mapBuilder(call, returns.key);
        const kernel = (keys: List, values: List): SqlMap => {
          if (keys.length === values.length) return build(keys.map((key, index) => [key, values[index]]));
          const reason = `A map needs as many keys as values, but got ${keys.length} and ${values.length}.`;
          throw rowError('INVALID_PARAMETER_VALUE', reason);
        };
        return { returns, kernel };
      }),
    ],
  }),
  scalar({
    name: 'map_from_entries',
    parameters: ['entries'],
    summary: 'A map from an array of structs that each hold a key and a value.',
    examples: [["map_from_entries(array(struct('a', 1), struct('b', 2)))", '{"a":1,"b":2}']],
    signatures: [
      generic([ANY_ARRAY], 'MAP', (call) => {
        const entry = elementTypeAt(call, 0);
        const untyped = entry.kind === 'variant';
        const fields = entry.kind === 'struct' ? entry.fields.map((field) => field.type) : [];
        if (!untyped && fields.length !== 2) throw mismatch(call, 'an array of structs with two fields');
        const returns = untyped ? mapType(VARIANT, VARIANT) : mapType(fields[0], fields[1]);
        const build = mapBuilder(call, returns.key);
        const kernel = (entries: List): SqlMap | null => {
          if (entries.includes(null)) return null;
          return build(untyped ? entries.map((item) => entryIn(item as Variant, call)) : (entries as List[]));
        };
        return { returns, kernel };
      }),
    ],
  }),
  scalar({
    name: 'map_concat',
    parameters: ['map'],
    summary: 'One map with the entries of all. No key may come twice.',
    examples: [["map_concat(map('a', 1), map('b', 2))", '{"a":1,"b":2}']],
    signatures: [
      generic([rest(ANY_MAP)], 'MAP', (call) => {
        const types = (call.types.length > 0 ? call.types : [TEXT_MAP]) as readonly MapType[];
        const returns = mapType(
          types.map(({ key }) => key).reduce((left, right) => meetingType(call, left, right, 'wide')),
          requireCommonType(
            call,
            types.map(({ value }) => value),
            'maps with values of one type',
          ),
        );
        const build = mapBuilder(call, returns.key);
        return {
          returns,
          casts: call.types.map(() => returns),
          kernel: (...maps) => build(maps.flatMap((map) => [...map])),
        };
      }),
    ],
  }),
  scalar({
    name: 'str_to_map',
    parameters: ['text', 'betweenPairs', 'afterKey'],
    summary: 'A map read from text. The separators are regular expressions, by default `,` and `:`.',
    examples: [["str_to_map('a=1&b=2', '&', '=')", '{"a":"1","b":"2"}']],
    signatures: [
      prepared([STRICT_STRING, optional(STRICT_STRING), optional(STRICT_STRING)], TEXT_MAP, (call) => {
        const build = mapBuilder(call, STRING);
        const [pairSplitter, keySplitter] = [rememberLast(splitByRegex), rememberLast(splitByRegex)];
        return (text, betweenPairs = ',', afterKey = ':') => {
          const entries = pairSplitter(betweenPairs)(text, -1).map((pair) => keySplitter(afterKey)(pair, 2));
          return build(entries.map(([key, value = null]) => [key, value]));
        };
      }),
    ],
  }),
  scalar({
    name: 'struct',
    parameters: ['value'],
    summary:
      'A struct of the values. A field is named by its alias or column, or else `col1`, `col2` and so on.',
    examples: [["struct(1 AS id, 'x')", '{"id":1,"col2":"x"}']],
    signatures: [
      generic([rest(nullable(ANY))], 'STRUCT', (call) => ({
        returns: structType(
          call.types.map((type, index) => ({ name: call.label(index) ?? `col${index + 1}`, type })),
        ),
        kernel: (...values) => values,
      })),
    ],
  }),
  scalar({
    name: 'named_struct',
    parameters: ['name, value'],
    summary: 'A struct of names and values, given in turn.',
    examples: [["named_struct('id', 1, 'tag', 'x')", '{"id":1,"tag":"x"}']],
    signatures: [
      generic([rest(nullable(ANY))], 'STRUCT', (call) => {
        requirePairs(call);
        const fields = inPairs(call.types).map(([, type], pair) => {
          const name = call.constant(2 * pair);
          if (typeof name !== 'string') throw mismatch(call, `constant text as argument ${2 * pair + 1}`);
          return { name, type };
        });
        return {
          returns: structType(fields),
          kernel: (...values) => values.filter((_, index) => index % 2 === 1),
        };
      }),
    ],
  }),
];
