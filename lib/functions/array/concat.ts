import { checkValueSize } from '../../errors/limits.js';
import { isNested, sameType } from '../../types/traits.js';
import { arrayType, BINARY, type SqlType, STRING, VARIANT } from '../../types/types.js';
import { castKernel } from '../../values/cast/index.js';
import type { List, Present, Value, Variant } from '../../values/value.js';
import { arrayIn, VARIANT_ARRAY } from '../../values/variant.js';
import { type CallSite, fixed, generic, mismatch, type ScalarBinding, scalar } from '../definition.js';
import { ANY, ANY_ARRAY, optional, rest } from '../parameters.js';
import { elementTypeAt, requireCommonType, STRICT_STRING } from './typing.js';

function totalLength(parts: readonly { readonly length: number }[]): number {
  let total = 0;
  for (const part of parts) total += part.length;
  return total;
}

function concatText(...parts: string[]): string {
  let text = '';
  for (const part of parts) text = concatTwo(text, part);
  return text;
}

function concatTwo(left: string, right: string): string {
  checkValueSize(left.length + right.length, 'characters', 'concat');
  return left + right;
}

function concatBytes(...parts: Uint8Array[]): Uint8Array {
  checkValueSize(totalLength(parts), 'characters', 'concat');
  return Buffer.concat(parts);
}

function concatArrays(arrays: readonly List[], maker: string): List {
  checkValueSize(totalLength(arrays), 'elements', maker);
  const elements: Value[] = [];
  for (const array of arrays) for (const element of array) elements.push(element);
  return elements;
}

/** Where every argument is a VARIANT, only the values say whether arrays or text are meant. */
function variantConcat({ settings }: CallSite): (...parts: Variant[]) => Value {
  const toText = castKernel(VARIANT, STRING, settings) as (value: Present) => string | null;
  return (...parts) => {
    if (parts.every(arrayIn)) return concatArrays(parts.map(arrayIn) as List[], 'concat');
    let text = '';
    for (const part of parts) {
      const piece = toText(part);
      if (piece === null) return null;
      text = concatTwo(text, piece);
    }
    return text;
  };
}

function bindConcat(call: CallSite): ScalarBinding<(...parts: never[]) => Value> {
  const { types } = call;
  const wanted = 'text, binary values or arrays of one type';
  if (types.some(isNested)) {
    const arrays = types.map((type) => (type.kind === 'variant' ? VARIANT_ARRAY : type));
    if (arrays.some((type) => type.kind !== 'array')) throw mismatch(call, wanted);
    const returns = requireCommonType(call, arrays, wanted);
    return { returns, casts: types.map(() => returns), kernel: (...parts) => concatArrays(parts, 'concat') };
  }
  const allAre = (type: SqlType): boolean =>
    types.length > 0 && types.every((given) => sameType(given, type));
  if (allAre(BINARY)) return { returns: BINARY, kernel: concatBytes };
  if (allAre(VARIANT)) return { returns: VARIANT, kernel: variantConcat(call) };
  return {
    returns: STRING,
    casts: types.map(() => STRING),
    kernel: types.length === 2 ? concatTwo : concatText,
  };
}

export const joiningFunctions = [
  scalar({
    name: 'concat',
    parameters: ['value'],
    summary: 'Text, binary values or arrays, joined end to end. Also written `a || b`.',
    examples: [
      ["concat('row', '-', 7)", '"row-7"'],
      ['array(1) || array(2, 3)', '[1,2,3]'],
    ],
    signatures: [
      generic(
        [rest(ANY)],
        'STRING, BINARY or ARRAY',
        (call) => bindConcat(call) as ScalarBinding<(...parts: Present[]) => Value>,
      ),
    ],
  }),
  scalar({
    name: 'flatten',
    parameters: ['arrays'],
    summary: 'The arrays inside an array, joined end to end. NULL if one of them is NULL.',
    examples: [['flatten(array(array(1, 2), array(3)))', '[1,2,3]']],
    signatures: [
      generic([ANY_ARRAY], 'ARRAY', (call) => {
        const element = elementTypeAt(call, 0);
        const returns = element.kind === 'variant' ? VARIANT_ARRAY : element;
        if (returns.kind !== 'array') throw mismatch(call, 'an array of arrays');
        return {
          returns,
          casts: [arrayType(returns)],
          kernel: (arrays) => (arrays.includes(null) ? null : concatArrays(arrays as List[], 'flatten')),
        };
      }),
    ],
  }),
  scalar({
    name: 'array_join',
    parameters: ['array', 'separator', 'nullText'],
    summary: "An array's elements as one text. A NULL is left out, unless there is text to stand for it.",
    examples: [
      ["array_join(array('a', NULL, 'c'), '|')", '"a|c"'],
      ["array_join(array('a', NULL, 'c'), '|', '?')", '"a|?|c"'],
    ],
    signatures: [
      fixed(
        [arrayType(STRING), STRICT_STRING, optional(STRICT_STRING)],
        STRING,
        (array, separator, nullText) => {
          const parts = array.map((part) => part ?? nullText).filter((part) => part !== undefined);
          const size = totalLength(parts) + (parts.length - 1) * separator.length;
          checkValueSize(size, 'characters', 'array_join');
          return parts.join(separator);
        },
      ),
    ],
  }),
];
