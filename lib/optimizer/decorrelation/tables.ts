import { outerColumnsOf, withColumns } from '../../tree/columns.js';
import type { Column, Expr } from '../../tree/expression.js';
import {
  filterBy,
  outputOf,
  type Plan,
  passing,
  project,
  type Recursive,
  type Union,
  type With,
} from '../../tree/plan.js';
import { replaceDown } from '../../tree/traverse.js';
import { identical } from '../equalities.js';
import { Lifted } from './lifted.js';
import type { OuterSide } from './outer-side.js';

type Lift = (plan: Plan, outer: OuterSide) => Lifted;

/** The rows of several plans, or of several rounds, can be mixed if each row carries its outer row's values. */
class Carried {
  readonly columns: readonly Column[];

  constructor(
    private readonly outers: readonly Column[],
    private readonly outer: OuterSide,
  ) {
    this.columns = outers.map((column) => outer.builder.copy(column));
  }

  /** The rows of a lifted plan: its own columns, and then the carried ones. */
  rowsOf(lifted: Lifted, own: readonly Column[]): Plan {
    const sealed = lifted.sorted().sealed(this.outers);
    const carried = this.columns.map((column, index) => ({ column, expr: sealed.columns[index] }));
    return project(sealed.lifted.plan, [...passing(own), ...carried]);
  }

  tied(plan: Plan): Lifted {
    return new Lifted(this.outer, { plan, ties: this.ties(this.columns) });
  }

  /** Makes each reference to a table read only the rows of the current outer row. */
  inReferences(plan: Plan, id: number, width: number): Plan {
    return replaceDown(plan, (node) => {
      if (node.kind !== 'reference' || node.id !== id) return undefined;
      const carried = this.columns.map((column) => this.outer.builder.copy(column));
      const columns = [...node.columns, ...carried];
      const positions = [...node.positions, ...carried.map((_, index) => width + index)];
      return withColumns(filterBy({ ...node, columns, positions }, this.ties(carried)), node.columns);
    });
  }

  private ties(columns: readonly Column[]): Expr[] {
    return this.outers.map((outer, index) => identical(this.outer.builder, columns[index], outer));
  }
}

export function liftUnion(union: Union, outer: OuterSide, lift: Lift): Lifted {
  const sides = union.children.map((child) => lift(child, outer).having(union.columns));
  const carried = new Carried(outer.columnsReadBy(sides.flatMap(({ ties }) => ties)), outer);
  const children = sides.map((side) => carried.rowsOf(side, union.columns));
  return carried.tied({ ...union, columns: [...union.columns, ...carried.columns], children });
}

export function liftWith({ id, children: [definition, body] }: With, outer: OuterSide, lift: Lift): Lifted {
  const own = outputOf(definition);
  const rows = lift(definition, outer).having(own);
  const carried = new Carried(outer.columnsReadBy(rows.ties), outer);
  outer.keep(id, carried.rowsOf(rows, own));
  return lift(carried.inReferences(body, id, own.length), outer);
}

export function liftRecursive(node: Recursive, outer: OuterSide, lift: Lift): Lifted {
  const [anchor, step] = node.children;
  const first = lift(anchor, outer).having(outputOf(anchor));
  const carried = new Carried(outer.columnsReadBy([...first.ties, ...outerColumnsOf(step)]), outer);
  const next = lift(carried.inReferences(step, node.id, node.columns.length), outer).having(outputOf(step));
  return carried.tied({
    ...node,
    columns: [...node.columns, ...carried.columns],
    children: [carried.rowsOf(first, outputOf(anchor)), carried.rowsOf(next, outputOf(step))],
  });
}
