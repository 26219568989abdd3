import type { TextTest } from '../../formats/reader.js';
import { likeShape } from '../../functions/pattern/like-shape.js';
import { SHAPE_TESTS } from '../../optimizer/expressions/simplify-like.js';
import { argumentsOf, type Column, callOf, type Expr, textOf } from '../../tree/expression.js';
import { isNumeric, isText, isUntyped, sameType } from '../../types/traits.js';
import { NUMBER } from '../../types/types.js';
import type { Variant } from '../../values/value.js';
import { holdsNumber } from '../../values/variant.js';

// These find the parts of an expression that a reader can answer from a field's bytes.

/** Past this many, one pass over decoded text beats a search of the bytes for each. */
const MOST_SEARCHES = 4;

/** The untyped column that `expr` is, or is the text or VARIANT of. */
function fieldBehind(expr: Expr): Column | undefined {
  const keepsText = isText(expr.type) || (expr.type.kind === 'variant' && !expr.type.holds);
  const inner = (keepsText && callOf(expr, 'cast')?.children[0]) || expr;
  return inner.kind === 'column' && isUntyped(inner.type) ? inner : undefined;
}

/** A test of a field's text against constant texts. */
export function textTestIn(expr: Expr): { field: Column; test: TextTest; negated: boolean } | undefined {
  if (expr.kind !== 'call' || expr.children.length === 0) return undefined;
  const [subject, ...constants] = argumentsOf(expr);
  const [field, texts] = [fieldBehind(subject), constants.map(textOf)];
  if (!field || texts.length === 0 || !texts.every((text) => text !== undefined)) return undefined;

  const negated = expr.name === '<>';
  const named = Object.entries(SHAPE_TESTS).find(([, name]) => name === expr.name)?.[0] as
    | TextTest['kind']
    | undefined;
  const kind = negated || expr.name === 'in' ? 'equals' : named;
  if (kind) return { field, test: { kind, texts }, negated };

  const shapes =
    expr.name === 'like any' && texts.length <= MOST_SEARCHES ? texts.map((text) => likeShape(text)) : [];
  const [first] = shapes;
  if (!first || shapes.some((shape) => shape?.kind !== first.kind)) return undefined;
  return { field, test: { kind: first.kind, texts: shapes.map((shape) => shape?.text as string) }, negated };
}

const NUMERIC_COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', 'in'];
const ARITHMETIC = ['+', '-', '*', '/', '%'];

/** The field that `child` is, if `parent` wants only the number that the field spells. */
export function numberWantedOf(parent: Expr, child: Expr): Column | undefined {
  const cast = callOf(child, 'cast');
  // A cell read as a number has no spelling to keep.
  if (cast && sameType(cast.type, NUMBER) && cast.children[0].type.kind === 'cell')
    return fieldBehind(cast.children[0]);
  if (parent.kind !== 'call') return undefined;
  const others = argumentsOf(parent).filter((other) => other !== child);
  const meetsNumbers = ARITHMETIC.includes(parent.name)
    ? others.every(({ type }) => isNumeric(type) || isUntyped(type))
    : NUMERIC_COMPARISONS.includes(parent.name) && child.type.kind === 'variant' && others.every(isNumber);
  return meetsNumbers && isUntyped(child.type) ? fieldBehind(child) : undefined;
}

function isNumber(expr: Expr): boolean {
  const { type } = callOf(expr, 'cast')?.children[0] ?? expr;
  return (
    isNumeric(type) ||
    (expr.kind === 'literal' &&
      type.kind === 'variant' &&
      expr.value !== null &&
      holdsNumber(expr.value as Variant))
  );
}
