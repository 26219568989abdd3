import type { Expr } from '../tree/expression.js';
import { expressionsOf, ONE_ROW, outputOf, type Plan } from '../tree/plan.js';
import { allNodes, someNode, transformUp } from '../tree/traverse.js';
import type { Context } from './context.js';
import { type Relation, shownOf } from './context.js';
import { scan } from './from.js';

/** What a SELECT with no FROM is first taken to read. */
export function impliedInput(context: Context): Relation {
  const input = scan(undefined, context);
  if (!context.subqueries.at(-1)?.isOfOuterRow) return input;
  const entries = input.entries.map((entry) => ({
    ...entry,
    open: entry.open && { ...entry.open, yields: true },
  }));
  return { ...input, entries };
}

/** A nested SELECT with no FROM means the input if it reads or counts it, and otherwise one row. */
export function withoutUnusedInput(relation: Relation, input: Plan): Relation {
  const inputIds = new Set(outputOf(input).map(({ id }) => id));
  const readsInput = (expr: Expr): boolean =>
    someNode(expr, (node) => node.kind === 'column' && inputIds.has(node.id));
  const entries = shownOf(relation.entries);
  const computes = (node: Plan): readonly Expr[] =>
    node.kind === 'project'
      ? node.items.filter(({ column, expr }) => column !== expr).map(({ expr }) => expr)
      : expressionsOf(node);
  const used =
    entries.some(({ value }) => readsInput(value)) ||
    allNodes(relation.plan).some(
      (node) => computes(node).some(readsInput) || (node.kind === 'aggregate' && leftmost(node) === input),
    );
  if (used) return relation;
  const plan = transformUp(relation.plan, (node) => {
    if (node === input) return ONE_ROW;
    return node.kind === 'project'
      ? { ...node, items: node.items.filter(({ column }) => !inputIds.has(column.id)) }
      : node;
  });
  return { plan, entries };
}

function leftmost(plan: Plan): Plan {
  return plan.children.length > 0 ? leftmost(plan.children[0] as Plan) : plan;
}
