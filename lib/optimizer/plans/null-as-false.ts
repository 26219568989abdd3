import { type Expr, FALSE } from '../../tree/expression.js';
import { mapExpressions } from '../../tree/plan.js';
import { mapChildren } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** A filter drops a row for NULL as it does for false. That holds through AND and OR, but not through NOT. */
export const nullAsFalse = planRule('NULL as false', (node) =>
  node.kind === 'filter' ? mapExpressions(node, rewrite) : node,
);

function rewrite(condition: Expr): Expr {
  if (condition.kind === 'and' || condition.kind === 'or') return mapChildren<Expr>(condition, rewrite);
  return condition.kind === 'literal' && condition.value === null ? FALSE : condition;
}
