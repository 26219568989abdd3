import { callOf } from '../../tree/expression.js';
import { isIntegral, sameType } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { INTEGRAL_BITS } from '../../values/cast/numeric.js';
import { expressionRule } from '../rule.js';

/** Drops a cast to the type that a value already has, and an integer's widening on its way to another. */
export const removeNeedlessCasts = expressionRule('remove needless casts', (expr, builder) => {
  const operand = callOf(expr, 'cast')?.children[0];
  if (!operand) return expr;
  if (sameType(operand.type, expr.type)) return operand;
  const original = callOf(operand, 'cast')?.children[0];
  const detour =
    original && widens(original.type, operand.type) && (isIntegral(expr.type) || expr.type.kind === 'double');
  return detour ? builder.cast(original, expr.type) : expr;
});

function widens(from: SqlType, to: SqlType): boolean {
  return isIntegral(from) && isIntegral(to) && INTEGRAL_BITS[from.kind] < INTEGRAL_BITS[to.kind];
}
