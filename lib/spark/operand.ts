import type { Context } from '../analyzer/context.js';
import { type Environment, resolve } from '../analyzer/expression.js';
import type { Scope } from '../analyzer/scope.js';
import type { Output } from '../analyzer/select-list.js';
import { excerpt } from '../errors/display.js';
import type { Expr } from '../tree/expression.js';
import type { Query } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { isDatetime, isNumeric, isUntyped } from '../types/traits.js';
import type { SqlType } from '../types/types.js';
import type { Meanings } from './meaning.js';
import { cannotExport } from './refusal.js';

/** What all parts of one translation share. */
export interface Translation {
  readonly meanings: Meanings;
  /** Analyzes what has been translated, with the types that Spark will see. */
  readonly context: Context;
  /** Expressions get it here because they and queries contain each other. */
  readonly translateQuery: (query: Query, translation: Translation, outer: Scope | undefined) => Query;
}

/** Where a translated expression stands. */
export interface TranslationScope extends Translation, Environment {
  /** The select list, in a clause where Spark would prefer a column to an alias of the same name. */
  readonly weakAliases?: readonly Output[] | undefined;
  /** In a select list: the items before this one, each with its translation. */
  readonly earlierItems?: readonly { readonly name: string; readonly source: Syntax }[] | undefined;
  /** The translated `window(…)` call, which must be spelt alike wherever it stands. */
  readonly timeWindowCall?: Syntax | undefined;
}

/** A translated expression, with its type in each engine. */
export interface Operand {
  readonly syntax: Syntax;
  /** In Spark. */
  readonly type: SqlType;
  /** In sqlx. */
  readonly meant: SqlType;
  /** For a CSV column in which every cell spells a number: the type that holds them all. */
  readonly spells?: SqlType | undefined;
}

/** `expr` is what the expression resolves to in sqlx, if the analyzer has reached it. */
export function makeOperand(
  syntax: Syntax,
  type: SqlType,
  expr: Expr | undefined,
  { meanings }: Translation,
): Operand {
  return { syntax, type, meant: expr?.type ?? type, spells: expr && meanings.numerals.get(expr) };
}

export function sparkType(syntax: Syntax, place: TranslationScope): SqlType {
  return resolve(syntax, place).type;
}

/** Whether sqlx reads it as whatever it meets, while Spark has it as a STRING. */
export function isLooseText({ type, meant }: Operand): boolean {
  return type.kind === 'string' && isUntyped(meant);
}

/** Types of one kind meet without a change of meaning. */
export function kindOf(type: SqlType): string {
  return isNumeric(type) ? 'number' : isDatetime(type) ? 'datetime' : type.kind;
}

export function differInKind(types: readonly SqlType[]): boolean {
  return new Set(types.map(kindOf).filter((kind) => kind !== 'void')).size > 1;
}

export function holds(type: SqlType, kind: SqlType['kind']): boolean {
  if (type.kind === 'array') return holds(type.element, kind);
  if (type.kind === 'map') return holds(type.key, kind) || holds(type.value, kind);
  return type.kind === 'struct' ? type.fields.some((field) => holds(field.type, kind)) : type.kind === kind;
}

/** Spark can pass a VARIANT on and cast it, but cannot compare it, compute with it or look inside it. */
export function mixedKinds({ span }: Syntax, { context }: Translation): Error {
  const typed = excerpt(context.sql.slice(span.start, span.end));
  return cannotExport(
    `This use of ${typed}, whose values have no one type,`,
    'Give it one with CAST, variant_get or --schema.',
    span,
  );
}
