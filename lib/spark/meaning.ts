import type { Entry, Listener } from '../analyzer/context.js';
import type { Environment } from '../analyzer/expression.js';
import type { Output } from '../analyzer/select-list.js';
import type { Expr } from '../tree/expression.js';
import type { From, Pivot, Select } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import type { SqlType } from '../types/types.js';

/** What the parts of a query mean to sqlx. A part that the analyzer never reaches has no entry. */
export class Meanings implements Listener {
  readonly expressions = new Map<Syntax, { readonly expr: Expr; readonly env: Environment }>();
  readonly selects = new Map<
    Select,
    { readonly outputs: readonly Output[]; readonly readsSource: boolean }
  >();

  readonly tables = new Map<From, readonly Entry[]>();
  readonly pivots = new Map<Pivot, Select>();

  /** The CSV columns in which every cell spells a number, with the type that holds them all. */
  readonly numerals = new Map<Expr, SqlType>();

  onExpression(syntax: Syntax, expr: Expr, env: Environment): void {
    this.expressions.set(syntax, { expr, env });
  }

  onTable(from: From, entries: readonly Entry[]): void {
    this.tables.set(from, entries);
  }

  onPivot(pivot: Pivot, select: Select): void {
    this.pivots.set(pivot, select);
  }

  onSelect(select: Select, outputs: readonly Output[], readsSource: boolean): void {
    this.selects.set(select, { outputs, readsSource });
  }
}
