import { type Column, callOf, conjunctsOf, type Expr } from '../../tree/expression.js';
import { definitionsIn, type Plan } from '../../tree/plan.js';
import { isIntegral } from '../../types/traits.js';
import { ROW_NUMBER } from '../row-numbers.js';
import { planRule } from '../rule.js';

/** Under a filter such as `row_number() OVER (…) <= 3`, a window keeps only that many rows of each partition. */
export const keepTopOfEach = planRule('keep top of each', (node): Plan => {
  if (node.kind !== 'filter') return node;
  const [child] = node.children;
  const bounded = conjunctsOf(node.condition)
    .flatMap(upperBoundIn)
    .reduce((plan, { column, most }) => withTop(plan, column, most), child);
  return bounded === child ? node : { ...node, children: [bounded] };
});

function upperBoundIn(term: Expr): { column: Column; most: number }[] {
  const comparison = callOf(term, '=', '<', '<=', '>', '>=', 'equal_null');
  if (!comparison) return [];
  const sides = comparison.children.map(unwidened);
  const mirrored =
    comparison.name.startsWith('>') || (!comparison.name.startsWith('<') && sides[0].kind === 'literal');
  const [column, bound] = mirrored ? sides.reverse() : sides;
  if (column.kind !== 'column' || bound.kind !== 'literal' || !isIntegral(bound.type)) return [];
  if (typeof bound.value !== 'number') return [];
  return [
    { column, most: comparison.name === '<' || comparison.name === '>' ? bound.value - 1 : bound.value },
  ];
}

function unwidened(expr: Expr): Expr {
  return (expr.type.kind === 'bigint' && callOf(expr, 'cast')?.children[0]) || expr;
}

function withTop(plan: Plan, column: Column, most: number): Plan {
  if (plan.kind === 'window') {
    const [call, ...others] = plan.calls;
    const isBound = others.length === 0 && call.column === column && call.name === ROW_NUMBER;
    return isBound && most < (plan.top ?? Infinity) ? { ...plan, top: most } : plan;
  }
  const source = plan.kind === 'project' ? definitionsIn(plan).get(column.id) : undefined;
  if (plan.kind !== 'project' || source?.kind !== 'column') return plan;
  const below = withTop(plan.children[0], source, most);
  return below === plan.children[0] ? plan : { ...plan, children: [below] };
}
