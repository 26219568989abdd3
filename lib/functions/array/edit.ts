import { rowError } from '../../errors/error.js';
import { arrayType, INT, type SqlType } from '../../types/types.js';
import type { List, Value } from '../../values/value.js';
import { type CallSite, generic, rememberLast, type ScalarDefinition, scalar } from '../definition.js';
import { indexOfZero } from '../map/access.js';
import { ANY, ANY_ARRAY, nullable } from '../parameters.js';
import { repeated } from './construct.js';
import { elementTypeAt, meetingType, STRICT_INT } from './typing.js';

type Insert = (array: List, element: Value) => List;

/** Inserts so that the new element ends up at `position`, padding with NULLs to reach it. */
function insertAt(position: number): Insert {
  if (position === 0) throw indexOfZero();
  const neighbours = Math.abs(position) - 1;
  return (array, element) => {
    const gap = neighbours - array.length;
    if (gap <= 0) return array.toSpliced(position > 0 ? neighbours : -gap, 0, element);
    const padding = repeated(null, gap, 'array_insert');
    return position > 0 ? [...array, ...padding, element] : [element, ...padding, ...array];
  };
}

/** The type in which the array's elements meet the last argument. */
function insertedType(call: CallSite): SqlType {
  return meetingType(call, elementTypeAt(call, 0), call.types[call.types.length - 1], 'tight');
}

function insertingAt(position: number): ScalarDefinition['signatures'] {
  return [
    generic([ANY_ARRAY, nullable(ANY)], 'ARRAY', (call) => {
      const element = insertedType(call);
      const returns = arrayType(element);
      return { returns, casts: [returns, element], kernel: insertAt(position) };
    }),
  ];
}

function slice(array: List, start: number, length: number): List {
  if (start === 0) {
    const hint = 'The first element is at 1, and the last at -1.';
    throw rowError('INVALID_PARAMETER_VALUE', 'slice cannot start at 0.', { hint });
  }
  if (length < 0)
    throw rowError('INVALID_PARAMETER_VALUE', `slice needs a length of 0 or more, but got ${length}.`);
  const from = start > 0 ? start - 1 : array.length + start;
  return from < 0 ? [] : array.slice(from, from + length);
}

export const editFunctions = [
  scalar({
    name: 'array_insert',
    parameters: ['array', 'position', 'element'],
    summary:
      'An array with an element put at a position from 1, or from the end if negative. NULLs fill any gap.',
    examples: [
      ["array_insert(array('a', 'c'), 2, 'b')", '["a","b","c"]'],
      ['array_insert(array(1), 3, 9)', '[1,null,9]'],
    ],
    signatures: [
      generic([ANY_ARRAY, STRICT_INT, nullable(ANY)], 'ARRAY', (call) => {
        const element = insertedType(call);
        const returns = arrayType(element);
        const inserter = rememberLast(insertAt);
        return {
          returns,
          casts: [returns, INT, element],
          kernel: (array, position, value) => inserter(position)(array, value),
        };
      }),
    ],
  }),
  scalar({
    name: 'array_append',
    parameters: ['array', 'element'],
    summary: 'An array with one more element at its end.',
    examples: [['array_append(array(1, 2), 3)', '[1,2,3]']],
    signatures: insertingAt(-1),
  }),
  scalar({
    name: 'array_prepend',
    parameters: ['array', 'element'],
    summary: 'An array with one more element at its start.',
    examples: [['array_prepend(array(1, 2), 0)', '[0,1,2]']],
    signatures: insertingAt(1),
  }),
  scalar({
    name: 'array_compact',
    parameters: ['array'],
    summary: 'An array without its NULLs.',
    examples: [['array_compact(array(1, NULL, 2))', '[1,2]']],
    signatures: [
      generic([ANY_ARRAY], 'ARRAY', (call) => ({
        returns: call.types[0],
        kernel: (array) => array.filter((element) => element !== null),
      })),
    ],
  }),
  scalar({
    name: 'slice',
    parameters: ['array', 'start', 'length'],
    summary: 'So many elements from a position that counts from 1, or from the end if negative.',
    examples: [['slice(array(1, 2, 3, 4), -3, 2)', '[2,3]']],
    signatures: [
      generic([ANY_ARRAY, INT, INT], 'ARRAY', (call) => ({ returns: call.types[0], kernel: slice })),
    ],
  }),
];
