import { chain, isVolatile, substitute } from '../../tree/expression.js';
import { definitionsIn, filter, type Plan } from '../../tree/plan.js';
import { termsOf } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/**
 * Moves a filter towards the input: through a subquery's select list, a sort or a union, and into
 * a join's condition. It never moves to where it would see more rows, since it might fail on one.
 */
export const pushFilters = planRule('push filters', (node): Plan => {
  if (node.kind !== 'filter' || isVolatile(node.condition)) return node;
  const { condition } = node;
  const [child] = node.children;
  if (child.kind === 'project' && !child.items.some(({ expr }) => isVolatile(expr))) {
    return { ...child, children: [filter(child.children[0], substitute(condition, definitionsIn(child)))] };
  }
  if (child.kind === 'sort' && child.top === undefined)
    return { ...child, children: [filter(child.children[0], condition)] };
  if (child.kind === 'union')
    return { ...child, children: child.children.map((side) => filter(side, condition)) };
  if (child.kind === 'join' && child.type === 'inner') {
    return {
      ...child,
      condition: chain(
        'and',
        [child.condition, condition].flatMap((part) => termsOf('and', part)),
      ),
    };
  }
  return node;
});
