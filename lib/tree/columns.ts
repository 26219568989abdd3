import { type Column, columnsIn, type Expr, substitute } from './expression.js';
import {
  type AggregateCall,
  expressionsOf,
  type Item,
  type Join,
  mapExpressions,
  outputOf,
  type Plan,
  passing,
  project,
  type WindowCall,
} from './plan.js';
import { transformUp } from './traverse.js';

/** The columns that a node itself reads. */
export function inputsOf(plan: Plan): readonly Column[] {
  const ofCall = (call: AggregateCall | WindowCall): Column[] => [
    ...call.args,
    ...('filter' in call && call.filter ? [call.filter] : []),
  ];
  switch (plan.kind) {
    case 'aggregate':
      return [
        ...plan.keys,
        ...plan.calls.flatMap(ofCall),
        ...(plan.watermark ? [plan.watermark.time, plan.watermark.isLast] : []),
      ];
    case 'window':
      return [
        ...plan.partitionBy,
        ...plan.orderBy.map(({ column }) => column),
        ...plan.calls.flatMap(ofCall),
      ];
    case 'sort':
      return plan.keys.map(({ column }) => column);
    case 'distinct':
      return [...(plan.keys ?? outputOf(plan)), ...(plan.watermark ? [plan.watermark.time] : [])];
    default:
      return expressionsOf(plan).flatMap(columnsIn);
  }
}

/** The columns that a plan reads of the queries around it. */
export function outerColumnsOf(plan: Plan): Set<Column> {
  const read = new Set([...inputsOf(plan), ...plan.children.flatMap((child) => [...outerColumnsOf(child)])]);
  if (read.size > 0) for (const column of plan.children.flatMap(outputOf)) read.delete(column);
  return read;
}

/** Whether a join's right side reads the row of its left. */
export function isDependent({ children: [left, right] }: Join): boolean {
  const read = outerColumnsOf(right);
  return read.size > 0 && outputOf(left).some((column) => read.has(column));
}

/** The plan with every expression in it rewritten, at any depth. */
export function mapAllExpressions(plan: Plan, rewrite: (expr: Expr) => Expr): Plan {
  return transformUp(plan, (node) => mapExpressions(node, rewrite));
}

/** Replaces columns of the queries around a plan, by id. */
export function substituteOuter(plan: Plan, replacements: ReadonlyMap<number, Expr>): Plan {
  return replacements.size === 0 ? plan : mapAllExpressions(plan, (expr) => substitute(expr, replacements));
}

/** The plan's rows as these items, with no projection if they are that already. */
export function withItems(plan: Plan, items: readonly Item[]): Plan {
  const output = outputOf(plan);
  const same =
    output.length === items.length &&
    items.every(({ column, expr }, index) => column === expr && column === output[index]);
  return same ? plan : project(plan, items);
}

/** The plan with just these of its columns, in this order. */
export function withColumns(plan: Plan, columns: readonly Column[]): Plan {
  return withItems(plan, passing(columns));
}
