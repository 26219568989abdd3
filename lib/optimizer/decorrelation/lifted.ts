import { type Column, callOf, chain, type Expr, isVolatile, substitute } from '../../tree/expression.js';
import { extend, filterBy, type Item, join, type Plan, type SortKey } from '../../tree/plan.js';
import { mapChildren } from '../../tree/traverse.js';
import { equatedBy, identical, interchangeableBy } from '../equalities.js';
import type { OuterSide } from './outer-side.js';

interface Parts {
  /** It reads no outer row. */
  readonly plan: Plan;
  /** The terms that pick an outer row's own rows from the plan. */
  readonly ties: readonly Expr[];
  /** The columns that are still to be computed from an outer row and a row of the plan, by id. */
  readonly pending: ReadonlyMap<number, Expr>;
  /** The order that the plan's rows are still to be put in. */
  readonly order: readonly SortKey[];
}

/** Part of a subquery, with all that reads the outer row lifted out of it. */
export class Lifted implements Parts {
  readonly plan: Plan;
  readonly ties: Parts['ties'];
  readonly pending: Parts['pending'];
  readonly order: Parts['order'];

  constructor(
    private readonly outer: OuterSide,
    { plan, ties = [], pending = new Map(), order = [] }: Pick<Parts, 'plan'> & Partial<Parts>,
  ) {
    this.plan = plan;
    this.ties = ties;
    this.pending = pending;
    this.order = order;
  }

  with(changes: Partial<Parts>): Lifted {
    return new Lifted(this.outer, { ...this, ...changes });
  }

  /** The expression in terms of the plan's columns and the outer row's. */
  readonly expand = (expr: Expr): Expr => substitute(expr, this.pending);

  /** A term that needs the outer row becomes a tie. Any other filters the plan. */
  restricted(terms: readonly Expr[]): Lifted {
    const ties = [...this.ties];
    const own: Expr[] = [];
    const known = this.outerValues();
    for (const term of terms.map(this.expand)) {
      const local = substitute(term, known);
      if (!this.outer.isReadBy(local)) own.push(local);
      else {
        ties.push(term);
        this.noteValueIn(term, known);
      }
    }
    return this.with({ plan: filterBy(this.plan, own), ties });
  }

  /**
   * Makes some outer columns' values known to each row of the plan. Where a tie equates a column
   * with something in the plan, that serves. Otherwise the plan is joined with the domain.
   */
  knowing(wanted: readonly Column[]): { lifted: Lifted; values: ReadonlyMap<number, Expr> } {
    const known = this.outerValues();
    if (wanted.every(({ id }) => known.has(id))) return { lifted: this, values: known };
    const outers = this.outer.columnsReadBy([...wanted, ...this.ties]);
    const { plan: domain, values } = this.outer.domainOf(outers);
    const condition = substitute(chain('and', this.ties), values);
    const ties = outers.map((column) =>
      identical(this.outer.builder, values.get(column.id) as Column, column),
    );
    return { lifted: this.with({ plan: join('inner', this.plan, domain, condition), ties }), values };
  }

  /** Computes these items in the plan. */
  computing(items: readonly Item[]): Lifted {
    const exprs = items.map(({ expr }) => this.expand(expr));
    const { lifted, values } = this.knowing(this.outer.columnsReadBy(exprs));
    const computed = items.map(({ column }, index) => ({ column, expr: substitute(exprs[index], values) }));
    const pending = new Map(this.pending);
    for (const { column } of items) pending.delete(column.id);
    return lifted.with({ plan: extend(lifted.plan, computed), pending });
  }

  /** Makes sure that the plan has these columns. */
  having(columns: readonly Column[]): Lifted {
    const missing = [...new Set(columns)].filter(({ id }) => this.pending.has(id));
    return this.computing(missing.map((column) => ({ column, expr: column })));
  }

  sorted(): Lifted {
    if (this.order.length === 0) return this;
    return this.with({
      plan: { kind: 'sort', keys: this.order, top: undefined, children: [this.plan] },
      order: [],
    });
  }

  /** Gives the keys that part the plan's rows into groups, such that each outer row has one whole group or none. */
  partitioned(): { lifted: Lifted; keys: Column[] } {
    const { outer } = this;
    const innerSideOf = (tie: Expr): Expr | undefined => {
      const sides = equatedBy(tie);
      return sides?.some(outer.determines) ? sides.find((side) => !outer.isReadBy(side)) : undefined;
    };
    const parts = (tie: Expr): boolean =>
      !isVolatile(tie) && (outer.determines(tie) || innerSideOf(tie) !== undefined);
    if (!this.ties.every(parts)) return this.sealed(outer.columnsReadBy(this.ties)).lifted.partitioned();

    const items: Item[] = [];
    const asKey = (expr: Expr): Expr => {
      // An untyped comparison heeds the type that a value came from.
      if (expr.type.kind === 'variant' && callOf(expr, 'cast')) return mapChildren(expr, asKey);
      items.push({ column: expr.kind === 'column' ? expr : outer.builder.column('key', expr.type), expr });
      return items[items.length - 1].column;
    };
    const ties = this.ties.map((tie) =>
      outer.determines(tie)
        ? tie
        : mapChildren(tie, (side) => (side === innerSideOf(tie) ? asKey(side) : side)),
    );
    const plan = extend(
      this.plan,
      items.filter(({ column, expr }) => column !== expr),
    );
    return { lifted: this.with({ plan, ties }), keys: [...new Set(items.map(({ column }) => column))] };
  }

  /** Gives each row a column for each of `outers`, which include all that the ties read, and ties it by those alone. */
  sealed(outers: readonly Column[]): { lifted: Lifted; columns: Column[] } {
    const { builder } = this.outer;
    const { lifted, values } = this.knowing(outers);
    const isSettled = (tie: Expr): boolean => {
      const stated = callOf(tie, 'equal_null') && this.valueIn(tie);
      return stated !== undefined && stated.expr === values.get(stated.column.id);
    };
    const tests = lifted.ties.filter((tie) => !isSettled(tie)).map((tie) => substitute(tie, values));
    const items = outers.map((column) => ({
      column: builder.copy(column),
      expr: values.get(column.id) as Expr,
    }));
    const columns = items.map(({ column }) => column);
    const ties = outers.map((column, index) => identical(builder, columns[index], column));
    return { lifted: lifted.with({ plan: extend(filterBy(lifted.plan, tests), items), ties }), columns };
  }

  /** What the ties say that outer columns are, in the plan's terms, by id. */
  private outerValues(): Map<number, Expr> {
    const known = new Map<number, Expr>();
    for (const tie of this.ties) this.noteValueIn(tie, known);
    return known;
  }

  private noteValueIn(tie: Expr, known: Map<number, Expr>): void {
    const stated = this.valueIn(tie);
    if (stated && !known.has(stated.column.id)) known.set(stated.column.id, stated.expr);
  }

  private valueIn(tie: Expr): Item | undefined {
    const sides = isVolatile(tie) ? undefined : interchangeableBy(tie);
    const column = sides?.find((side) => side.kind === 'column' && this.outer.isReadBy(side));
    const expr = sides?.find((side) => !this.outer.isReadBy(side));
    return column?.kind === 'column' && expr ? { column, expr } : undefined;
  }
}
