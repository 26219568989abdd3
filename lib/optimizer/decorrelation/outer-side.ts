import type { Builder } from '../../analyzer/builder.js';
import { type Column, columnsIn, type Expr, readsAny } from '../../tree/expression.js';
import {
  expressionsOf,
  extend,
  type Item,
  join,
  outputOf,
  type Plan,
  passing,
  project,
} from '../../tree/plan.js';
import { identityOf } from '../equalities.js';

/** The different values that some outer columns take together. */
export interface Domain {
  readonly plan: Plan;
  /** The domain's column for each outer one, by id. */
  readonly values: ReadonlyMap<number, Column>;
}

/** The left side of a dependent join, while its right side is made independent of it. */
export class OuterSide {
  readonly columns: Set<Column>;
  private readonly tables: { readonly id: number; readonly definition: Plan }[] = [];
  /** The id under which the rows of `plan` are kept, if they are. */
  private keptAs: number | undefined = undefined;
  private readonly readers = new Map<Plan, boolean>();

  constructor(
    public plan: Plan,
    readonly builder: Builder,
  ) {
    this.columns = new Set(outputOf(plan));
  }

  readonly isReadBy = (expr: Expr): boolean => readsAny(expr, this.columns);

  /** Whether an expression is the same for all the inner rows of an outer row. */
  readonly determines = (expr: Expr): boolean => columnsIn(expr).every((column) => this.columns.has(column));

  isReadIn(plan: Plan): boolean {
    const reads =
      this.readers.get(plan) ??
      (expressionsOf(plan).some(this.isReadBy) || plan.children.some((child) => this.isReadIn(child)));
    this.readers.set(plan, reads);
    return reads;
  }

  columnsReadBy(exprs: readonly Expr[]): Column[] {
    return [...new Set(exprs.flatMap(columnsIn))].filter((column) => this.columns.has(column));
  }

  /** Gives each outer row more columns, computed from it and from its one match in `right`. */
  widen(right: Plan, condition: Expr, items: readonly Item[]): void {
    this.plan = project(join('single', this.plan, right, condition), [
      ...passing(outputOf(this.plan)),
      ...items,
    ]);
    this.keptAs = undefined;
    for (const { column } of items) this.columns.add(column);
  }

  /** The outer rows are computed once, for the join and for all its domains. */
  domainOf(outers: readonly Column[]): Domain {
    const { builder } = this;
    const output = outputOf(this.plan);
    if (this.keptAs === undefined) {
      this.keptAs = builder.tableId();
      this.keep(this.keptAs, this.plan);
      const positions = output.map((_, position) => position);
      this.plan = { kind: 'reference', id: this.keptAs, columns: output, positions, children: [] };
    }
    const columns = outers.map((column) => builder.copy(column));
    const positions = outers.map((column) => output.indexOf(column));
    const rows: Plan = { kind: 'reference', id: this.keptAs, columns, positions, children: [] };
    const identities = columns.map(identityOf).map((expr): Item => {
      return { column: expr.kind === 'column' ? expr : builder.column('exact', expr.type), expr };
    });
    const computed = identities.filter(({ column, expr }) => column !== expr);
    return {
      plan: {
        kind: 'distinct',
        keys: identities.map(({ column }) => column),
        children: [extend(rows, computed)],
      },
      values: new Map(outers.map(({ id }, index) => [id, columns[index]])),
    };
  }

  /** Keeps a table for both sides of the join. */
  keep(id: number, definition: Plan): void {
    this.tables.push({ id, definition });
  }

  /** The finished join, inside the tables that are kept for it. */
  withTables(joined: Plan): Plan {
    return this.tables.reduceRight<Plan>(
      (body, { id, definition }) => ({ kind: 'with', id, children: [definition, body] }),
      joined,
    );
  }
}
