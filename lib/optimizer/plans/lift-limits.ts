import type { Plan } from '../../tree/plan.js';
import { planRule } from '../rule.js';

/**
 * A projection goes below a limit, where it can merge with the one beneath. Below an offset it
 * would see the skipped rows, so it goes there only if it computes nothing.
 */
export const liftLimits = planRule('lift limits', (node): Plan => {
  if (node.kind !== 'project') return node;
  const [limit] = node.children;
  const onlyRenames = node.items.every(({ expr }) => expr.kind === 'column');
  if (limit.kind !== 'limit' || (limit.offset > 0 && !onlyRenames)) return node;
  return { ...limit, children: [{ ...node, children: limit.children }] };
});
