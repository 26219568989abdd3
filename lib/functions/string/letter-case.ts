import { STRING } from '../../types/types.js';
import { type Definition, fixed, scalar } from '../definition.js';

/** How far a letter such as ǆ or ᾳ lies from its own title case, ǅ or ᾼ. */
const TITLE_CASE_DISTANCES = [0, -1, 1, 8, 9];
const GEORGIAN = /[\u10d0-\u10ff]/;

function titleCase(letter: string): string {
  if (letter < '\x80') return letter.toUpperCase();
  if (GEORGIAN.test(letter)) return letter; // Its capitals are for whole words only.
  const own = TITLE_CASE_DISTANCES.map((distance) =>
    String.fromCharCode(letter.charCodeAt(0) + distance),
  ).find((other) => /\p{Lt}/u.test(other) && other.toLowerCase() === letter.toLowerCase());
  // One letter may become several, as ß does, and only the first stays a capital.
  return own ?? letter.toUpperCase().replace(/(?<=\p{Lu}).+/u, (others) => others.toLowerCase());
}

function capitalize(word: string): string {
  const [first = ''] = word;
  return titleCase(first) + word.toLowerCase().slice(first.toLowerCase().length);
}

export const letterCaseFunctions: readonly Definition[] = [
  scalar({
    name: 'upper',
    aliases: ['ucase'],
    parameters: ['text'],
    summary: 'The text in upper case.',
    examples: [["upper('Straße')", '"STRASSE"']],
    signatures: [fixed([STRING], STRING, (text) => text.toUpperCase())],
  }),
  scalar({
    name: 'lower',
    aliases: ['lcase'],
    parameters: ['text'],
    summary: 'The text in lower case.',
    examples: [["lower('ÉCOLE')", '"école"']],
    signatures: [fixed([STRING], STRING, (text) => text.toLowerCase())],
  }),
  scalar({
    name: 'initcap',
    parameters: ['text'],
    summary: 'Each word with a capital first and the rest in lower case. Only a space ends a word.',
    examples: [["initcap('new YORK')", '"New York"']],
    signatures: [fixed([STRING], STRING, (text) => text.split(' ').map(capitalize).join(' '))],
  }),
];
