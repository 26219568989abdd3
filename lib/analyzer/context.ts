import { withDetails } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { Definition } from '../functions/definition.js';
import type { Column, Expr, Literal } from '../tree/expression.js';
import type { NamedFiles } from '../tree/files.js';
import type { Plan } from '../tree/plan.js';
import type { From, Pivot, Query, Select, SetOperation } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import type { Field, Schema } from '../types/types.js';
import type { Int64 } from '../values/value.js';
import type { Builder } from './builder.js';
import type { Environment } from './expression.js';
import type { Scope } from './scope.js';
import type { Output } from './select-list.js';

export interface Table extends Schema {
  /** About how many bytes it has. */
  readonly size?: number | undefined;
  /** For an open table: the names that its records have, or at least those of them that the query spells. If `wanted` is one, others may be left out. */
  readonly known?: ((wanted?: string) => readonly string[]) | undefined;
  /** For an open input: names that none of its records has, as the query spells them. */
  readonly lacks?: readonly string[] | undefined;
}

/** All that a query's names can refer to. */
export interface Catalog {
  /** With no size it is taken to be live. */
  readonly input: Table;
  /** Columns that describe an input record and are no part of `*`, such as a Kafka offset. */
  readonly facts: readonly Field[];
  readonly tables: ReadonlyMap<string, Table>;
  /** Those of the query's files that it may read. */
  readonly files: NamedFiles;
  readonly params: ReadonlyMap<string, Literal>;
  /** Those of the `params` whose types alone are known. */
  readonly placeholders?: ReadonlySet<string> | undefined;
  /** The user's own, by lower-case name. They hide built-in ones. */
  readonly functions: ReadonlyMap<string, Definition>;
  /** The watermark's delay, in microseconds. */
  readonly watermark: Int64 | undefined;
}

/** A path of an open table, whose presence in the data shows whether the query has a mistake. */
export interface Watch {
  readonly table: string | undefined;
  readonly path: readonly string[];
  /**
   * `read`: the query reads it, so it should appear. `quoted`: the query has it as a double-quoted
   * string, and `shadowed`: the query took the name from a lookup, so it should not.
   */
  readonly why: 'read' | 'quoted' | 'shadowed';
  /** A table of an outer query that has the name too, and may have been meant. */
  readonly hides?: string | undefined;
}

/** One thing that a name or `*` can find: a column, or an open record that answers to any name. */
export interface Entry<Value extends Expr = Column> {
  readonly name: string;
  readonly value: Value;
  readonly qualifier?: string | undefined;
  /** Present for an open record, whose `name` means nothing. */
  readonly open?: OpenRecord | undefined;
  /** No part of a bare `*`. A `fact` is no part of any, and a `duplicate` needs its qualifier. */
  readonly hidden?: 'fact' | 'duplicate' | undefined;
  /** Whether it was named in a select list, and so takes the place of an open record's field of that name. */
  readonly replaces?: boolean | undefined;
  /** For a path with no alias: the whole path, which names it where its last part would clash. */
  readonly longName?: string | undefined;
  /** For what a star has brought: its table's name, or else empty. It tells apart the result's columns of one name. */
  readonly table?: string | undefined;
}

/** The entries that a bare `*` stands for. */
export function shownOf(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ hidden }) => !hidden);
}

export interface OpenRecord {
  /** Where its fields are in a table's records, if that is known. */
  readonly origin?: Pick<Watch, 'table' | 'path'> | undefined;
  readonly known?: Table['known'];
  readonly lacks?: Table['lacks'];
  /** For a lateral view's record: it, laid over the records before it. Bare names are looked up there. */
  readonly overlaid?: Column;
  /** Whether a name means an outer query's column, if one has it, sooner than a field of this. */
  readonly yields?: boolean | undefined;
}

export interface Relation {
  readonly plan: Plan;
  readonly entries: readonly Entry[];
}

/** Hears what each part of a query turns out to mean. */
export interface Listener {
  onExpression(syntax: Syntax, expr: Expr, env: Environment): void;
  onSelect?(select: Select, outputs: readonly Output[], readsSource: boolean): void;
  onTable?(from: From, entries: readonly Entry[]): void;
  /** `select` is what the PIVOT stands for. */
  onPivot?(pivot: Pivot, select: Select): void;
}

/** A subquery that is being analyzed. */
export interface Enclosure {
  /** The entries of the query just around it. */
  readonly entries: readonly Entry[];
  /** The aggregates that are written in it but belong to that query, by the column that stands for each. */
  readonly aggregates: Map<Column, Expr>;
  /** Whether a missing FROM is likelier to mean one row than the input. */
  readonly isOfOuterRow: boolean;
}

/** What all parts of one analysis share. */
export interface Context {
  readonly sql: string;
  readonly catalog: Catalog;
  readonly builder: Builder;
  readonly listener?: Listener | undefined;
  readonly watches: Watch[];
  /** The names in FROM that were taken to mean the input, folded. */
  readonly inputNames: Set<string>;
  /** The aliases of all select lists, folded. People expect WHERE to see them, and are told that it does not. */
  readonly aliases: Set<string>;
  /** Double-quoted strings that spell the name of a column. */
  readonly quotedColumns: Set<string>;
  /** The common table expressions in scope, by folded name. Each use gets columns of its own. */
  readonly commonTables: ReadonlyMap<string, () => Relation>;
  /** Whether this is a subquery, a common table or a side of UNION. */
  readonly nested: boolean;
  /** Whether this is within a LATERAL subquery, where no FROM means one row. */
  readonly lateral?: boolean;
  /** Within a table of WITH RECURSIVE: the UNION that recurs, and what analyzes it. */
  readonly recursion?: { readonly union: SetOperation; analyzeUnion(context: Context): Relation } | undefined;
  /** The subqueries that this stands in, innermost last. */
  readonly subqueries: readonly Enclosure[];
  /** Analyzes a nested query. Clauses get it here because they and queries contain each other. */
  readonly analyzeQuery: (query: Query, context: Context, outer: Scope | undefined) => Relation;
}

/** Runs one step of the analysis, and points any error from it at `span`. */
export function at<Result>(span: Span, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw withDetails(error, { span });
  }
}
