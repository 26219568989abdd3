import type { Span } from '../errors/span.js';
import { BOOLEAN, type SqlType, VOID } from '../types/types.js';
import type { Value } from '../values/value.js';
import type { Kernel } from './kernels.js';
import { balance, findNodes, replaceDown, someNode, termsOf } from './traverse.js';

/** A resolved expression: every name is bound and every type known. Operators and casts are calls. */
export type Expr =
  Literal | Column | Variable | Call | Logical | Case | Coalesce | Let | Shared | Lambda | Deferred;

interface Node<Kind, Children extends readonly Expr[] = readonly []> {
  readonly kind: Kind;
  readonly type: SqlType;
  readonly children: Children;
}

export interface Literal extends Node<'literal'> {
  readonly value: Value;
}

/** One column of a plan's rows. `id` is its identity; `name` is for people. */
export interface Column extends Node<'column'> {
  readonly id: number;
  readonly name: string;
}

/** A name that the nearest enclosing `let` or lambda binds. */
export interface Variable extends Node<'variable'> {
  readonly name: string;
}

export interface Call extends Node<'call', readonly Expr[]> {
  readonly name: string;
  /** Gives the kernel for one run. */
  readonly start: () => Kernel;
  /** By child: whether a NULL there makes the result NULL. */
  readonly strict: readonly boolean[];
  /** The constant arguments that the kernel has taken in, such as the patterns of LIKE ANY. */
  readonly prepared: readonly Literal[];
  readonly volatile: boolean;
  /** Present for an async function: how many calls may be under way. */
  readonly concurrency?: number | undefined;
  /** Present where it stands for a parameter whose value comes only with each run. */
  readonly parameter?: string;
}

export type Logical = Node<'and' | 'or', readonly [Expr, Expr]>;

/** The children are each WHEN and THEN, then ELSE. */
export type Case = Node<'case', readonly Expr[]>;

export type Coalesce = Node<'coalesce', readonly Expr[]>;

/** Computes a value once, for a body that uses it several times. */
export interface Let extends Node<'let', readonly [value: Expr, body: Expr]> {
  readonly name: string;
}

/** One of several copies of an expression. Whichever a row reaches first computes it for them all. */
export interface Shared extends Node<'shared', readonly [Expr]> {
  readonly name: string;
}

/** Its type is its body's. It is only ever the child of a call. */
export interface Lambda extends Node<'lambda', readonly [body: Expr]> {
  readonly parameters: readonly string[];
}

/** An aggregate, window function or subquery, until the analyzer has moved it into the plan. */
export interface Deferred extends Node<'deferred', readonly Expr[]> {
  readonly role: 'aggregate' | 'window' | 'subquery';
  /** With the children, it tells one computation from another. */
  readonly name: string;
  readonly span: Span;
}

export function literal(type: SqlType, value: Value): Literal {
  return { kind: 'literal', type, value, children: [] };
}

export const TRUE = literal(BOOLEAN, true);
export const FALSE = literal(BOOLEAN, false);
export const NULL = literal(VOID, null);

export function variable(name: string, type: SqlType): Variable {
  return { kind: 'variable', name, type, children: [] };
}

/** The `start` of a kernel that has no state. */
export function always(kernel: Kernel): () => Kernel {
  return () => kernel;
}

/** A call that no definition describes: a cast, a field access, a step of `*`. */
export function builtInCall(
  name: string,
  type: SqlType,
  children: readonly Expr[],
  kernel: Kernel,
  { prepared = [], strict = true }: { prepared?: readonly Literal[]; strict?: boolean } = {},
): Call {
  const start = always(kernel);
  return {
    kind: 'call',
    name,
    type,
    children,
    start,
    strict: children.map(() => strict),
    prepared,
    volatile: false,
  };
}

export function placeholder(parameter: string, type: SqlType): Call {
  const unfilled = (): never => {
    throw new Error(`The parameter :${parameter} has not been filled in.`);
  };
  return { ...builtInCall(`:${parameter}`, type, [], unfilled), parameter };
}

export function isPlaceholder(expr: Expr): expr is Call & { parameter: string } {
  return expr.kind === 'call' && expr.parameter !== undefined;
}

export function asyncCallsIn(expr: Expr): (Call & { concurrency: number })[] {
  return findNodes(
    [expr],
    (node): node is Call & { concurrency: number } => node.kind === 'call' && node.concurrency !== undefined,
  );
}

export function isAsync(expr: Expr): boolean {
  return asyncCallsIn(expr).length > 0;
}

/** A balanced AND or OR of any number of terms. */
export function chain(kind: 'and' | 'or', terms: readonly Expr[]): Expr {
  if (terms.length === 0) return kind === 'and' ? TRUE : FALSE;
  return balance(terms, (left, right) => ({ kind, type: BOOLEAN, children: [left, right] }));
}

/** The terms that a condition ANDs, less those that are plainly true. */
export function conjunctsOf(condition: Expr): Expr[] {
  return termsOf('and', condition).filter((term) => term.kind !== 'literal' || term.value !== true);
}

export function caseWhen(...branches: Expr[]): Case {
  return { kind: 'case', type: branches[1].type, children: branches };
}

/** The expression, if it is a call of one of these names. */
export function callOf(expr: Expr, ...names: string[]): Call | undefined {
  return expr.kind === 'call' && names.includes(expr.name) ? expr : undefined;
}

/** All that was given to a call: what it computes for each row, then what it has prepared. */
export function argumentsOf(call: Call): Expr[] {
  return [...call.children, ...call.prepared];
}

/** The text of a literal that holds plain text. */
export function textOf(expr: Expr): string | undefined {
  return expr.kind === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;
}

export function isVolatile(expr: Expr): boolean {
  return someNode(expr, (node) => node.kind === 'call' && node.volatile);
}

export function columnsIn(expr: Expr): Column[] {
  return findNodes([expr], (node) => node.kind === 'column');
}

export function readsOnly(expr: Expr, columns: readonly Column[]): boolean {
  return !someNode(expr, (node) => node.kind === 'column' && !columns.some(({ id }) => id === node.id));
}

export function readsAny(expr: Expr, columns: ReadonlySet<Column>): boolean {
  return someNode(expr, (node) => node.kind === 'column' && columns.has(node));
}

/** Whether it has the same value for every row. `bound` names the variables that it may use. */
export function isConstant(expr: Expr, bound: readonly string[] = []): boolean {
  switch (expr.kind) {
    case 'column':
    case 'deferred':
      return false;
    case 'variable':
      return bound.includes(expr.name);
    case 'lambda':
      return isConstant(expr.children[0], [...bound, ...expr.parameters]);
    case 'let':
      return isConstant(expr.children[0], bound) && isConstant(expr.children[1], [...bound, expr.name]);
    default:
      if (expr.kind === 'call' && (expr.volatile || expr.concurrency || expr.parameter)) return false;
      return expr.children.every((child) => isConstant(child, bound));
  }
}

/** Replaces columns, by id. */
export function substitute(expr: Expr, replacements: ReadonlyMap<number, Expr>): Expr {
  return replaceDown(expr, (node) => (node.kind === 'column' ? replacements.get(node.id) : undefined));
}

/** The name of the call that reads a field. Its one prepared constant is the field's name. */
export const FIELD = '.';

/** For `a.b.c`: the expression `a`, and the names after it. */
export function splitPath(expr: Expr): { base: Expr; path: string[] } {
  const path: string[] = [];
  let base = expr;
  for (; base.kind === 'call' && base.name === FIELD; base = base.children[0]) {
    path.unshift(base.prepared[0].value as string);
  }
  return { base, path };
}
