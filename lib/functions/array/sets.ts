import { isFloating } from '../../types/traits.js';
import { arrayType, BOOLEAN, type SqlType } from '../../types/types.js';
import { type Key, keyFor } from '../../values/key.js';
import type { List, Value } from '../../values/value.js';
import { generic, type ScalarDefinition, scalar } from '../definition.js';
import { ANY_ARRAY } from '../parameters.js';
import { elementTypeAt, meetingType, requireOrderable } from './typing.js';

type Identify = (element: Value) => Key;

/** Unlike GROUP BY, Spark's set functions keep the two zeros apart. */
function identifyFor(type: SqlType): Identify {
  return isFloating(type) ? (element) => (Object.is(element, -0) ? '-0' : (element as Key)) : keyFor(type);
}

/** The first of each value that is not yet in `seen`. */
function unseen(array: List, identify: Identify, seen = new Set<Key>()): List {
  return array.filter((element) => seen.size < seen.add(identify(element)).size);
}

function intersect(left: List, right: List, identify: Identify): List {
  const wanted = new Set(right.map(identify));
  return left.filter((element) => wanted.delete(identify(element)));
}

function overlap(left: List, right: List, identify: Identify): boolean | null {
  if (left.length === 0 || right.length === 0) return false;
  if (intersect(left, right, identify).some((element) => element !== null)) return true;
  return left.includes(null) || right.includes(null) ? null : false;
}

function overTwoArrays(
  combine: (left: List, right: List, identify: Identify) => Value,
  returns?: SqlType,
): ScalarDefinition['signatures'] {
  return [
    generic([ANY_ARRAY, ANY_ARRAY], returns ?? 'ARRAY', (call) => {
      const element = meetingType(call, elementTypeAt(call, 0), elementTypeAt(call, 1), 'tight');
      const identify = identifyFor(requireOrderable(call, element));
      const array = arrayType(element);
      return {
        returns: returns ?? array,
        casts: [array, array],
        kernel: (left, right) => combine(left, right, identify),
      };
    }),
  ];
}

export const setFunctions = [
  scalar({
    name: 'array_distinct',
    parameters: ['array'],
    summary: 'An array with only the first of each value.',
    examples: [['array_distinct(array(3, 1, 3))', '[3,1]']],
    signatures: [
      generic([ANY_ARRAY], 'ARRAY', (call) => {
        const identify = identifyFor(requireOrderable(call, elementTypeAt(call, 0)));
        return { returns: call.types[0], kernel: (array) => unseen(array, identify) };
      }),
    ],
  }),
  scalar({
    name: 'array_union',
    parameters: ['left', 'right'],
    summary: 'The values in either array, each once.',
    examples: [['array_union(array(1, 2), array(2, 3))', '[1,2,3]']],
    signatures: overTwoArrays((left, right, identify) => unseen([...left, ...right], identify)),
  }),
  scalar({
    name: 'array_intersect',
    parameters: ['left', 'right'],
    summary: 'The values in both arrays, each once.',
    examples: [['array_intersect(array(1, 2), array(2, 3))', '[2]']],
    signatures: overTwoArrays(intersect),
  }),
  scalar({
    name: 'array_except',
    parameters: ['left', 'right'],
    summary: 'The values in the first array but not the second, each once.',
    examples: [['array_except(array(1, 2), array(2, 3))', '[1]']],
    signatures: overTwoArrays((left, right, identify) =>
      unseen(left, identify, new Set(right.map(identify))),
    ),
  }),
  scalar({
    name: 'arrays_overlap',
    parameters: ['left', 'right'],
    summary:
      'Whether two arrays share a value. NULL if they share none, neither is empty, and one holds a NULL.',
    examples: [['arrays_overlap(array(1, 2), array(2, 3))', 'true']],
    signatures: overTwoArrays(overlap, BOOLEAN),
  }),
];
