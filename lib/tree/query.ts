import type { Span } from '../errors/span.js';
import type { CallSyntax, NameSyntax, Syntax } from './syntax.js';

/** A whole query as it was typed, but that pipe operators and UNPIVOT have become the SELECTs that they stand for. */
export interface Query {
  readonly with: readonly CommonTable[];
  readonly body: Select | SetOperation | Values | Nested;
  readonly orderBy: readonly SortItem[];
  readonly limit?: Syntax;
  /** LIMIT ALL, which lifts the limit on the rows of a recursion. */
  readonly limitAll?: boolean;
  readonly offset?: Syntax;
  readonly span: Span;
}

export interface CommonTable {
  readonly alias: TableAlias;
  readonly query: Query;
  /** Present under WITH RECURSIVE. */
  readonly recursion?: { readonly maxLevels?: number };
}

export interface Select {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly distinctOn?: readonly Syntax[];
  /** A query that begins at WHERE has one star, with an empty span. */
  readonly items: readonly SelectItem[];
  /** Absent where the input is implied. */
  readonly from?: From;
  readonly lateralViews: readonly LateralView[];
  readonly where?: Syntax;
  readonly groupBy?: readonly GroupItem[] | 'all';
  readonly having?: Syntax;
  readonly qualify?: Syntax;
  readonly windows: readonly { readonly name: string; readonly spec: WindowSpec }[];
  /** Whether the names of its tables stay in sight for the next pipe operator. */
  readonly keepsTables?: boolean;
  /** Whether it comes of a pipe operator that takes no aggregates. */
  readonly ungrouped?: boolean;
  /** Whether it comes of PIVOT, so that its GROUP BY ALL cannot mean a column named `all`. */
  readonly pivoted?: boolean;
  readonly span: Span;
}

export interface SelectItem {
  readonly expression: Syntax;
  /** None, one, or several for a generator: `AS (k, v)`. */
  readonly aliases: readonly string[];
  /** For `AS a.b.c`: the names after the first. */
  readonly fields?: readonly string[];
  /** Whether it takes the place of a column of `*`: it must, it does only in an open record, or it never does. By default it may. */
  readonly replacing?: 'always' | 'fields' | 'never';
}

export type GroupItem = Syntax | GroupingSets;

/** `GROUPING SETS (…)`, `ROLLUP (…)` or `CUBE (…)`. Each item is a list of keys that go together, or more sets. */
export interface GroupingSets {
  readonly kind: 'grouping sets' | 'rollup' | 'cube';
  readonly items: readonly (readonly Syntax[] | GroupingSets)[];
  /** In `GROUP BY a, b GROUPING SETS (…)`: all the keys, in the order that `grouping_id` gives them. */
  readonly keys?: readonly Syntax[];
  readonly span: Span;
}

/** A chain of one operator, flat, so that its length is not depth. */
export interface SetOperation {
  readonly kind: 'union' | 'intersect' | 'except';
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
  /** Whether it is what comes before `|>`, whose tables keep their names. */
  readonly piped?: boolean;
  readonly span: Span;
}

export type From = TableName | TableFunction | Nested | Values | Join | Pivot | Watermarked;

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

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';

/** A cross join, or a comma, is an inner join with no condition. */
export interface Join {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: From;
  readonly right: From;
  readonly on?: Syntax;
  readonly using?: readonly string[];
  readonly natural?: boolean;
  /** Whether the right side can read the left side's columns. */
  readonly lateral?: boolean;
  readonly span: Span;
}

export interface Pivot {
  readonly kind: 'pivot';
  readonly source: From;
  readonly aggregates: readonly SelectItem[];
  readonly columns: readonly NameSyntax[];
  readonly values: readonly SelectItem[];
  readonly alias?: TableAlias;
  readonly span: Span;
}

/** `source WATERMARK time DELAY OF INTERVAL …`. */
export interface Watermarked {
  readonly kind: 'watermark';
  readonly source: From;
  readonly time: SelectItem;
  readonly delay: Syntax;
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

export function isGroupingSets(item: GroupItem | readonly Syntax[]): item is GroupingSets {
  return 'items' in item;
}

/** Every key that a GROUP BY spells out, in order. */
export function groupKeysOf(groupBy: Select['groupBy']): Syntax[] {
  const keysIn = (item: GroupItem | readonly Syntax[]): Syntax[] =>
    isGroupingSets(item) ? [...(item.keys ?? []), ...item.items.flatMap(keysIn)] : [item].flat();
  return groupBy === 'all' ? [] : (groupBy ?? []).flatMap(keysIn);
}
