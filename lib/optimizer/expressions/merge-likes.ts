import { escapeLike } from '../../functions/pattern/like-shape.js';
import { argumentsOf, callOf, type Expr, literal, textOf } from '../../tree/expression.js';
import { STRING } from '../../types/types.js';
import { chainRule } from '../rule.js';
import { type ListTerm, mergeTerms } from './merge-terms.js';

const AS_PATTERN: Record<string, (text: string) => string> = {
  like: (pattern) => pattern,
  ilike: (pattern) => pattern,
  startswith: (text) => `${escapeLike(text)}%`,
  endswith: (text) => `%${escapeLike(text)}`,
  contains: (text) => `%${escapeLike(text)}%`,
};

/** The calls that the rule merges. */
export const MERGED_MATCHES = [
  ...Object.keys(AS_PATTERN),
  ...['like', 'ilike', 'not like', 'not ilike'].flatMap((test) => [`${test} any`, `${test} all`]),
];

/** ORed LIKEs of one text become LIKE ANY, and ANDed ones LIKE ALL, which match in one pass. */
export const mergeLikes = chainRule('merge LIKEs', (kind, terms, builder) => {
  const quantifier = kind === 'or' ? 'any' : 'all';
  const view = (term: Expr): ListTerm | undefined => {
    if (term.kind === 'call' && term.name.endsWith(`like ${quantifier}`)) {
      return { test: term.name, base: term.children[0], constants: term.prepared };
    }
    const negated = callOf(term, 'not')?.children[0];
    const match = callOf(negated ?? term, ...Object.keys(AS_PATTERN));
    const [base, constant, escapeCharacter] = match ? argumentsOf(match) : [];
    const text = constant && textOf(constant);
    if (!match || text === undefined || escapeCharacter || base.type.kind !== 'string') return undefined;
    const test = `${negated ? 'not ' : ''}${match.name === 'ilike' ? 'ilike' : 'like'} ${quantifier}`;
    return { test, base, constants: [literal(STRING, AS_PATTERN[match.name](text))] };
  };
  return mergeTerms(terms, view, ({ test, base, constants }) => builder.call(test, [base, ...constants]));
});
