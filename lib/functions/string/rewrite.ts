import { checkValueSize } from '../../errors/limits.js';
import { STRING } from '../../types/types.js';
import {
  type CallSite,
  type Definition,
  fixed,
  generic,
  mismatch,
  prepared,
  rememberLast,
  requireConstant,
  scalar,
} from '../definition.js';
import { exactly, nullable, optional } from '../parameters.js';

/** For upper case letters, lower case letters, digits and the rest. NULL keeps a character. */
const DEFAULT_MASKS = ['X', 'x', 'n', null];
const MASKED_KINDS = [/\p{Lu}/u, /\p{Ll}/u, /\p{Nd}/u, /./s];
const MASK = optional(nullable(exactly(STRING)));

function replace(text: string, search: string, replacement = ''): string {
  if (search === '' || !text.includes(search)) return text;
  const parts = text.split(search);
  checkValueSize(
    text.length + (parts.length - 1) * (replacement.length - search.length),
    'characters',
    'replace',
  );
  return parts.join(replacement);
}

function translator(from: string, to: string): (text: string) => string {
  const targets = [...to];
  const table = new Map<string, string>();
  for (const [index, character] of [...from].entries()) {
    // Spark marks a deletion with NUL, so a NUL that is given deletes too.
    if (!table.has(character)) table.set(character, (targets[index] ?? '').replace('\0', ''));
  }
  return (text) => {
    let result = '';
    for (const character of text) result += table.get(character) ?? character;
    return result;
  };
}

/** Goes by UTF-16 unit, as Spark does. */
function masker(call: CallSite): (text: string) => string {
  const masks = DEFAULT_MASKS.map((fallback, index) => {
    const mask =
      index + 1 < call.types.length ? (requireConstant(call, index + 1) as string | null) : fallback;
    if (mask !== null && mask.length !== 1) throw mismatch(call, 'masks of one character each');
    return mask;
  });
  return (text) =>
    text.replace(/./gs, (unit) => masks[MASKED_KINDS.findIndex((kind) => kind.test(unit))] ?? unit);
}

export const rewriteFunctions: readonly Definition[] = [
  scalar({
    name: 'replace',
    parameters: ['text', 'search', 'replacement'],
    summary: 'Replaces every occurrence of a text, or removes it where no replacement is given.',
    examples: [["replace('1,234,567', ',', '')", '"1234567"']],
    signatures: [fixed([STRING, STRING, optional(STRING)], STRING, replace)],
  }),
  scalar({
    name: 'translate',
    parameters: ['text', 'from', 'to'],
    summary:
      'Swaps each character of one list for that at the same place in the other, or drops it if there is none.',
    examples: [["translate('1.234,5', ',.', '.')", '"1234.5"']],
    signatures: [
      prepared([STRING, STRING, STRING], STRING, () => {
        const translatorFor = rememberLast((from: string) =>
          rememberLast((to: string) => translator(from, to)),
        );
        return (text, from, to) => translatorFor(from)(to)(text);
      }),
    ],
  }),
  scalar({
    name: 'mask',
    parameters: ['text', 'upper', 'lower', 'digit', 'other'],
    summary:
      'Hides capitals behind X, small letters behind x and digits behind n, or behind given characters. NULL keeps a kind.',
    examples: [["mask('Ab-12')", '"Xx-nn"']],
    signatures: [
      generic([exactly(STRING), MASK, MASK, MASK, MASK], STRING, (call) => ({
        returns: STRING,
        passed: 1,
        kernel: masker(call),
      })),
    ],
  }),
  scalar({
    name: 'quote',
    parameters: ['text'],
    summary: 'The text in single quotes, with a backslash before each one inside it.',
    examples: [["quote('a b')", `"'a b'"`]],
    signatures: [fixed([STRING], STRING, (text) => `'${replace(text, "'", "\\'")}'`)],
  }),
];
