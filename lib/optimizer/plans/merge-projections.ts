import { columnsIn, type Expr, isVolatile, splitPath, substitute } from '../../tree/expression.js';
import { definitionsIn, outputOf, type Project, project } from '../../tree/plan.js';
import { planRule } from '../rule.js';

/** Two projections in a row become one, unless that would compute something twice. One that changes nothing goes. */
export const mergeProjections = planRule('merge projections', (node) => {
  if (node.kind !== 'project') return node;
  const [child] = node.children;
  const below = outputOf(child);
  if (
    node.items.length === below.length &&
    node.items.every(({ column, expr }, index) => column === expr && column === below[index])
  )
    return child;
  if (
    child.kind !== 'project' ||
    !canInline(
      child,
      node.items.map(({ expr }) => expr),
    )
  )
    return node;
  const definitions = definitionsIn(child);
  return project(
    child.children[0],
    node.items.map(({ column, expr }) => ({ column, expr: substitute(expr, definitions) })),
  );
});

function canInline({ items }: Project, readers: readonly Expr[]): boolean {
  const uses = new Map<number, number>();
  for (const { id } of readers.flatMap(columnsIn)) uses.set(id, (uses.get(id) ?? 0) + 1);
  return items.every(({ column, expr }) => {
    const isCheap = splitPath(expr).base.children.length === 0;
    return !isVolatile(expr) && (isCheap || (uses.get(column.id) ?? 0) <= 1);
  });
}
