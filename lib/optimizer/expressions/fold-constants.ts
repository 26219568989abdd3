import { constantValue } from '../../evaluate/index.js';
import { literal } from '../../tree/expression.js';
import { expressionRule } from '../rule.js';

/** `1 + 2` becomes `3`. What would fail stays as it is, so that a branch that is never taken never fails. */
export const foldConstants = expressionRule('fold constants', (expr) => {
  const ready =
    expr.kind !== 'literal' && expr.children.every(({ kind }) => kind === 'literal' || kind === 'lambda');
  const value = ready ? constantValue(expr) : undefined;
  return value === undefined ? expr : literal(expr.type, value);
});
