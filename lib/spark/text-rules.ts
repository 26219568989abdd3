import { literal } from '../parser/nodes.js';
import type { Syntax } from '../tree/syntax.js';
import { isNested, isNumeric, isText, isUntyped, sameType } from '../types/traits.js';
import { DOUBLE, decimalType, INT, type SqlType, STRING } from '../types/types.js';
import { numberSpelledBy } from '../values/spelled.js';
import { ownType, ownValue } from '../values/variant.js';
import { apply, cast, ifPresent, logical, namedStruct, nullAt } from './nodes.js';
import { isLooseText, kindOf, type Operand } from './operand.js';

// sqlx's rules for cells and JSON text, written out as casts.

/** Holds every BIGINT, and fractions too. */
const BESIDE_BIGINT = decimalType(38, 18);

/** Spark's cast reads more than this as a number: `5F`, for one. */
const NUMERAL = String.raw`^\s*([+-]?([\d.]+([eE][+-]?\d+)?|Infinity)|NaN)\s*$`;

const ORDERINGS = ['<', '<=', '>', '>='];
export const COMPARISONS = [...ORDERINGS, '=', '<>', '<=>', 'equal_null'];

/** Text as the number that it spells. Other text is an error, or NULL if the reading is lenient. */
export function asNumber(text: Operand, { lenient = false, fallback = DOUBLE as SqlType } = {}): Syntax {
  const { syntax, spells } = text;
  const constant = syntax.kind === 'literal' ? numberSpelledBy(String(syntax.value), false) : undefined;
  if (constant !== undefined && Number.isFinite(Number(ownValue(constant)))) {
    return literal(ownType(constant), ownValue(constant), syntax.span);
  }
  if (spells || !lenient) return cast(syntax, spells ?? fallback, lenient);
  const numeral = apply(
    'regexp_extract',
    syntax,
    literal(STRING, NUMERAL, syntax.span),
    literal(INT, 0, syntax.span),
  );
  return cast(numeral, fallback, true);
}

/** The cast that sqlx makes of an operand. An object or array becomes text as JSON. */
export function castTo({ syntax, type, meant }: Operand, target: SqlType, lenient = false): Syntax {
  if (isUntyped(meant) && isNested(type) && isText(target)) return apply('to_json', syntax);
  return cast(syntax, target, lenient);
}

/** The operand where only `target` will do. */
export function asType(operand: Operand, target: SqlType): Syntax {
  return isUntyped(operand.meant) && !sameType(operand.type, target)
    ? castTo(operand, target)
    : operand.syntax;
}

/** A struct that sorts as the cell does: numbers first, by value, and then other text. */
export function cellKey(cell: Operand, { keepsCell = false } = {}): Syntax {
  const { syntax } = cell;
  const number = asNumber(cell, { lenient: true });
  const text = apply('nvl2', number, nullAt(syntax.span), syntax);
  const fields = Object.entries({ text, number, ...(keepsCell && { cell: syntax }) });
  return ifPresent(syntax, namedStruct(fields, syntax.span));
}

export function isCell({ type, meant }: Operand): boolean {
  return meant.kind === 'cell' && type.kind === 'string';
}

export function sortKey(operand: Operand): Syntax {
  return isCell(operand) ? cellKey(operand) : operand.syntax;
}

/** Whether sqlx reads `text` as a value of the other's type when it compares them. */
export function readsAs(text: Operand, other: Operand): boolean {
  const readable = ['number', 'datetime', 'boolean'].includes(kindOf(other.type));
  return readable && text.type.kind === 'string' && (isLooseText(text) || isUntyped(other.meant));
}

export function readAs(text: Operand, type: SqlType, lenient: boolean): Syntax {
  if (!isNumeric(type)) return cast(text.syntax, type, lenient);
  // A DOUBLE would make neighbouring 64-bit ids equal.
  return asNumber(text, { lenient, fallback: type.kind === 'bigint' ? BESIDE_BIGINT : DOUBLE });
}

/** Mends a test of `read` for equality, which is NULL where the text was unreadable and should be false. */
export function falseIfUnread(test: Syntax, read: Syntax, operands: readonly Operand[]): Syntax {
  if (read.kind === 'literal') return test;
  const nullable = operands.filter(({ syntax }) => syntax.kind !== 'literal');
  const excuses = nullable.map(({ syntax }) => apply('isnull', syntax));
  const isSettled = excuses.reduce((left, right) => logical('or', left, right), apply('isnotnull', read));
  return logical('and', test, isSettled);
}

/**
 * The comparison with sqlx's rules written out, or undefined where Spark's own are the same.
 * `filters` says that it stands where NULL and false have the same effect.
 */
export function compare(name: string, left: Operand, right: Operand, filters = false): Syntax | undefined {
  const orders = ORDERINGS.includes(name);
  if (orders && [left, right].some(isCell) && left.type.kind === right.type.kind) {
    return apply(name, cellKey(left), cellKey(right));
  }
  const [text, other] = readsAs(left, right) ? [left, right] : [right, left];
  if (!readsAs(text, other)) return undefined;
  const read = readAs(text, other.type, !orders);
  const test = (operator: string): Syntax =>
    text === left ? apply(operator, read, other.syntax) : apply(operator, other.syntax, read);
  if (orders || (name === '=' && filters)) return test(name);
  if (name === '=' || name === '<>') {
    const equal = falseIfUnread(test('='), read, [text, other]);
    return name === '=' ? equal : apply('not', equal);
  }
  return logical('and', test('<=>'), apply('=', apply('isnull', text.syntax), apply('isnull', other.syntax)));
}
