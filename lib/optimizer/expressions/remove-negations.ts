import { callOf } from '../../tree/expression.js';
import { expressionRule } from '../rule.js';

const OPPOSITES = new Map(
  [
    ['=', '<>'],
    ['<', '>='],
    ['>', '<='],
    ['isnull', 'isnotnull'],
  ].flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]),
);

/** `NOT NOT x` becomes `x`, and `NOT a < b` becomes `a >= b`. */
export const removeNegations = expressionRule('remove negations', (expr, builder) => {
  const negated = callOf(expr, 'not')?.children[0];
  if (negated?.kind !== 'call') return expr;
  if (negated.name === 'not') return negated.children[0];
  const opposite = OPPOSITES.get(negated.name);
  return opposite ? builder.call(opposite, negated.children) : expr;
});
