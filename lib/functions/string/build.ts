import { queryError, rowError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { castsImplicitly } from '../../types/coercion.js';
import { arrayType, BIGINT, BINARY, INT, type SqlType, STRING, VARIANT } from '../../types/types.js';
import { type CastKernel, castKernel } from '../../values/cast/index.js';
import type { Value, Variant } from '../../values/value.js';
import { arrayIn } from '../../values/variant.js';
import {
  type CallSite,
  type Definition,
  fixed,
  generic,
  mismatch,
  requireConstant,
  scalar,
} from '../definition.js';
import { randomSource, seedAt } from '../math/random-source.js';
import { ANY, exactly, nullable, optional, rest } from '../parameters.js';

const RANDOM_ALPHABET = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

function repeat(text: string, times: number, maker: string): string {
  checkValueSize(text.length * times, 'characters', maker);
  return text.repeat(Math.max(times, 0));
}

function choose<Choice>(position: number, ...choices: Choice[]): Choice {
  if (position >= 1 && position <= choices.length) return choices[position - 1];
  throw rowError(
    'INVALID_ARRAY_INDEX',
    `elt has no choice ${position}: they run from 1 to ${choices.length}.`,
  );
}

/** What an argument of concat_ws is cast to. A VARIANT stays, since it may or may not hold an array. */
function joinedAs(type: SqlType, call: CallSite): SqlType {
  if (type.kind === 'variant') return type;
  const target = type.kind === 'array' ? arrayType(STRING) : STRING;
  if (!castsImplicitly(type, target)) throw mismatch(call, 'texts, or arrays of texts');
  return target;
}

function joiner(call: CallSite): (separator: string, ...values: Value[]) => string {
  const variantText = castKernel(VARIANT, STRING, call.settings) as CastKernel;
  return (separator, ...values) => {
    const texts: string[] = [];
    let size = 0;
    const add = (value: Value): void => {
      const text = typeof value === 'string' || value === null ? value : variantText(value);
      if (typeof text !== 'string') return;
      texts.push(text);
      size += text.length + separator.length;
    };
    for (const value of values) {
      const elements = value === null || typeof value === 'string' ? undefined : arrayIn(value as Variant);
      if (elements) elements.forEach(add);
      else add(value);
    }
    checkValueSize(size - separator.length, 'characters', 'concat_ws');
    return texts.join(separator);
  };
}

function randomTexts(call: CallSite): () => () => string {
  const length = Number(requireConstant(call, 0));
  if (length < 0)
    throw queryError('INVALID_PARAMETER_VALUE', `randstr needs a length of 0 or more, not ${length}.`);
  const seed = seedAt(call, 1);
  return () => {
    const source = randomSource(seed);
    return () => {
      checkValueSize(length, 'characters', 'randstr');
      const codes = Buffer.alloc(length).map(() =>
        RANDOM_ALPHABET.charCodeAt(Math.abs(source.nextInt()) % RANDOM_ALPHABET.length),
      );
      return codes.toString();
    };
  };
}

export const buildFunctions: readonly Definition[] = [
  scalar({
    name: 'concat_ws',
    parameters: ['separator', 'text'],
    summary: 'Joins texts, and the elements of arrays, with a separator. NULLs are left out.',
    examples: [["concat_ws('-', 'a', NULL, array('b', 'c'))", '"a-b-c"']],
    signatures: [
      generic([STRING, rest(nullable(ANY))], STRING, (call) => ({
        returns: STRING,
        casts: call.types.map((type) => joinedAs(type, call)),
        kernel: joiner(call),
      })),
    ],
  }),
  scalar({
    name: 'elt',
    parameters: ['position', 'choice', 'choice'],
    summary: 'The choice at a position, counted from 1.',
    examples: [["elt(2, 'low', 'high')", '"high"']],
    signatures: [
      fixed([INT, nullable(STRING), rest(nullable(STRING))], STRING, choose),
      fixed([INT, nullable(exactly(BINARY)), rest(nullable(exactly(BINARY)))], BINARY, choose),
    ],
  }),
  scalar({
    name: 'repeat',
    parameters: ['text', 'times'],
    summary: 'The text, that many times over.',
    examples: [["repeat('ab', 3)", '"ababab"']],
    signatures: [fixed([STRING, INT], STRING, (text, times) => repeat(text, times, 'repeat'))],
  }),
  scalar({
    name: 'space',
    parameters: ['count'],
    summary: 'That many spaces.',
    examples: [['space(2)', '"  "']],
    signatures: [fixed([INT], STRING, (count) => repeat(' ', count, 'space'))],
  }),
  scalar({
    name: 'randstr',
    parameters: ['length', 'seed'],
    summary: 'Random letters and digits. A seed gives the same ones in every run.',
    examples: [['randstr(5, 1)', '"fYxVf"']],
    volatile: true,
    signatures: [
      generic([nullable(INT), optional(nullable(BIGINT))], STRING, (call) => ({
        returns: STRING,
        passed: 0,
        start: randomTexts(call),
      })),
    ],
  }),
];
