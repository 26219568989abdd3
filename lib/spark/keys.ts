import { withBase } from '../analyzer/windowing.js';
import type { Definition } from '../functions/definition.js';
import type { FrameBound, SortItem, WindowSpec } from '../tree/query.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { INT, type SqlType } from '../types/types.js';
import { operandOf } from './expression.js';
import { cast } from './nodes.js';
import { holds, isLooseText, mixedKinds, type Operand, type TranslationScope } from './operand.js';
import { cannotExport } from './refusal.js';
import { asNumber, asType, sortKey } from './text-rules.js';

export function checkComparable(key: Syntax, type: SqlType, place: TranslationScope): void {
  if (holds(type, 'variant')) throw mixedKinds(key, place);
}

/** Something that rows are grouped or sorted by. */
export function checkedKey(key: Operand, place: TranslationScope): Operand {
  checkComparable(key.syntax, key.type, place);
  // Spark would take a bare number for a position in the select list.
  return key.syntax.kind === 'literal' && key.type.kind === 'int'
    ? { ...key, syntax: cast(key.syntax, INT) }
    : key;
}

export function translateKey(original: Syntax, place: TranslationScope): Operand {
  return checkedKey(operandOf(original, place), place);
}

export function translateSortItem(item: SortItem, place: TranslationScope, order = sortKey): SortItem {
  return { ...item, expression: order(translateKey(item.expression, place)) };
}

/** The window in full, since Spark cannot extend a named one. */
export function translateWindow(
  call: CallSyntax,
  over: WindowSpec,
  definition: Definition,
  place: TranslationScope,
): WindowSpec {
  const { partitionBy, orderBy, frame, span } = withBase(over, place, []);
  const bounds = frame ? [frame.start, frame.end] : [];
  const slides = frame?.unit === 'rows' && bounds.some(({ kind }) => kind !== 'unbounded');
  if (orderBy.length === 0 && (definition.kind === 'window' || slides)) {
    const hint = 'Rows in Spark have no such order: give the window an ORDER BY.';
    throw cannotExport('A window in order of arrival', hint, call.span);
  }
  const measures = frame?.unit === 'range' && bounds.some((bound) => 'offset' in bound);
  const order = (key: Operand): Syntax => (measures && isLooseText(key) ? asNumber(key) : sortKey(key));
  const translateBound = (bound: FrameBound<Syntax>): FrameBound<Syntax> =>
    'offset' in bound ? { ...bound, offset: asType(operandOf(bound.offset, place), INT) } : bound;
  return {
    partitionBy: partitionBy.map((key) => translateKey(key, place).syntax),
    orderBy: orderBy.map((item) => translateSortItem(item, place, order)),
    ...(frame && { frame: { ...frame, start: translateBound(frame.start), end: translateBound(frame.end) } }),
    span,
  };
}
