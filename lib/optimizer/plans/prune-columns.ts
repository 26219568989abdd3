import { inputsOf } from '../../tree/columns.js';
import { type Column, isVolatile } from '../../tree/expression.js';
import { isChecked, outputOf, type Plan, passing, project } from '../../tree/plan.js';
import { mapChildren } from '../../tree/traverse.js';
import type { Rule } from '../rule.js';

/** Drops each column that nothing above reads. A declared column stays, because reading it checks it. */
export const pruneColumns: Rule = {
  name: 'prune columns',
  apply: (plan) => prune(plan, new Set(outputOf(plan))),
};

function prune(plan: Plan, wanted: ReadonlySet<Column>): Plan {
  const node = withoutUnwanted(plan, wanted);
  const passesOn = node.kind !== 'project' && node.kind !== 'aggregate';
  const needed = new Set([...(passesOn ? wanted : []), ...inputsOf(node)]);
  return mapChildren(node, (child) => {
    const pruned = prune(child, needed);
    const kept = outputOf(pruned).filter((column) => needed.has(column));
    // These hold whole rows, so what was only needed further down is dropped on the way in.
    const holdsRows =
      node.kind === 'sort' || node.kind === 'window' || (node.kind === 'join' && child === node.children[1]);
    return holdsRows && kept.length < outputOf(pruned).length ? project(pruned, passing(kept)) : pruned;
  });
}

function withoutUnwanted(plan: Plan, wanted: ReadonlySet<Column>): Plan {
  const isWanted = ({ column }: { column: Column }): boolean => wanted.has(column);
  switch (plan.kind) {
    case 'scan':
      return {
        ...plan,
        reads: plan.reads.filter((read) => isWanted(read) || isChecked(read)),
      };
    case 'project':
      return { ...plan, items: plan.items.filter((item) => isWanted(item) || isVolatile(item.expr)) };
    case 'aggregate':
      return { ...plan, calls: plan.calls.filter(isWanted) };
    case 'window':
      return plan.calls.some(isWanted)
        ? { ...plan, calls: plan.calls.filter(isWanted) }
        : withoutUnwanted(plan.children[0], wanted);
    default:
      return plan;
  }
}
