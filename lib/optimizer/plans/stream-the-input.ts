import { outputOf, type Plan, passing, project } from '../../tree/plan.js';
import { someNode } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** A join holds its right side in memory, so `lookup JOIN input` is turned round. */
export const streamTheInput = planRule('stream the input', (node): Plan => {
  if (node.kind !== 'join' || node.type !== 'inner') return node;
  const [left, right] = node.children;
  if (readsInput(left) || !readsInput(right)) return node;
  return project({ ...node, children: [right, left] }, passing(outputOf(node)));
});

function readsInput(plan: Plan): boolean {
  return someNode(plan, (node) => node.kind === 'scan' && node.table === undefined);
}
