import { arrayType, BIGINT, BOOLEAN, type SqlType } from '../../types/types.js';
import type { List, Present } from '../../values/value.js';
import { type CallSite, generic, mismatch, scalar } from '../definition.js';
import { ANY, ANY_ARRAY } from '../parameters.js';
import { equalityFor } from '../predicate/equality.js';
import { elementTypeAt, meetingType, requireOrderable, type Widening } from './typing.js';

interface Search {
  /** The array's type, then that of the value sought. */
  readonly casts: readonly [SqlType, SqlType];
  equal(element: Present, sought: Present): boolean;
  indexOf(array: List, sought: Present): number;
}

function bindSearch(call: CallSite, widening: Widening): Search {
  const type = requireOrderable(call, meetingType(call, elementTypeAt(call, 0), call.types[1], widening));
  const equal = equalityFor(type, call.settings);
  return {
    casts: [arrayType(type), type],
    equal,
    indexOf: (array, sought) => array.findIndex((element) => element !== null && equal(element, sought)),
  };
}

export const searchFunctions = [
  scalar({
    name: 'array_contains',
    parameters: ['array', 'value'],
    summary: 'Whether an element equals the value. NULL if none does and one is NULL.',
    examples: [["array_contains(array('new', 'rush'), 'rush')", 'true']],
    signatures: [
      generic([ANY_ARRAY, ANY], BOOLEAN, (call) => {
        if (call.types[1].kind === 'void') throw mismatch(call, 'a value that has a type');
        const { casts, indexOf } = bindSearch(call, 'wide');
        return {
          returns: BOOLEAN,
          casts,
          kernel: (array, sought) => indexOf(array, sought) >= 0 || (array.includes(null) ? null : false),
        };
      }),
    ],
  }),
  scalar({
    name: 'array_position',
    parameters: ['array', 'value'],
    summary: 'The position, from 1, of the first element that equals the value, or 0 if none does.',
    examples: [['array_position(array(5, 7, 7), 7)', '2']],
    signatures: [
      generic([ANY_ARRAY, ANY], BIGINT, (call) => {
        const { casts, indexOf } = bindSearch(call, 'tight');
        return { returns: BIGINT, casts, kernel: (array, sought) => indexOf(array, sought) + 1 };
      }),
    ],
  }),
  scalar({
    name: 'array_remove',
    parameters: ['array', 'value'],
    summary: 'An array without the elements that equal the value.',
    examples: [['array_remove(array(5, 7, NULL, 7), 7)', '[5,null]']],
    signatures: [
      generic([ANY_ARRAY, ANY], 'ARRAY', (call) => {
        const { casts, equal } = bindSearch(call, 'tight');
        return {
          returns: casts[0],
          casts,
          kernel: (array, sought) => array.filter((element) => element === null || !equal(element, sought)),
        };
      }),
    ],
  }),
];
