import { rowError } from '../../errors/error.js';
import type { Callback } from '../../tree/kernels.js';
import { isUntyped } from '../../types/traits.js';
import { arrayType, BOOLEAN, DOUBLE, INT } from '../../types/types.js';
import type { List, Value } from '../../values/value.js';
import { zipped } from '../array/construct.js';
import { elementOrder } from '../array/order.js';
import { elementTypeAt } from '../array/typing.js';
import { generic, type ScalarDefinition, scalar } from '../definition.js';
import { ANY_ARRAY, LAMBDA } from '../parameters.js';
import { bindLambda, bindPredicate, wrongBody } from './binding.js';

/** `exists` is an OR over the elements and `forall` an AND: one `decisive` answer settles it. */
function quantifier(decisive: boolean): ScalarDefinition['signatures'] {
  const kernel = (array: List, test: Callback): boolean | null => {
    let unknown = false;
    for (const element of array) {
      const answer = test(element);
      if (answer === decisive) return decisive;
      unknown ||= answer === null;
    }
    return unknown ? null : !decisive;
  };
  return [
    generic([ANY_ARRAY, LAMBDA], BOOLEAN, (call) => ({
      returns: BOOLEAN,
      casts: bindPredicate(call, [elementTypeAt(call, 0)]),
      kernel,
    })),
  ];
}

function sortedBy(array: List, compare: Callback): List {
  return array.toSorted((left, right) => {
    const order = compare(left, right);
    if (order !== null) return order as number;
    throw rowError('COMPARATOR_RETURNS_NULL', 'The lambda of array_sort gave NULL for two elements.', {
      hint: 'Make it give a number for NULLs too, as with coalesce.',
    });
  });
}

export const arrayLambdas = [
  scalar({
    name: 'transform',
    parameters: ['array', '(element, index) -> value'],
    summary: "The lambda's value for each element. Its second parameter, if any, is the index from 0.",
    examples: [
      ['transform(array(1, 2), x -> x * 10)', '[10,20]'],
      ['transform(array(5, 5), (x, i) -> x + i)', '[5,6]'],
    ],
    signatures: [
      generic([ANY_ARRAY, LAMBDA], 'ARRAY', (call) => ({
        returns: arrayType(bindLambda(call, 1, [elementTypeAt(call, 0), INT], 1)),
        kernel: (array, compute) => array.map((element, index) => compute(element, index)),
      })),
    ],
  }),
  scalar({
    name: 'filter',
    parameters: ['array', '(element, index) -> condition'],
    summary: 'The elements for which the lambda is true. Its second parameter, if any, is the index from 0.',
    examples: [['filter(array(1, 2, 3), x -> x > 1)', '[2,3]']],
    signatures: [
      generic([ANY_ARRAY, LAMBDA], 'ARRAY', (call) => ({
        returns: call.types[0],
        casts: bindPredicate(call, [elementTypeAt(call, 0), INT], 1),
        kernel: (array, test) => array.filter((element, index) => test(element, index)),
      })),
    ],
  }),
  scalar({
    name: 'exists',
    parameters: ['array', 'element -> condition'],
    summary: 'Whether the lambda is true for some element.',
    examples: [['exists(array(1, 2), x -> x > 1)', 'true']],
    signatures: quantifier(true),
  }),
  scalar({
    name: 'forall',
    parameters: ['array', 'element -> condition'],
    summary: 'Whether the lambda is true for every element.',
    examples: [['forall(array(1, 2), x -> x > 1)', 'false']],
    signatures: quantifier(false),
  }),
  scalar({
    name: 'zip_with',
    parameters: ['left', 'right', '(x, y) -> value'],
    summary:
      "The lambda's value for the two elements at each position. The shorter array is padded with NULL.",
    examples: [['zip_with(array(1, 2), array(10, 20), (x, y) -> x + y)', '[11,22]']],
    signatures: [
      generic([ANY_ARRAY, ANY_ARRAY, LAMBDA], 'ARRAY', (call) => ({
        returns: arrayType(bindLambda(call, 2, [elementTypeAt(call, 0), elementTypeAt(call, 1)])),
        kernel: (left, right, compute) => zipped([left, right]).map(([x, y]) => compute(x, y)),
      })),
    ],
  }),
  scalar({
    name: 'array_sort',
    parameters: ['array', '(x, y) -> order'],
    summary:
      'An array in ascending order with NULLs last, or by a lambda that is negative where `x` comes first.',
    examples: [
      ['array_sort(array(2, NULL, 1))', '[1,2,null]'],
      ['array_sort(array(2, 3, 1), (x, y) -> y - x)', '[3,2,1]'],
    ],
    signatures: [
      generic([ANY_ARRAY], 'ARRAY', (call) => {
        const compare = elementOrder(call);
        const nullsLast = (left: Value, right: Value): number =>
          left === null || right === null
            ? Number(left === null) - Number(right === null)
            : compare(left, right);
        return { returns: call.types[0], kernel: (array) => array.toSorted(nullsLast) };
      }),
      generic([ANY_ARRAY, LAMBDA], 'ARRAY', (call) => {
        const element = elementTypeAt(call, 0);
        const body = bindLambda(call, 1, [element, element]);
        if (body.kind !== 'int' && !isUntyped(body)) throw wrongBody(call, INT, body);
        // As an INT, a difference of 0.5 between two untyped numbers would pass for a tie.
        return {
          returns: call.types[0],
          casts: [undefined, isUntyped(body) ? DOUBLE : INT],
          kernel: sortedBy,
        };
      }),
    ],
  }),
];
