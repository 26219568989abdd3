import type { Builder } from '../../analyzer/builder.js';
import { type Column, type Expr, splitPath } from '../../tree/expression.js';
import { expressionsOf, mapExpressions, outputOf, type Plan, passing } from '../../tree/plan.js';
import { allNodes, mapChildren, replaceDown, transformUp } from '../../tree/traverse.js';
import { VARIANT } from '../../types/types.js';
import type { Rule } from '../rule.js';

interface DirectRead {
  readonly column: Column;
  readonly path: readonly string[];
}

/** `record.a.b` becomes a column that the scan reads itself, so that no record need be built. */
export const readFields: Rule = {
  name: 'read fields',
  apply(plan, builder) {
    if (allNodes(plan).some(({ kind }) => kind === 'with' || kind === 'recursive')) return plan;
    const reads = pathsByRecord(plan, builder);
    const readsOf = ({ id }: Column): DirectRead[] => [...(reads.get(id)?.values() ?? [])];
    return transformUp(plan, (node): Plan => {
      if (node.kind === 'scan')
        return { ...node, reads: [...node.reads, ...node.reads.flatMap(({ column }) => readsOf(column))] };
      const available = new Set(node.children.flatMap(outputOf));
      const direct = (expr: Expr): Column | undefined => {
        const { base, path } = splitPath(expr);
        const column =
          base.kind === 'column' ? reads.get(base.id)?.get(JSON.stringify(path))?.column : undefined;
        return column && available.has(column) ? column : undefined;
      };
      const rewritten = mapExpressions(node, (expr) => replaceDown(expr, direct));
      if (rewritten.kind !== 'project') return rewritten;
      // Whoever is handed the record is handed its fields too. Pruning takes back what is not used.
      const fields = rewritten.items.flatMap(({ column }) => readsOf(column)).map(({ column }) => column);
      return {
        ...rewritten,
        items: [...rewritten.items, ...passing(fields.filter((column) => available.has(column)))],
      };
    });
  },
};

/** For each scan's record column, by id: the paths that the plan takes from it. */
function pathsByRecord(plan: Plan, builder: Builder): Map<number, Map<string, DirectRead>> {
  const nodes = allNodes(plan);
  const records = nodes.flatMap((node) =>
    node.kind === 'scan' ? node.reads.filter((read) => 'path' in read && read.path.length === 0) : [],
  );
  const reads = new Map(records.map(({ column }) => [column.id, new Map<string, DirectRead>()]));
  const collect = (expr: Expr): Expr => {
    const { base, path } = splitPath(expr);
    const paths = base.kind === 'column' && path.length > 0 ? reads.get(base.id) : undefined;
    const key = paths && JSON.stringify(path);
    if (key && !paths.has(key)) paths.set(key, { column: builder.column(path.join('.'), VARIANT), path });
    return mapChildren(base, collect);
  };
  nodes.flatMap(expressionsOf).forEach(collect);
  return reads;
}
