import type { Builder } from '../analyzer/builder.js';
import { builtInCall, type Column, callOf, type Expr, readsAny } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { innerTypes, isFloating, sameType } from '../types/traits.js';
import { type SqlType, STRING } from '../types/types.js';
import { exactKey } from '../values/key.js';
import { DisjointSets } from './disjoint-sets.js';

const EXACT = 'exact';

/** Whether equal values of a type are the same in every way. `0.0 = -0.0` holds, and so does an untyped `1 = '1'`. */
export function equalMeansSame(type: SqlType): boolean {
  if (type.kind === 'variant' || type.kind === 'map' || isFloating(type)) return false;
  return innerTypes(type).every(equalMeansSame);
}

/** What is equal for two values exactly where nothing can tell them apart. */
export function identityOf(value: Expr): Expr {
  return equalMeansSame(value.type)
    ? value
    : builtInCall(EXACT, STRING, [value], exactKey as Kernel, { strict: false });
}

export function identical(builder: Builder, one: Expr, other: Expr): Expr {
  return builder.call('equal_null', [identityOf(one), identityOf(other)]);
}

/** The operands of `=` or `<=>`. */
export function equatedBy(term: Expr): readonly Expr[] | undefined {
  return callOf(term, '=', 'equal_null')?.children;
}

/** The two values that can stand for each other wherever the term holds, if there are such. */
export function interchangeableBy(term: Expr): readonly Expr[] | undefined {
  const sides = equatedBy(term);
  if (!sides || !equalMeansSame(sides[0].type)) return undefined;
  const values = sides.every((side) => callOf(side, EXACT))
    ? sides.map((side) => side.children[0] as Expr)
    : sides;
  return sameType(values[0].type, values[1].type) ? values : undefined;
}

/** Whether a join of these sides can hash its rows by the term. */
export function isKeyBetween(term: Expr, left: ReadonlySet<Column>, right: ReadonlySet<Column>): boolean {
  const sides = equatedBy(term);
  const hasSide = (own: ReadonlySet<Column>, other: ReadonlySet<Column>): boolean =>
    sides?.some((side) => readsAny(side, own) && !readsAny(side, other)) ?? false;
  return hasSide(left, right) && hasSide(right, left);
}

/** For `a = b`, where two columns that are equal are the same: those columns. */
export function columnsEquatedBy(term: Expr): readonly [Column, Column] | undefined {
  const [one, other] = (callOf(term, '=') && interchangeableBy(term)) ?? [];
  return one?.kind === 'column' && other.kind === 'column' && one !== other ? [one, other] : undefined;
}

/** The sets of columns that have one value wherever all the terms hold. */
export function equalColumns(terms: readonly Expr[]): DisjointSets<Column> {
  const sets = new DisjointSets<Column>();
  for (const pair of terms.map(columnsEquatedBy)) if (pair) sets.merge(...pair);
  return sets;
}
