import type { Span } from '../errors/span.js';
import type { CallSyntax, Syntax } from './syntax.js';

/** A whole query as it was typed. */
export interface Query {
  readonly with: readonly CommonTable[];
  readonly body: Select | Union | Values | Nested;
  readonly orderBy: readonly SortItem[];
  readonly limit?: Syntax;
  readonly offset?: Syntax;
  readonly span: Span;
}

export interface CommonTable {
  readonly alias: TableAlias;
  readonly query: Query;
}

export interface Select {
  readonly kind: 'select';
  readonly distinct: boolean;
  /** A query that begins at WHERE has one star, with an empty span. */
  readonly items: readonly SelectItem[];
  /** Absent where the input is implied. */
  readonly from?: From;
  readonly lateralViews: readonly LateralView[];
  readonly where?: Syntax;
  readonly groupBy?: readonly Syntax[] | 'all';
  readonly having?: Syntax;
  readonly windows: readonly { readonly name: string; readonly spec: WindowSpec }[];
  readonly span: Span;
}

export interface SelectItem {
  readonly expression: Syntax;
  /** None, one, or several for a generator: `AS (k, v)`. */
  readonly aliases: readonly string[];
}

/** A chain of one kind of UNION, flat, so that its length is not depth. */
export interface Union {
  readonly kind: 'union';
  readonly all: boolean;
  readonly operands: readonly Query['body'][];
  readonly span: Span;
}

export interface Values {
  readonly kind: 'values';
  readonly rows: readonly (readonly Syntax[])[];
  readonly alias?: TableAlias;
  readonly span: Span;
}

/** A query in parentheses. */
export interface Nested {
  readonly kind: 'nested';
  readonly query: Query;
  readonly alias?: TableAlias;
  readonly span: Span;
}

export type From = TableName | TableFunction | Nested | Values | Join;

export interface TableName {
  readonly kind: 'table';
  /** For `FROM 'path'`, the path in its quotes. */
  readonly name: string;
  readonly path?: string;
  readonly alias?: TableAlias;
  readonly span: Span;
}

/** A generator in FROM: `FROM explode(array(1, 2)) AS t(n)`. */
export interface TableFunction {
  readonly kind: 'function';
  readonly call: CallSyntax;
  readonly alias?: TableAlias;
  readonly span: Span;
}

export type JoinType = 'inner' | 'left' | 'semi' | 'anti';

/** A cross join, or a comma, is an inner join with no condition. */
export interface Join {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: From;
  readonly right: From;
  readonly on?: Syntax;
  readonly using?: readonly string[];
  readonly span: Span;
}

export interface TableAlias {
  readonly name: string;
  readonly columns: readonly string[];
}

export interface LateralView {
  readonly outer: boolean;
  readonly call: CallSyntax;
  /** Its name is empty where none was typed. */
  readonly alias: TableAlias;
}

export interface SortDirection {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface SortItem extends SortDirection {
  readonly expression: Syntax;
}

export interface WindowSpec {
  /** The named window that this one is, or extends. */
  readonly base?: string;
  readonly partitionBy: readonly Syntax[];
  readonly orderBy: readonly SortItem[];
  readonly frame?: Frame<Syntax>;
  readonly span: Span;
}

export interface Frame<Offset> {
  readonly unit: 'rows' | 'range';
  readonly start: FrameBound<Offset>;
  readonly end: FrameBound<Offset>;
}

export type FrameBound<Offset> =
  | { readonly kind: 'unbounded' | 'current' }
  | { readonly kind: 'preceding' | 'following'; readonly offset: Offset };
