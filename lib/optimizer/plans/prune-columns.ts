import { inputsOf, withColumns } from '../../tree/columns.js';
import { type Column, isVolatile } from '../../tree/expression.js';
import { isChecked, outputOf, type Plan, type Reference } from '../../tree/plan.js';
import { mapChildren } from '../../tree/traverse.js';
import type { Rule } from '../rule.js';

/** Drops each column that nothing above reads. A declared column stays, because reading it checks it. */
export const pruneColumns: Rule = {
  name: 'prune columns',
  apply: (plan) => prune(plan, new Set(outputOf(plan)), new Map()),
};

/** For each kept table, by id: the positions that its references read, in the order in which it will have them. */
type ReadPositions = Map<number, number[]>;

function prune(plan: Plan, wanted: ReadonlySet<Column>, read: ReadPositions): Plan {
  const giving = (child: Plan, positions: readonly number[]): Plan => {
    const output = outputOf(child);
    const columns = positions.map((position) => output[position]);
    return withColumns(prune(child, new Set(columns), read), columns);
  };
  const node = withoutUnwanted(plan, wanted);
  switch (node.kind) {
    case 'union': {
      const places = placesOf(node.columns, wanted);
      const children = node.children.map((side) => giving(side, places));
      return { ...node, columns: places.map((place) => node.columns[place]), children };
    }
    case 'with': {
      const positions: number[] = [];
      const body = prune(node.children[1], wanted, read.set(node.id, positions));
      return { ...node, children: [giving(node.children[0], positions), body] };
    }
    case 'reference':
      return narrowed(node, wanted, read.get(node.id));
    case 'recursive':
      return mapChildren<Plan>(node, (side) => giving(side, [...node.columns.keys()]));
  }
  const passesOn = node.kind !== 'project' && node.kind !== 'aggregate';
  const needed = new Set([...(passesOn ? wanted : []), ...inputsOf(node)]);
  return mapChildren<Plan>(node, (child) => {
    const pruned = prune(child, needed, read);
    // These hold whole rows, so what was only needed further down is dropped on the way in.
    const holdsRows =
      node.kind === 'sort' || node.kind === 'window' || (node.kind === 'join' && child === node.children[1]);
    return holdsRows
      ? withColumns(
          pruned,
          outputOf(pruned).filter((column) => needed.has(column)),
        )
      : pruned;
  });
}

function placesOf(columns: readonly Column[], wanted: ReadonlySet<Column>): number[] {
  return [...columns.keys()].filter((place) => wanted.has(columns[place]));
}

/** A recursion's rows keep all their columns, so it has no `read`. */
function narrowed(node: Reference, wanted: ReadonlySet<Column>, read: number[] | undefined): Reference {
  const places = placesOf(node.columns, wanted);
  const positions = places.map((place) => node.positions[place]);
  read?.push(...new Set(positions.filter((position) => !read.includes(position))));
  return {
    ...node,
    columns: places.map((place) => node.columns[place]),
    positions: read ? positions.map((position) => read.indexOf(position)) : positions,
  };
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
    case 'join': {
      if (plan.type !== 'mark') return plan;
      const marks = plan.marks.filter(isWanted);
      return marks.length > 0 ? { ...plan, marks } : withoutUnwanted(plan.children[0], wanted);
    }
    case 'window':
      return plan.calls.some(isWanted)
        ? { ...plan, calls: plan.calls.filter(isWanted) }
        : withoutUnwanted(plan.children[0], wanted);
    default:
      return plan;
  }
}
