import { checkValueSize } from '../../errors/limits.js';
import { BINARY, INT, STRING } from '../../types/types.js';
import { codePointCount, sliceCodePoints } from '../../values/text.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { exactly, optional } from '../parameters.js';

/** Text as a run of code points, or BINARY as a run of bytes, so that each function is written once. */
interface Run<Whole> {
  length(whole: Whole): number;
  slice(whole: Whole, start: number, end: number): Whole;
  join(parts: Whole[]): Whole;
  repeat(whole: Whole, times: number): Whole;
  readonly blank: Whole;
}

const TEXT: Run<string> = {
  length: codePointCount,
  slice: sliceCodePoints,
  join: (parts) => parts.join(''),
  repeat: (text, times) => text.repeat(times),
  blank: ' ',
};

const BYTES: Run<Uint8Array> = {
  length: (bytes) => bytes.length,
  slice: (bytes, start, end) => bytes.subarray(start, end),
  join: (parts) => Buffer.concat(parts),
  repeat: (bytes, times) => Buffer.alloc(bytes.length * times, bytes),
  blank: Uint8Array.of(0),
};

const MAX_INT = 2 ** 31 - 1;
const ONLY_BINARY = exactly(BINARY);

/** Positions count from 1, or from the end when negative. Position 0 is the first too. */
function substring<Whole>(run: Run<Whole>, whole: Whole, position: number, length = MAX_INT): Whole {
  const start = position < 0 ? run.length(whole) + position : Math.max(position - 1, 0);
  return run.slice(whole, Math.max(start, 0), Math.max(start + length, 0));
}

function overlay<Whole>(run: Run<Whole>, whole: Whole, inlay: Whole, position: number, length = -1): Whole {
  const resume = position + (length < 0 ? run.length(inlay) : length);
  return run.join([substring(run, whole, 1, position - 1), inlay, substring(run, whole, resume)]);
}

function padding(name: 'lpad' | 'rpad', example: string): Definition {
  function pad<Whole>(run: Run<Whole>, whole: Whole, length: number, filler = run.blank): Whole {
    const missing = length - run.length(whole);
    if (missing <= 0 || run.length(filler) === 0) return substring(run, whole, 1, length);
    checkValueSize(length, 'characters', name);
    const fill = run.slice(run.repeat(filler, Math.ceil(missing / run.length(filler))), 0, missing);
    return run.join(name === 'lpad' ? [fill, whole] : [whole, fill]);
  }
  return scalar({
    name,
    parameters: ['text', 'length', 'filler'],
    summary: `Fills the text to a length on the ${name === 'lpad' ? 'left' : 'right'}, by default with spaces. Longer text is cut.`,
    examples: [[`${name}('7', 3, '0')`, example]],
    signatures: [
      fixed([STRING, INT, optional(STRING)], STRING, (text, length, filler) =>
        pad(TEXT, text, length, filler),
      ),
      fixed([ONLY_BINARY, INT, optional(ONLY_BINARY)], BINARY, (...args) => pad(BYTES, ...args)),
    ],
  });
}

export const sliceFunctions: readonly Definition[] = [
  scalar({
    name: 'substring',
    aliases: ['substr'],
    parameters: ['text', 'position', 'length'],
    summary: 'The part that starts at a position, counted from 1, or from the end when negative.',
    examples: [
      ["substring('streams', 2, 3)", '"tre"'],
      ["substring('streams' FROM -2)", '"ms"'],
    ],
    signatures: [
      fixed([STRING, INT, optional(INT)], STRING, (text, position, length) =>
        substring(TEXT, text, position, length),
      ),
      fixed([ONLY_BINARY, INT, optional(INT)], BINARY, (...args) => substring(BYTES, ...args)),
    ],
  }),
  scalar({
    name: 'left',
    parameters: ['text', 'length'],
    summary: 'The first characters.',
    examples: [["left('streams', 3)", '"str"']],
    signatures: [
      fixed([STRING, INT], STRING, (text, length) => substring(TEXT, text, 1, length)),
      fixed([ONLY_BINARY, INT], BINARY, (bytes, length) => substring(BYTES, bytes, 1, length)),
    ],
  }),
  scalar({
    name: 'right',
    parameters: ['text', 'length'],
    summary: 'The last characters.',
    examples: [["right('streams', 3)", '"ams"']],
    signatures: [
      fixed([STRING, INT], STRING, (text, length) => (length > 0 ? substring(TEXT, text, -length) : '')),
    ],
  }),
  scalar({
    name: 'overlay',
    parameters: ['text', 'inlay', 'position', 'length'],
    summary: 'Puts the inlay in place of some characters: by default, as many as it has.',
    examples: [["overlay('2024-02-29' PLACING '**' FROM 6)", '"2024-**-29"']],
    signatures: [
      fixed([STRING, STRING, INT, optional(INT)], STRING, (...args) => overlay(TEXT, ...args)),
      fixed([ONLY_BINARY, ONLY_BINARY, INT, optional(INT)], BINARY, (...args) => overlay(BYTES, ...args)),
    ],
  }),
  padding('lpad', '"007"'),
  padding('rpad', '"700"'),
];
