import { callOf, type Expr } from '../../tree/expression.js';
import { chainRule } from '../rule.js';
import { type ListTerm, mergeTerms } from './merge-terms.js';

/** `x = 1 OR x = 2` becomes `x IN (1, 2)`, and `x <> 1 AND x <> 2` its negation. IN is a hash set. */
export const mergeEqualities = chainRule('merge equalities', (kind, terms, builder) => {
  const view = (term: Expr): ListTerm | undefined => {
    const positive = kind === 'or' ? term : callOf(term, 'not')?.children[0];
    const list = positive && callOf(positive, 'in');
    if (list) return { test: 'in', base: list.children[0], constants: list.prepared };
    const sides = callOf(term, kind === 'or' ? '=' : '<>')?.children ?? [];
    const [constant, base] = [
      sides.find((side) => side.kind === 'literal'),
      sides.find((side) => side.kind !== 'literal'),
    ];
    return constant && base && { test: 'in', base, constants: [constant] };
  };
  return mergeTerms(terms, view, ({ base, constants }) => {
    const list = builder.call('in', [base, ...constants]);
    return kind === 'or' ? list : builder.call('not', [list]);
  });
});
