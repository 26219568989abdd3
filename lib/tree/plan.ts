import { isUntyped } from '../types/traits.js';
import type { Int64, Present } from '../values/value.js';
import { type Column, chain, type Expr } from './expression.js';
import type { Aggregator, RowsKernel, WindowKernel } from './kernels.js';
import type { Frame, SortDirection } from './query.js';

/**
 * A resolved query. The nodes that hold state (aggregate, window, sort, distinct) read plain
 * columns: a projection below them computes whatever can fail, so a bad record never reaches them.
 */
export type Plan =
  | Scan
  | Rows
  | Filter
  | Project
  | Generate
  | Join
  | Aggregate
  | Window
  | Sort
  | Distinct
  | Limit
  | Union
  | With
  | Reference
  | Recursive;

interface Node<Kind, Children extends readonly Plan[] = readonly [Plan]> {
  readonly kind: Kind;
  readonly children: Children;
}

export interface Scan extends Node<'scan', readonly []> {
  /** A lookup table's name, or undefined for the input. */
  readonly table: string | undefined;
  readonly reads: readonly Read[];
}

export type Read =
  /** An empty path is the whole record. */
  | { readonly column: Column; readonly path: readonly string[]; readonly trusted?: boolean | undefined }
  /** Something known about the record, such as its file's name. */
  | { readonly column: Column; readonly fact: string };

/** A declared column is read for every record, because that is what checks it. */
export function isChecked(read: Read): boolean {
  return 'path' in read && !read.trusted && !isUntyped(read.column.type);
}

export interface Rows extends Node<'rows', readonly []> {
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Expr[])[];
}

export interface Filter extends Node<'filter'> {
  readonly condition: Expr;
}

export interface Item {
  readonly column: Column;
  readonly expr: Expr;
}

export interface Project extends Node<'project'> {
  readonly items: readonly Item[];
}

export interface Generate extends Node<'generate'> {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly kernel: RowsKernel;
  readonly outer: boolean;
  readonly columns: readonly Column[];
}

/**
 * The right side is held in memory, and the left streams past it. In a dependent join the right side
 * reads the left side's columns. Decorrelation removes those before a plan runs.
 */
export type Join = Node<'join', readonly [left: Plan, right: Plan]> &
  (
    | {
        readonly type: JoinType;
        readonly condition: Expr;
      }
    /** Adds to each left row, for each condition, whether some right row meets it. */
    | { readonly type: 'mark'; readonly marks: readonly Item[] }
  );

/** `single` is a left join that allows one match, and `first` one that takes the first. */
export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'single' | 'first';

export interface AggregateCall {
  readonly column: Column;
  readonly name: string;
  readonly aggregator: Aggregator;
  readonly args: readonly Column[];
  readonly skipsNull: readonly boolean[];
  readonly distinct: boolean;
  readonly filter: Column | undefined;
}

export interface Aggregate extends Node<'aggregate'> {
  readonly keys: readonly Column[];
  readonly calls: readonly AggregateCall[];
  readonly watermark?: EventTime | undefined;
}

/** The time window among the grouping keys, for a watermark to close. */
export interface EventTime {
  readonly window: Column;
  /** Whether that is the last of the row's windows. */
  readonly isLast: Column;
  readonly time: Column;
  readonly delay: Int64;
  /** Whether windows that touch are one. */
  readonly isSession: boolean;
  /** Whether the rows come in order of time, from a sort or from closed windows, so that the run's clock plays no part. */
  readonly isOrdered: boolean;
}

export interface SortKey extends SortDirection {
  readonly column: Column;
}

/** For ROWS, a count. For RANGE, what moves the current row's sort key to the frame's edge. */
export type FrameOffset = number | ((key: Present) => Present);

export type WindowCall = { readonly frame: Frame<FrameOffset> } & (
  | AggregateCall
  | {
      readonly column: Column;
      readonly name: string;
      readonly kernel: WindowKernel;
      readonly args: readonly Column[];
    }
);

export interface Window extends Node<'window'> {
  readonly partitionBy: readonly Column[];
  readonly orderBy: readonly SortKey[];
  readonly calls: readonly WindowCall[];
  /** How many leading rows of each partition are wanted. Only where `row_number` is the one call. */
  readonly top?: number | undefined;
}

export interface Sort extends Node<'sort'> {
  readonly keys: readonly SortKey[];
  /** How many leading rows are wanted. */
  readonly top: number | undefined;
}

/** Passes the first row of each key. */
export interface Distinct extends Node<'distinct'> {
  readonly keys?: readonly Column[];
  /** With it, a key is forgotten once the watermark has passed its row's time. */
  readonly watermark?: Pick<EventTime, 'time' | 'delay'>;
}

export interface Limit extends Node<'limit'> {
  readonly count: number;
  readonly offset: number;
}

