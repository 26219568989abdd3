import type { Span } from '../errors/span.js';
import type { SqlType } from '../types/types.js';
import type { Value } from '../values/value.js';
import type { Query, SortItem, WindowSpec } from './query.js';

/** An expression as it was typed: no name is bound, and no type is known. */
export type Syntax =
  | LiteralSyntax
  | DatetimeSyntax
  | NameSyntax
  | ParameterSyntax
  | StarSyntax
  | FieldSyntax
  | AliasSyntax
  | CallSyntax
  | CastSyntax
  | LambdaSyntax
  | SubquerySyntax
  | ListTestSyntax
  | CaseSyntax
  | GroupingSyntax
  | Node<'index', readonly [base: Syntax, index: Syntax]>
  | Node<'and' | 'or', readonly [Syntax, Syntax]>
  | Node<'between', readonly [value: Syntax, low: Syntax, high: Syntax]>
  | Node<'coalesce', readonly Syntax[]>;

interface Node<Kind, Children extends readonly Syntax[] = readonly []> {
  readonly kind: Kind;
  readonly children: Children;
  readonly span: Span;
}

export interface LiteralSyntax extends Node<'literal'> {
  readonly type: SqlType;
  readonly value: Value;
  /** People who know other SQL dialects mean a name by `"x"`, and get a warning. */
  readonly doubleQuoted?: boolean;
}

/** `DATE '…'` and its like, whose value depends on the query's time zone. */
export interface DatetimeSyntax extends Node<'datetime'> {
  readonly type: SqlType;
  readonly text: string;
}

/** `a` or `a.b.c`. Which parts name a table, a column or a field is for the analyzer to say. */
export interface NameSyntax extends Node<'name'> {
  readonly parts: readonly string[];
  /** Whether the first part was in backticks or brackets. */
  readonly quoted: boolean;
}

export interface ParameterSyntax extends Node<'parameter'> {
  readonly name: string;
}

/** `*`, `t.*` or `a.b.*`, with its EXCEPT list. */
export interface StarSyntax extends Node<'star'> {
  readonly qualifier: readonly string[];
  readonly except: readonly NameSyntax[];
  /** For `|> AGGREGATE … GROUP BY 2`: the one column that is meant, from 1. */
  readonly position?: number;
}

/** `.name` after something that is not a name, as in `f(x).a`. */
export interface FieldSyntax extends Node<'field', readonly [Syntax]> {
  readonly name: string;
}

/** `x AS name` inside `struct(…)` or a row constructor. */
export interface AliasSyntax extends Node<'alias', readonly [Syntax]> {
  readonly name: string;
}

/** A function or an operator. `name` is in lower case. */
export interface CallSyntax extends Node<'call', readonly Syntax[]> {
  readonly name: string;
  readonly distinct?: boolean;
  readonly ignoreNulls?: boolean;
  readonly filter?: Syntax;
  readonly withinGroup?: readonly SortItem[];
  readonly over?: WindowSpec;
  /** What names its result. For `a:b.c`, which is a call of `variant_get`, it is `c`. */
  readonly label?: string;
}

export interface CastSyntax extends Node<'cast', readonly [Syntax]> {
  readonly type: SqlType;
  /** TRY_CAST. */
  readonly lenient: boolean;
}

export interface LambdaSyntax extends Node<'lambda', readonly [body: Syntax]> {
  readonly parameters: readonly string[];
}

/** `(SELECT …)`, `EXISTS (…)` or `x IN (SELECT …)`, whose one child is `x`. */
export interface SubquerySyntax extends Node<'subquery', readonly Syntax[]> {
  readonly use: 'scalar' | 'exists' | 'in';
  readonly query: Query;
}

/** `x IN (…)` or `x [NOT] LIKE ALL (…)`: the children are `x`, then the list. ANY covers SOME. */
export interface ListTestSyntax extends Node<'list', readonly Syntax[]> {
  readonly test: 'in' | `${'' | 'not '}${'like' | 'ilike'} ${'any' | 'all'}`;
}

/** The children are the operand if there is one, then each WHEN and THEN, then ELSE (NULL if none). */
export interface CaseSyntax extends Node<'case', readonly Syntax[]> {
  readonly hasOperand: boolean;
}

/** `grouping(key)` or `grouping_id(keys)`. */
export interface GroupingSyntax extends Node<'grouping', readonly Syntax[]> {
  readonly name: 'grouping' | 'grouping_id';
}
