import { arrayType, type Field, type MapType, type SqlType, structType } from '../../types/types.js';
import type { List, SqlMap } from '../../values/value.js';
import { mapTypeAt } from '../array/typing.js';
import { generic, type ScalarDefinition, scalar } from '../definition.js';
import { ANY_MAP } from '../parameters.js';

export function entryFields({ key, value }: MapType): Field[] {
  return [
    { name: 'key', type: key },
    { name: 'value', type: value },
  ];
}

function listing(
  elementOf: (map: MapType) => SqlType,
  kernel: (map: SqlMap) => List,
): ScalarDefinition['signatures'] {
  return [
    generic([ANY_MAP], 'ARRAY', (call) => ({ returns: arrayType(elementOf(mapTypeAt(call, 0))), kernel })),
  ];
}

export const partFunctions = [
  scalar({
    name: 'map_keys',
    parameters: ['map'],
    summary: "A map's keys, in order.",
    examples: [["map_keys(map('a', 1, 'b', 2))", '["a","b"]']],
    signatures: listing(
      ({ key }) => key,
      (map) => [...map.keys()],
    ),
  }),
  scalar({
    name: 'map_values',
    parameters: ['map'],
    summary: "A map's values, in order.",
    examples: [["map_values(map('a', 1, 'b', 2))", '[1,2]']],
    signatures: listing(
      ({ value }) => value,
      (map) => [...map.values()],
    ),
  }),
  scalar({
    name: 'map_entries',
    parameters: ['map'],
    summary: "A map's entries, as structs of `key` and `value`.",
    examples: [["map_entries(map('a', 1))", '[{"key":"a","value":1}]']],
    signatures: listing(
      (type) => structType(entryFields(type)),
      (map) => [...map],
    ),
  }),
];
