import type { Callback } from '../../tree/kernels.js';
import { mapType } from '../../types/types.js';
import { type Key, keyFor } from '../../values/key.js';
import type { Present, SqlMap, Value } from '../../values/value.js';
import { mapTypeAt, meetingType } from '../array/typing.js';
import { generic, scalar } from '../definition.js';
import { mapBuilder } from '../map/keys.js';
import { ANY_MAP, LAMBDA } from '../parameters.js';
import { bindLambda, bindPredicate } from './binding.js';

function zipMaps(left: SqlMap, right: SqlMap, compute: Callback, identify: (key: Value) => Key): SqlMap {
  const rows = new Map<Key, [key: Present, left: Value, right: Value]>();
  for (const [key, value] of left) rows.set(identify(key), [key, value, null]);
  for (const [key, value] of right) {
    const [firstKey, leftValue] = rows.get(identify(key)) ?? [key, null];
    rows.set(identify(key), [firstKey, leftValue, value]);
  }
  return new Map(Array.from(rows.values(), (row) => [row[0], compute(...row)]));
}

export const mapLambdas = [
  scalar({
    name: 'map_filter',
    parameters: ['map', '(key, value) -> condition'],
    summary: 'The entries for which the lambda is true.',
    examples: [["map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)", '{"b":2}']],
    signatures: [
      generic([ANY_MAP, LAMBDA], 'MAP', (call) => {
        const returns = mapTypeAt(call, 0);
        return {
          returns,
          casts: bindPredicate(call, [returns.key, returns.value]),
          kernel: (map, test) => new Map([...map].filter(([key, value]) => test(key, value))),
        };
      }),
    ],
  }),
  scalar({
    name: 'transform_keys',
    parameters: ['map', '(key, value) -> key'],
    summary: 'A map with each key replaced by what the lambda gives.',
    examples: [["transform_keys(map('a', 1), (k, v) -> upper(k))", '{"A":1}']],
    signatures: [
      generic([ANY_MAP, LAMBDA], 'MAP', (call) => {
        const given = mapTypeAt(call, 0);
        const returns = mapType(bindLambda(call, 1, [given.key, given.value]), given.value);
        const build = mapBuilder(call, returns.key);
        return {
          returns,
          kernel: (map, compute) => build(Array.from(map, ([key, value]) => [compute(key, value), value])),
        };
      }),
    ],
  }),
  scalar({
    name: 'transform_values',
    parameters: ['map', '(key, value) -> value'],
    summary: 'A map with each value replaced by what the lambda gives.',
    examples: [["transform_values(map('a', 1), (k, v) -> v + 1)", '{"a":2}']],
    signatures: [
      generic([ANY_MAP, LAMBDA], 'MAP', (call) => {
        const given = mapTypeAt(call, 0);
        return {
          returns: mapType(given.key, bindLambda(call, 1, [given.key, given.value])),
          kernel: (map, compute) => new Map(Array.from(map, ([key, value]) => [key, compute(key, value)])),
        };
      }),
    ],
  }),
  scalar({
    name: 'map_zip_with',
    parameters: ['left', 'right', '(key, x, y) -> value'],
    summary: "A map of the lambda's value for each key of either map. A value that one map lacks is NULL.",
    examples: [["map_zip_with(map('a', 1), map('a', 2, 'b', 3), (k, x, y) -> x + y)", '{"a":3,"b":null}']],
    signatures: [
      generic([ANY_MAP, ANY_MAP, LAMBDA], 'MAP', (call) => {
        const [first, second] = [mapTypeAt(call, 0), mapTypeAt(call, 1)];
        const key = meetingType(call, first.key, second.key, 'wide');
        const identify = keyFor(key);
        return {
          returns: mapType(key, bindLambda(call, 2, [key, first.value, second.value])),
          casts: [mapType(key, first.value), mapType(key, second.value)],
          kernel: (left, right, compute) => zipMaps(left, right, compute, identify),
        };
      }),
    ],
  }),
];
