import { STRING } from '../../types/types.js';
import { nextOffset, previousOffset } from '../../values/text.js';
import { type Definition, type Described, fixed, scalar } from '../definition.js';

type Side = 'start' | 'end' | 'both';

function trim(text: string, characters: string, side: Side): string {
  let start = 0;
  let end = text.length;
  while (side !== 'end' && start < end) {
    const next = nextOffset(text, start);
    if (!characters.includes(text.slice(start, next))) break;
    start = next;
  }
  while (side !== 'start' && start < end) {
    const previous = previousOffset(text, end);
    if (!characters.includes(text.slice(previous, end))) break;
    end = previous;
  }
  return text.slice(start, end);
}

function trimming(side: Side, described: Omit<Described, 'summary'>): Definition {
  const textIsFirst = described.parameters[0] === 'text';
  const place = side === 'both' ? 'both ends' : `the ${side}`;
  return scalar({
    ...described,
    summary: `Removes spaces, or any of the given characters, from ${place} of the text.`,
    signatures: [
      fixed([STRING], STRING, (text) => trim(text, ' ', side)),
      fixed([STRING, STRING], STRING, (first, second) =>
        textIsFirst ? trim(first, second, side) : trim(second, first, side),
      ),
    ],
  });
}

export const trimFunctions: readonly Definition[] = [
  trimming('both', {
    name: 'trim',
    parameters: ['characters', 'text'],
    examples: [
      ["trim('  a b ')", '"a b"'],
      ["trim(LEADING '0' FROM '0070')", '"70"'],
    ],
  }),
  trimming('start', {
    name: 'ltrim',
    parameters: ['characters', 'text'],
    examples: [["ltrim(' a ')", '"a "']],
  }),
  trimming('end', {
    name: 'rtrim',
    parameters: ['characters', 'text'],
    examples: [["rtrim(' a ')", '" a"']],
  }),
  trimming('both', {
    name: 'btrim',
    parameters: ['text', 'characters'],
    examples: [["btrim('[a]', '[]')", '"a"']],
  }),
];
