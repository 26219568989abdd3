import type { Builder } from '../analyzer/builder.js';
import type { Catalog } from '../analyzer/context.js';
import { chain, type Expr } from '../tree/expression.js';
import { mapExpressions, type Plan } from '../tree/plan.js';
import { mapChildren, termsOf, transformUp } from '../tree/traverse.js';

/** A rewrite that keeps a query's meaning. It returns the same object where it has nothing to do. */
export interface Rule {
  readonly name: string;
  apply(plan: Plan, builder: Builder, catalog: Catalog): Plan;
}

/** A rule that looks at one plan node at a time, children first. */
export function planRule(name: string, rewrite: (node: Plan, builder: Builder) => Plan): Rule {
  return { name, apply: (plan, builder) => transformUp(plan, (node) => rewrite(node, builder)) };
}

/** A rule that looks at one expression node at a time, children first. */
export function expressionRule(name: string, rewrite: (expr: Expr, builder: Builder) => Expr): Rule {
  return planRule(name, (node, builder) =>
    mapExpressions(node, (root) => transformUp(root, (expr) => rewrite(expr, builder))),
  );
}

/** A rule that looks at all the terms of an AND or OR chain at once. What it changes is balanced again. */
export function chainRule(
  name: string,
  rewrite: (kind: 'and' | 'or', terms: readonly Expr[], builder: Builder) => readonly Expr[],
): Rule {
  return planRule(name, (node, builder) => {
    const visit = (expr: Expr): Expr => {
      if (expr.kind !== 'and' && expr.kind !== 'or') return mapChildren(expr, visit);
      const before = termsOf<Expr>(expr.kind, expr);
      const after = rewrite(expr.kind, before.map(visit), builder);
      const same = after.length === before.length && after.every((term, index) => term === before[index]);
      return same ? expr : chain(expr.kind, after);
    };
    return mapExpressions(node, visit);
  });
}
