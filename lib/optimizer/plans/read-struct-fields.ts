import type { Builder } from '../../analyzer/builder.js';
import { type Column, type Expr, splitPath } from '../../tree/expression.js';
import { mapExpressions, type Plan, type Read } from '../../tree/plan.js';
import { mapChildren, replaceDown, transformUp } from '../../tree/traverse.js';
import type { Rule } from '../rule.js';

/**
 * A format that stores a struct's fields apart can read just one of them. So in the filters and the
 * projection just above its scan, `struct.a.b` becomes a column of its own.
 */
export const readStructFields: Rule = {
  name: 'read struct fields',
  apply: (plan, builder) =>
    transformUp(
      plan,
      (node): Plan =>
        node.kind === 'project' || node.kind === 'aggregate' ? readingDirectly(node, builder) : node,
    ),
};

function readingDirectly(top: Plan, builder: Builder): Plan {
  let [scan] = top.children as Plan[];
  while (scan.kind === 'filter') [scan] = scan.children;
  if (scan.kind !== 'scan') return top;
  const { reads } = scan;
  const added = new Map<string, Read>();

  const direct = (expr: Expr): Column | undefined => {
    const { base, path: names } = splitPath(expr);
    const read = names.length > 0 && reads.find(({ column }) => column === base);
    if (!read || !('path' in read) || !read.trusted || expr.children[0]?.type.kind !== 'struct')
      return undefined;
    const path = [...read.path, ...names];
    const key = JSON.stringify(path);
    if (!added.has(key))
      added.set(key, { column: builder.column(path.join('.'), expr.type), path, trusted: true });
    return added.get(key)?.column;
  };
  const rewrite = (node: Plan): Plan =>
    node.kind === 'scan'
      ? { ...node, reads: [...reads, ...added.values()] }
      : mapChildren(
          mapExpressions(node, (expr) => replaceDown(expr, direct)),
          rewrite,
        );
  const rewritten = rewrite(top);
  return added.size > 0 ? rewritten : top;
}
