import { rowError } from '../../errors/error.js';
import { BINARY, BOOLEAN, INT, STRING } from '../../types/types.js';
import { asBuffer, codePointCount, offsetAfter } from '../../values/text.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { exactly, nullable } from '../parameters.js';

function textTest(
  name: string,
  verb: string,
  part: string,
  test: (text: string, part: string) => boolean,
): Definition {
  const asText = (bytes: Uint8Array): string => asBuffer(bytes).toString('latin1');
  return scalar({
    name,
    parameters: ['text', 'part'],
    summary: `Whether the text ${verb} the part.`,
    examples: [[`${name}('streams', '${part}')`, 'true']],
    signatures: [
      fixed([STRING, STRING], BOOLEAN, test),
      fixed([exactly(BINARY), exactly(BINARY)], BOOLEAN, (bytes, wanted) =>
        test(asText(bytes), asText(wanted)),
      ),
    ],
  });
}

function locate(part: string, text: string, from = 1): number {
  if (from < 1) return 0;
  if (part === '') return 1;
  const offset = text.indexOf(part, offsetAfter(text, from - 1));
  return offset < 0 ? 0 : codePointCount(text, offset) + 1;
}

/** As in Spark, the delimiters that are counted may overlap. */
function substringIndex(text: string, delimiter: string, count: number): string {
  if (delimiter === '' || count === 0) return '';
  let offset = count > 0 ? -1 : text.length;
  for (let seen = 0; seen < Math.abs(count); seen++) {
    if (count > 0) offset = text.indexOf(delimiter, offset + 1);
    else offset = offset === 0 ? -1 : text.lastIndexOf(delimiter, offset - 1);
    if (offset < 0) return text;
  }
  return count > 0 ? text.slice(0, offset) : text.slice(offset + delimiter.length);
}

function splitPart(text: string, delimiter: string, position: number): string {
  if (position === 0) {
    throw rowError('INVALID_INDEX_OF_ZERO', 'split_part has no part 0.', {
      hint: 'The first is 1, and the last -1.',
    });
  }
  const parts = delimiter === '' ? [text] : text.split(delimiter);
  return parts.at(position > 0 ? position - 1 : position) ?? '';
}

export const searchFunctions: readonly Definition[] = [
  textTest('contains', 'holds', 'rea', (text, part) => text.includes(part)),
  textTest('startswith', 'starts with', 'str', (text, part) => text.startsWith(part)),
  textTest('endswith', 'ends with', 'ams', (text, part) => text.endsWith(part)),
  scalar({
    name: 'instr',
    parameters: ['text', 'part'],
    summary: 'Where the part first occurs, counted from 1, or 0 if it does not.',
    examples: [["instr('banana', 'na')", '3']],
    signatures: [fixed([STRING, STRING], INT, (text, part) => locate(part, text))],
  }),
  scalar({
    name: 'locate',
    aliases: ['position'],
    parameters: ['part', 'text', 'from'],
    summary: 'Where the part first occurs at or after a position, counted from 1, or 0 if it does not.',
    examples: [
      ["locate('na', 'banana', 4)", '5'],
      ["position('na' IN 'banana')", '3'],
    ],
    signatures: [
      fixed([STRING, STRING], INT, locate),
      // A NULL position gives 0 even where the texts are NULL.
      fixed([nullable(STRING), nullable(STRING), nullable(INT)], INT, (part, text, from) => {
        if (from === null) return 0;
        return part === null || text === null ? null : locate(part, text, from);
      }),
    ],
  }),
  scalar({
    name: 'find_in_set',
    parameters: ['item', 'list'],
    summary: 'The place of the item in a list with commas, counted from 1, or 0 if it is not there.',
    examples: [["find_in_set('b', 'a,b,c')", '2']],
    signatures: [fixed([STRING, STRING], INT, (item, list) => list.split(',').indexOf(item) + 1)],
  }),
  scalar({
    name: 'substring_index',
    parameters: ['text', 'delimiter', 'count'],
    summary: 'What lies before that many delimiters, or, for a negative count, after that many from the end.',
    examples: [["substring_index('a.b.c', '.', -2)", '"b.c"']],
    signatures: [fixed([STRING, STRING, INT], STRING, substringIndex)],
  }),
  scalar({
    name: 'split_part',
    parameters: ['text', 'delimiter', 'position'],
    summary:
      'One part between delimiters, counted from 1, or from the end when negative. Past the last it is empty.',
    examples: [["split_part('a.b.c', '.', 2)", '"b"']],
    signatures: [fixed([STRING, STRING, INT], STRING, splitPart)],
  }),
];
