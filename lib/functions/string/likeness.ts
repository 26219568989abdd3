import { checkTime } from '../../errors/time-limit.js';
import { lazyPackage } from '../../platform/packages.js';
import { BOOLEAN, INT, STRING } from '../../types/types.js';
import { hasSurrogates } from '../../values/text.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { optional } from '../parameters.js';

const fastestLevenshtein = lazyPackage<typeof import('fastest-levenshtein')>('fastest-levenshtein');

/** The sounds of A to Z. A vowel, 0, parts two equal sounds; H and W, 7, do not. */
const SOUNDS = '01230127022455012623017202';
const DIGIT = /\p{Nd}/u;

function editDistance(left: string, right: string): number {
  // The library works on 32 units at a time.
  checkTime((left.length * right.length) / 32);
  const { distance } = fastestLevenshtein();
  if (!hasSurrogates(left) && !hasSurrogates(right)) return distance(left, right);
  // The library counts UTF-16 units, so each distinct character is renamed to one unit.
  const units = new Map(
    [...new Set(left + right)].map((character, index) => [character, String.fromCharCode(index)]),
  );
  const renamed = (text: string): string => Array.from(text, (character) => units.get(character)).join('');
  return distance(renamed(left), renamed(right));
}

function soundex(text: string): string {
  if (!/^[a-z]/i.test(text)) return text;
  const soundOf = (unit: string): string =>
    /[a-z]/i.test(unit) ? SOUNDS[(unit.charCodeAt(0) & 0x1f) - 1] : '0';
  let code = text[0].toUpperCase();
  let previous = soundOf(text[0]);
  for (let offset = 1; offset < text.length && code.length < 4; offset++) {
    const sound = soundOf(text[offset]);
    if (sound === '7') continue;
    if (sound !== '0' && sound !== previous) code += sound;
    previous = sound;
  }
  return code.padEnd(4, '0');
}

/** Unicode puts each script's digits in a row, from zero. */
function digitValue(digit: string): number {
  let value = 0;
  while (DIGIT.test(String.fromCharCode(digit.charCodeAt(0) - value - 1))) value++;
  return value % 10;
}

function passesLuhn(text: string): boolean {
  let sum = 0;
  for (let place = 0; place < text.length; place++) {
    const digit = text[text.length - 1 - place];
    if (!DIGIT.test(digit)) return false;
    const weighted = digitValue(digit) * (1 + (place % 2));
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return text !== '' && sum % 10 === 0;
}

export const likenessFunctions: readonly Definition[] = [
  scalar({
    name: 'levenshtein',
    parameters: ['text', 'other', 'limit'],
    summary:
      'How many characters must be added, removed or changed to turn one text into the other; -1 above the limit.',
    examples: [["levenshtein('flaw', 'lawn')", '2']],
    signatures: [
      fixed([STRING, STRING, optional(INT)], INT, (left, right, limit = Number.POSITIVE_INFINITY) => {
        const distance = editDistance(left, right);
        return distance > limit ? -1 : distance;
      }),
    ],
  }),
  scalar({
    name: 'soundex',
    parameters: ['text'],
    summary:
      'A code that English names share when they sound alike. Text that starts with no ASCII letter is unchanged.',
    examples: [["soundex('Rupert')", '"R163"']],
    signatures: [fixed([STRING], STRING, soundex)],
  }),
  scalar({
    name: 'luhn_check',
    parameters: ['digits'],
    summary:
      'Whether the text is digits alone and ends in the right Luhn check digit, as a card number does.',
    examples: [["luhn_check('4242424242424242')", 'true']],
    signatures: [fixed([STRING], BOOLEAN, passesLuhn)],
  }),
];
