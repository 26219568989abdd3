import { constantValue } from '../../evaluate/index.js';
import { type Expr, literal } from '../../tree/expression.js';
import { expressionRule } from '../rule.js';

/** `1 + 2` becomes `3`. What would fail stays as it is, so that a branch that is never taken never fails. */
export const foldConstants = expressionRule('fold constants', (expr) => {
  // The body of a `let` reads its variable, so it never becomes a literal by itself.
  const inputs: readonly Expr[] = expr.kind === 'let' ? [expr.children[0]] : expr.children;
  const ready =
    expr.kind !== 'literal' && inputs.every(({ kind }) => kind === 'literal' || kind === 'lambda');
  const value = ready ? constantValue(expr) : undefined;
  return value === undefined ? expr : literal(expr.type, value);
});
