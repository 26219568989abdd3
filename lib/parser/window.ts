import { queryError } from '../errors/error.js';
import type { Frame, FrameBound, SortItem, WindowSpec } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import type { TokenCursor } from './cursor.js';
import { unexpected } from './diagnose.js';
import { parseExpression } from './expression.js';
import { beginsName } from './lookahead.js';
import { parseName } from './names.js';

const FRAME_UNITS = ['rows', 'range'] as const;
const DIRECTIONS = ['preceding', 'following'] as const;

/** An ORDER BY clause, or no items if there is none. */
export function parseOrderBy(cursor: TokenCursor): SortItem[] {
  if (!cursor.accept('order')) return [];
  cursor.expect('by');
  return cursor.list(parseSortItem);
}

export function parseSortItem(cursor: TokenCursor): SortItem {
  const expression = parseExpression(cursor);
  const descending = cursor.acceptOneOf(['asc', 'desc']) === 'desc';
  if (!cursor.accept('nulls')) return { expression, descending, nullsFirst: !descending };
  const place = cursor.acceptOneOf(['first', 'last']);
  if (!place) throw unexpected(cursor, 'FIRST or LAST');
  return { expression, descending, nullsFirst: place === 'first' };
}

/** What follows OVER, or AS in a WINDOW clause. */
export function parseWindow(cursor: TokenCursor): WindowSpec {
  const { start } = cursor.token;
  if (!cursor.accept('(')) {
    return { base: parseName(cursor), partitionBy: [], orderBy: [], span: cursor.spanFrom(start) };
  }
  const base = beginsBaseName(cursor) ? { base: parseName(cursor) } : {};
  const partitioned = ['partition', 'distribute', 'cluster'].some((word) => cursor.accept(word, 'by'));
  const partitionBy = partitioned ? cursor.list(parseExpression) : [];
  const orderBy = cursor.accept('sort', 'by') ? cursor.list(parseSortItem) : parseOrderBy(cursor);
  const unit = cursor.acceptOneOf(FRAME_UNITS);
  const frame = unit ? { frame: parseFrame(cursor, unit) } : {};
  if (!cursor.accept(')'))
    throw unexpected(cursor, unit ? "')'" : "PARTITION BY, ORDER BY, ROWS, RANGE or ')'");
  return { ...base, partitionBy, orderBy, ...frame, span: cursor.spanFrom(start) };
}

function beginsBaseName(cursor: TokenCursor): boolean {
  if (!beginsName(cursor)) return false;
  const next = cursor.peek(1).key;
  return next === ')' || (next !== 'by' && !FRAME_UNITS.some((unit) => cursor.at(unit)));
}

function parseFrame(cursor: TokenCursor, unit: Frame<Syntax>['unit']): Frame<Syntax> {
  const hasEnd = cursor.accept('between');
  const start = parseBound(cursor, 'preceding');
  if (!hasEnd) return { unit, start, end: { kind: 'current' } };
  cursor.expect('and');
  return { unit, start, end: parseBound(cursor, 'following') };
}

/** `outward` is the one direction in which this side of the frame can be unbounded. */
function parseBound(cursor: TokenCursor, outward: (typeof DIRECTIONS)[number]): FrameBound<Syntax> {
  if (cursor.accept('current', 'row')) return { kind: 'current' };
  const { start } = cursor.token;
  const offset = cursor.accept('unbounded') ? undefined : parseExpression(cursor);
  const kind = cursor.acceptOneOf(DIRECTIONS);
  if (!kind) throw unexpected(cursor, 'PRECEDING or FOLLOWING');
  if (offset) return { kind, offset };
  if (kind === outward) return { kind: 'unbounded' };
  const reason = `A frame cannot ${kind === 'following' ? 'start' : 'end'} at UNBOUNDED ${kind.toUpperCase()}.`;
  const hint = `Did you mean UNBOUNDED ${outward.toUpperCase()}?`;
  throw queryError('DATATYPE_MISMATCH', reason, { span: cursor.spanFrom(start), hint });
}
