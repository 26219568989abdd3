import { chain } from '../../tree/expression.js';
import { filter } from '../../tree/plan.js';
import { termsOf } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** Two filters in a row become one, inner terms first. A filter that is always true goes. */
export const mergeFilters = planRule('merge filters', (node) => {
  if (node.kind !== 'filter') return node;
  const [child] = node.children;
  if (node.condition.kind === 'literal' && node.condition.value === true) return child;
  if (child.kind !== 'filter') return node;
  return filter(
    child.children[0],
    chain(
      'and',
      [child, node].flatMap(({ condition }) => termsOf('and', condition)),
    ),
  );
});
