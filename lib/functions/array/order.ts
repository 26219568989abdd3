import { BIGINT, BOOLEAN, STRING } from '../../types/types.js';
import { type Comparator, nullsFirst } from '../../values/order.js';
import { warningComparator } from '../../values/traps/misordered.js';
import type { List, Value } from '../../values/value.js';
import {
  type CallSite,
  fixed,
  generic,
  requireConstant,
  type ScalarDefinition,
  scalar,
} from '../definition.js';
import { type RandomSource, randomSource, seedAt } from '../math/random-source.js';
import { ANY_ARRAY, optional } from '../parameters.js';
import { elementTypeAt, requireOrderable } from './typing.js';

export function elementOrder(call: CallSite): Comparator {
  return warningComparator(requireOrderable(call, elementTypeAt(call, 0)), call.settings);
}

function extreme(sign: 1 | -1): ScalarDefinition['signatures'] {
  return [
    generic([ANY_ARRAY], "the element's type", (call) => {
      const compare = elementOrder(call);
      const better = (best: Value, element: Value): Value =>
        best === null || (element !== null && sign * compare(element, best) > 0) ? element : best;
      return { returns: elementTypeAt(call, 0), kernel: (array) => array.reduce(better, null) };
    }),
  ];
}

function shuffled(array: List, random: RandomSource): List {
  const result = [...array];
  for (let last = result.length - 1; last > 0; last--) {
    const other = random.nextInt(last + 1);
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

export const orderFunctions = [
  scalar({
    name: 'array_max',
    parameters: ['array'],
    summary: 'The greatest element that is not NULL.',
    examples: [['array_max(array(3, NULL, 8))', '8']],
    signatures: extreme(1),
  }),
  scalar({
    name: 'array_min',
    parameters: ['array'],
    summary: 'The least element that is not NULL.',
    examples: [['array_min(array(3, NULL, 8))', '3']],
    signatures: extreme(-1),
  }),
  scalar({
    name: 'sort_array',
    parameters: ['array', 'ascending'],
    summary: 'An array in ascending order with NULLs first, or the reverse of that.',
    examples: [
      ['sort_array(array(2, NULL, 1))', '[null,1,2]'],
      ['sort_array(array(2, NULL, 1), false)', '[2,1,null]'],
    ],
    signatures: [
      generic([ANY_ARRAY, optional(BOOLEAN)], 'ARRAY', (call) => {
        const ascending = nullsFirst(elementOrder(call));
        const descends = call.types.length > 1 && requireConstant(call, 1) === false;
        const compare: Comparator<Value> = descends ? (left, right) => ascending(right, left) : ascending;
        return { returns: call.types[0], kernel: (array) => array.toSorted(compare) };
      }),
    ],
  }),
  scalar({
    name: 'reverse',
    parameters: ['value'],
    summary: 'Text or an array, back to front.',
    examples: [
      ["reverse('stream')", '"maerts"'],
      ['reverse(array(1, 2, 3))', '[3,2,1]'],
    ],
    signatures: [
      fixed([STRING], STRING, (text) => [...text].reverse().join('')),
      generic([ANY_ARRAY], 'ARRAY', (call) => ({
        returns: call.types[0],
        kernel: (array) => array.toReversed(),
      })),
    ],
  }),
  scalar({
    name: 'shuffle',
    parameters: ['array', 'seed'],
    summary: 'An array in random order. A seed makes the order the same in every run.',
    examples: [['sort_array(shuffle(array(1, 2, 3)))', '[1,2,3]']],
    volatile: true,
    signatures: [
      generic([ANY_ARRAY, optional(BIGINT)], 'ARRAY', (call) => {
        const seed = seedAt(call, 1);
        const start = (): ((array: List) => List) => {
          const random = randomSource(seed);
          return (array) => shuffled(array, random);
        };
        return { returns: call.types[0], passed: 1, start };
      }),
    ],
  }),
];
