import type { Case, Coalesce, Expr } from '../../tree/expression.js';
import { expressionRule } from '../rule.js';

/** Drops the branches of CASE and `coalesce` that no row can reach. */
export const dropDeadBranches = expressionRule('drop dead branches', (expr) => {
  if (expr.kind !== 'case' && expr.kind !== 'coalesce') return expr;
  const children = expr.kind === 'case' ? liveBranches(expr) : liveChoices(expr);
  if (children.length === 1) return children[0];
  return children.length === expr.children.length ? expr : { ...expr, children };
});

function liveBranches({ children }: Case): Expr[] {
  const live: Expr[] = [];
  for (let index = 0; index + 1 < children.length; index += 2) {
    const [when, then] = children.slice(index, index + 2);
    if (when.kind !== 'literal') live.push(when, then);
    else if (when.value === true) return [...live, then];
  }
  return [...live, children[children.length - 1]];
}

function liveChoices({ children }: Coalesce): Expr[] {
  const live = children.filter((choice) => choice.kind !== 'literal' || choice.value !== null);
  const certain = live.findIndex(({ kind }) => kind === 'literal');
  return live.length === 0 ? [children[0]] : live.slice(0, certain < 0 ? undefined : certain + 1);
}
