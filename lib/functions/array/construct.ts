import { checkValueSize } from '../../errors/limits.js';
import { arrayType, INT, structType } from '../../types/types.js';
import type { List, Value } from '../../values/value.js';
import { generic, scalar } from '../definition.js';
import { ANY, ANY_ARRAY, nullable, rest } from '../parameters.js';
import { elementTypeAt, requireCommonType, STRICT_INT } from './typing.js';

export function repeated(value: Value, count: number, maker: string): Value[] {
  checkValueSize(count, 'elements', maker);
  return new Array<Value>(Math.max(count, 0)).fill(value);
}

/** For each position, the arrays' elements there. A shorter array is padded with NULL. */
export function zipped(arrays: readonly List[]): List[] {
  const length = arrays.reduce((longest, array) => Math.max(longest, array.length), 0);
  return Array.from({ length }, (_, index) => arrays.map((array) => array[index] ?? null));
}

export const constructors = [
  scalar({
    name: 'array',
    parameters: ['element'],
    summary: 'An array of the values, in their common type.',
    examples: [['array(1, NULL, 3)', '[1,null,3]']],
    signatures: [
      generic([rest(nullable(ANY))], 'ARRAY', (call) => {
        const element = requireCommonType(call, call.types, 'elements of one type');
        return {
          returns: arrayType(element),
          casts: call.types.map(() => element),
          kernel: (...values) => values,
        };
      }),
    ],
  }),
  scalar({
    name: 'array_repeat',
    parameters: ['element', 'count'],
    summary: 'An array that holds a value so many times.',
    examples: [["array_repeat('x', 3)", '["x","x","x"]']],
    signatures: [
      generic([nullable(ANY), STRICT_INT], 'ARRAY', (call) => ({
        returns: arrayType(call.types[0]),
        casts: [undefined, INT],
        kernel: (value, count) => repeated(value, count, call.name),
      })),
    ],
  }),
  scalar({
    name: 'arrays_zip',
    parameters: ['array'],
    summary:
      "For each position, a struct of the arrays' elements there. Shorter arrays are padded with NULL.",
    examples: [["arrays_zip(array(1, 2), array('a'))", '[{"0":1,"1":"a"},{"0":2,"1":null}]']],
    signatures: [
      generic([rest(ANY_ARRAY)], 'ARRAY<STRUCT>', (call) => {
        const fields = call.types.map((_, index) => ({
          name: call.label(index) ?? String(index),
          type: elementTypeAt(call, index),
        }));
        return { returns: arrayType(structType(fields)), kernel: (...arrays) => zipped(arrays) };
      }),
    ],
  }),
];
