import type { Plan } from '../../tree/plan.js';
import { planRule } from '../rule.js';

/** A projection goes below a limit with no offset, where it can merge with the one beneath. */
export const liftLimits = planRule('lift limits', (node): Plan => {
  if (node.kind !== 'project') return node;
  const [limit] = node.children;
  const onlyRenames = node.items.every(({ expr }) => expr.kind === 'column');
  if (limit.kind !== 'limit' || (limit.offset > 0 && !onlyRenames)) return node;
  return { ...limit, children: [{ ...node, children: limit.children }] };
});
