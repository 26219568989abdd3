import { type Expr, isVolatile } from '../../tree/expression.js';
import { chainRule } from '../rule.js';

/** `x AND true` becomes `x`, and `x AND false` becomes `false`. Likewise for OR. */
export const simplifyBooleans = chainRule('simplify booleans', (kind, terms) => {
  const is = (truth: boolean) => (term: Expr) => term.kind === 'literal' && term.value === truth;
  const decisive = terms.findIndex(is(kind === 'or'));
  if (decisive >= 0) return [...terms.slice(0, decisive).filter(isVolatile), terms[decisive]];
  return terms.filter((term) => !is(kind === 'and')(term));
});
