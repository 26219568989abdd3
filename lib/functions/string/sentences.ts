/** Sentences and words as Java's BreakIterator finds them. `Intl.Segmenter` has other rules, as for hyphens. */
import { arrayType, STRING } from '../../types/types.js';
import { fixed, rememberLast, scalar } from '../definition.js';
import { nullable, optional } from '../parameters.js';

const OPENER = String.raw`\p{Ps}\p{Pi}"'`;
const CLOSER = String.raw`\p{Pe}\p{Pf}"'`;
const SPACE = String.raw`\t\r\f\n\u2028\p{Zs}`;
const [STOP, PERIOD] = ['!?。！？', '.．'];
/** What may stand before a sentence's first letter: all but cased letters, digits and the other classes. */
const LEAD = String.raw`[^\p{Lu}\p{Ll}\p{N}\p{Pe}\p{Pf}${SPACE}${STOP}${PERIOD},\u2029]`;

/** A period may end an abbreviation, so what follows it must look like the start of a sentence. */
const SENTENCE_END = [
  String.raw`[${STOP}][${STOP}${PERIOD}${CLOSER}]*[${SPACE}]*\u2029?`,
  String.raw`(?<![${PERIOD}])[${PERIOD}][${PERIOD}${CLOSER}]*(?:[${SPACE}]+(?=[^\P{L}\p{Ll}])|[${SPACE}]*(?=(?:[${OPENER}]|${LEAD})+\p{L}))`,
  String.raw`\u2029|[।॥][${SPACE}]*`,
].join('|');

const RUNS = [
  String.raw`\u3005\u4e00-\u9fa5\uf900-\ufa2d`,
  String.raw`\u30a1-\u30fe`,
  String.raw`\u3041-\u309e\u30fc`,
];
const LETTERS = String.raw`(?:(?![${RUNS.join('')}])[\p{L}\p{Mc}][\p{Mn}\p{Me}]*)+`;
const WORD = String.raw`${LETTERS}(?:[\p{Pd}\p{Pc}\u00ad\u2027"'.]${LETTERS})*`;
const NUMBER = String.raw`\p{N}+(?:["',\u066b.]\p{N}+)*`;
const FROM_NUMBER = `(?:${NUMBER}${WORD})*(?:${NUMBER}[%&¢٪‰‱]?)?`;
const TOKEN = [
  ...RUNS.map((run) => `[${run}]+`),
  String.raw`(?:${WORD}|(?!¢)[\p{Sc}#.]|(?=\p{N}))${FROM_NUMBER}`,
].join('|');

/** Patterns with Unicode's classes are slow to make, and few queries need these. */
const compiled = rememberLast(() => [SENTENCE_END, TOKEN].map((source) => new RegExp(source, 'gu')));

function split(text: string): string[][] {
  const [sentenceEnd, token] = compiled(null);
  const ends = Array.from(text.matchAll(sentenceEnd), (match) => match.index + match[0].length);
  if ((ends.at(-1) ?? 0) < text.length) ends.push(text.length);
  return ends.map((end, index) => {
    const tokens = text.slice(ends[index - 1], end).match(token) ?? [];
    return tokens.filter((word) => /^[\p{L}\p{Nd}]/u.test(word));
  });
}

const LOCALE = optional(nullable(STRING));

export const sentences = scalar({
  name: 'sentences',
  parameters: ['text', 'language', 'country'],
  summary: 'The words of each sentence, without punctuation. The rules are the same for every language.',
  examples: [["sentences('It works. Ship it!')", '[["It","works"],["Ship","it"]]']],
  signatures: [fixed([STRING, LOCALE, LOCALE], arrayType(arrayType(STRING)), split)],
});
