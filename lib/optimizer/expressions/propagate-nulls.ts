import { literal } from '../../tree/expression.js';
import { expressionRule } from '../rule.js';

/** `x + NULL` becomes `NULL`. */
export const propagateNulls = expressionRule('propagate nulls', (expr) => {
  const isNull =
    expr.kind === 'call' &&
    expr.children.some(
      (child, index) => expr.strict[index] && child.kind === 'literal' && child.value === null,
    );
  return isNull ? literal(expr.type, null) : expr;
});