/** Each child gives its columns in the order of `columns`. */
export interface Union extends Node<'union', readonly Plan[]> {
  readonly columns: readonly Column[];
}

/** Computes the definition's rows once, and keeps them for the body's references. */
export interface With extends Node<'with', readonly [definition: Plan, body: Plan]> {
  readonly id: number;
}

/** Reads the rows of the enclosing `with` of this id, or the last round's rows of the `recursive`. */
export interface Reference extends Node<'reference', readonly []> {
  readonly id: number;
  readonly columns: readonly Column[];
  /** By column: its position in the rows that are read. */
  readonly positions: readonly number[];
  /** The rows that a LIMIT above it allows to a recursion in the table's definition. */
  readonly maxRows?: number;
}

/** The anchor's rows, then those of the step, run on each round's rows until it gives none. Columns pair by position. */
export interface Recursive extends Node<'recursive', readonly [anchor: Plan, step: Plan]> {
  readonly id: number;
  readonly columns: readonly Column[];
  readonly distinct: boolean;
  readonly maxLevels: number;
  readonly maxRows: number;
}

/** The columns of a plan's rows, in order. */
export function outputOf(plan: Plan): readonly Column[] {
  const columnsOf = (holders: readonly { column: Column }[]): Column[] => holders.map(({ column }) => column);
  switch (plan.kind) {
    case 'scan':
      return columnsOf(plan.reads);
    case 'rows':
    case 'union':
    case 'reference':
    case 'recursive':
      return plan.columns;
    case 'with':
      return outputOf(plan.children[1]);
    case 'project':
      return columnsOf(plan.items);
    case 'generate':
      return [...outputOf(plan.children[0]), ...plan.columns];
    case 'join':
      return [
        ...outputOf(plan.children[0]),
        ...(plan.type === 'mark' ? columnsOf(plan.marks) : outputOf(plan.children[1])),
      ];
    case 'aggregate':
      return [...plan.keys, ...columnsOf(plan.calls)];
    case 'window':
      return [...outputOf(plan.children[0]), ...columnsOf(plan.calls)];
    default:
      return outputOf(plan.children[0]);
  }
}

/** The node with each of its own expressions rewritten. It is the same object where none changed. */
export function mapExpressions(plan: Plan, rewrite: (expr: Expr) => Expr): Plan {
  let changed = false;
  const visit = (expr: Expr): Expr => {
    const rewritten = rewrite(expr);
    changed ||= rewritten !== expr;
    return rewritten;
  };
  const visitItem = ({ column, expr }: Item): Item => ({ column, expr: visit(expr) });
  const rebuilt = (): Plan => {
    if (plan.kind === 'rows') return { ...plan, rows: plan.rows.map((row) => row.map(visit)) };
    if (plan.kind === 'project') return { ...plan, items: plan.items.map(visitItem) };
    if (plan.kind === 'generate') return { ...plan, args: plan.args.map(visit) };
    if ('marks' in plan) return { ...plan, marks: plan.marks.map(visitItem) };
    return 'condition' in plan ? { ...plan, condition: visit(plan.condition) } : plan;
  };
  const result = rebuilt();
  return changed ? result : plan;
}

export function expressionsOf(plan: Plan): Expr[] {
  const found: Expr[] = [];
  mapExpressions(plan, (expr) => {
    found.push(expr);
    return expr;
  });
  return found;
}

export function filter(child: Plan, condition: Expr): Filter {
  return { kind: 'filter', condition, children: [child] };
}

/** The child, filtered by the terms if there are any. */
export function filterBy(child: Plan, terms: readonly Expr[]): Plan {
  return terms.length === 0 ? child : filter(child, chain('and', terms));
}

export function join(type: JoinType, left: Plan, right: Plan, condition: Expr): Join {
  return { kind: 'join', type, condition, children: [left, right] };
}

export function project(child: Plan, items: readonly Item[]): Project {
  return { kind: 'project', items, children: [child] };
}

/** Each different row, once. */
export function distinct(child: Plan): Distinct {
  return { kind: 'distinct', keys: outputOf(child), children: [child] };
}

export function passing(columns: readonly Column[]): Item[] {
  return columns.map((column) => ({ column, expr: column }));
}

/** The child's columns, and some more. */
export function extend(child: Plan, items: readonly Item[]): Plan {
  return items.length === 0 ? child : project(child, [...passing(outputOf(child)), ...items]);
}

export function definitionsIn(plan: Project): Map<number, Expr> {
  return new Map(plan.items.map(({ column, expr }) => [column.id, expr]));
}

/** What a query with nothing in its FROM reads. */
export const ONE_ROW: Rows = { kind: 'rows', columns: [], rows: [[]], children: [] };

export function isOneRow(plan: Plan): boolean {
  return plan.kind === 'rows' && plan.rows.length === 1 && plan.columns.length === 0;
}
