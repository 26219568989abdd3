import type { Plan } from '../../tree/plan.js';
import { planRule } from '../rule.js';

/** Under a limit, a sort keeps only the rows that can come out. */
export const keepTopRows = planRule('keep top rows', (node): Plan => {
  if (node.kind !== 'limit' || node.count === Infinity) return node;
  const bounded = withTop(node.children[0], node.offset + node.count);
  return bounded ? { ...node, children: [bounded] } : node;
});

function withTop(plan: Plan, top: number): Plan | undefined {
  if (plan.kind === 'sort') return plan.top === undefined ? { ...plan, top } : undefined;
  if (plan.kind !== 'project') return undefined;
  const below = withTop(plan.children[0], top);
  return below && { ...plan, children: [below] };
}
