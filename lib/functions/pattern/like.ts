import { queryError } from '../../errors/error.js';
import { BOOLEAN, STRING } from '../../types/types.js';
import {
  type CallSite,
  type Definition,
  generic,
  rememberLast,
  requireConstant,
  scalar,
} from '../definition.js';
import { nullable, optional, rest } from '../parameters.js';
import { matchesAll, matchesAny } from './like-list.js';
import { DEFAULT_ESCAPE, likeMatcher, parseLike, type TextTest } from './like-pattern.js';

/** LIKE or ILIKE, which is LIKE on the lower case of both sides. */
interface Operator {
  readonly name: string;
  readonly fold: (text: string) => string;
  readonly caseNote: string;
}

const LIKE: Operator = { name: 'like', fold: (text) => text, caseNote: '' };
const ILIKE: Operator = {
  name: 'ilike',
  fold: (text) => text.toLowerCase(),
  caseNote: ', in any letter case',
};

function escapeOf(call: CallSite): string {
  const escapeCharacter = call.types.length > 2 ? requireConstant(call, 2) : DEFAULT_ESCAPE;
  if (typeof escapeCharacter === 'string' && escapeCharacter.length === 1) return escapeCharacter;
  throw queryError('INVALID_ESCAPE_CHAR', `The escape of ${call.name} must be exactly one character.`);
}

function singlePattern({ name, fold, caseNote }: Operator): Definition {
  return scalar({
    name,
    parameters: ['text', 'pattern', 'escape'],
    summary: `Whether the whole text fits the pattern${caseNote}. % stands for any text and _ for one character.`,
    examples: [
      [`'pear' ${name.toUpperCase()} 'p_a%'`, 'true'],
      [`'50%' ${name.toUpperCase()} '%!%' ESCAPE '!'`, 'true'],
    ],
    signatures: [
      generic([STRING, STRING, optional(nullable(STRING))], BOOLEAN, (call) => {
        const escapeCharacter = escapeOf(call);
        const matcher = rememberLast((pattern: string) =>
          likeMatcher(parseLike(fold(pattern), escapeCharacter)),
        );
        return { returns: BOOLEAN, passed: 2, kernel: (text, pattern) => matcher(pattern)(fold(text)) };
      }),
    ],
  });
}

function patternList(
  { name, fold, caseNote }: Operator,
  quantifier: 'any' | 'all',
  negated: boolean,
): Definition {
  const words = `${negated ? 'not ' : ''}${name} ${quantifier}`;
  // Missing any pattern is not fitting all, and missing all is not fitting any.
  const matcherFor = (quantifier === 'any') === negated ? matchesAll : matchesAny;
  /** The answer that a NULL among the patterns cannot change. */
  const decisive = quantifier === 'any';
  return scalar({
    name: words,
    parameters: ['text', 'pattern', 'pattern'],
    summary: `Whether the text ${negated ? 'misses' : 'fits'} ${quantifier} of the patterns${caseNote}.`,
    examples: [[`'pear' ${words.toUpperCase()} ('p%', '%x')`, String(decisive)]],
    signatures: [
      generic([STRING, nullable(STRING), rest(nullable(STRING))], BOOLEAN, (call) => {
        const given = call.types.slice(1).map((_, index) => requireConstant(call, index + 1));
        const patterns = given.filter((pattern) => typeof pattern === 'string').map(fold);
        const otherwise = patterns.length < given.length ? null : !decisive;
        let matches: TextTest | undefined;
        const kernel = (text: string): boolean | null => {
          matches ??= matcherFor(patterns);
          const answer = matches(fold(text)) !== negated;
          return answer === decisive ? decisive : otherwise;
        };
        return { returns: BOOLEAN, passed: 1, kernel };
      }),
    ],
  });
}

export const likeFunctions: readonly Definition[] = [LIKE, ILIKE].flatMap((operator) => [
  singlePattern(operator),
  patternList(operator, 'any', false),
  patternList(operator, 'all', false),
  patternList(operator, 'any', true),
  patternList(operator, 'all', true),
]);
