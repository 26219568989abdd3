import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { LateralView, Select, SelectItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import { parseCall, parseDistinct } from './call.js';
import type { Cursor } from './cursor.js';
import { unexpected, unsupported } from './diagnose.js';
import { parseExpression } from './expression.js';
import { parseFrom } from './from.js';
import { atBareAlias } from './lookahead.js';
import { parseAlias, parseName } from './names.js';
import { NO_CHILDREN } from './nodes.js';
import { parseWindow } from './window.js';

/** From SELECT, or from WHERE, to the WINDOW clause. */
export function parseSelect(cursor: Cursor): Select {
  const { start } = cursor.token;
  const hasItems = cursor.accept('select');
  if (cursor.at('distinct', 'on', '(')) {
    throw unsupported(
      'DISTINCT ON',
      cursor.token,
      'Use GROUP BY with first(), or row_number() in a subquery.',
    );
  }
  return {
    kind: 'select',
    distinct: parseDistinct(cursor),
    items: hasItems ? cursor.list(parseItem) : [impliedStar(start)],
    ...(cursor.accept('from') && { from: parseFrom(cursor) }),
    lateralViews: parseLateralViews(cursor),
    ...(cursor.accept('where') && { where: parseExpression(cursor) }),
    ...(cursor.accept('group') && { groupBy: parseGroupBy(cursor) }),
    ...(cursor.accept('having') && { having: parseExpression(cursor) }),
    windows: parseWindowClause(cursor, []),
    span: cursor.spanFrom(start),
  };
}

function impliedStar(start: number): SelectItem {
  const span = { start, end: start };
  return {
    expression: { kind: 'star', qualifier: [], except: [], children: NO_CHILDREN, span },
    aliases: [],
  };
}

function parseItem(cursor: Cursor): SelectItem {
  const expression = parseExpression(cursor);
  if (expression.kind === 'star') return { expression, aliases: [] };
  if (cursor.at('as', '(') || (expression.kind === 'call' && cursor.at('('))) {
    cursor.accept('as');
    return { expression, aliases: cursor.parenthesizedList(parseName) };
  }
  const alias = parseAlias(cursor);
  return { expression, aliases: alias === undefined ? [] : [alias] };
}

function parseLateralViews(cursor: Cursor): LateralView[] {
  const views: LateralView[] = [];
  while (cursor.accept('lateral')) {
    cursor.expect('view');
    const outer = cursor.accept('outer');
    const call = parseCall(cursor);
    const name = !cursor.at('as') && atBareAlias(cursor) ? parseName(cursor) : '';
    const columns = cursor.accept('as') || atBareAlias(cursor) ? cursor.list(parseName) : [];
    views.push({ outer, call, alias: { name, columns } });
  }
  return views;
}

function parseGroupBy(cursor: Cursor): Syntax[] | 'all' {
  cursor.expect('by');
  const first = cursor.token;
  const keys = cursor.list(parseGroupKey);
  return first.key === 'all' && keys.at(-1)?.span.end === first.end ? 'all' : keys;
}

function parseGroupKey(cursor: Cursor): Syntax {
  // These would be read as calls or names.
  if (cursor.at('rollup', '(') || cursor.at('cube', '(') || cursor.at('grouping', 'sets')) {
    throw unexpected(cursor, 'an expression');
  }
  return parseExpression(cursor);
}

/** The `earlier` windows, and those of the WINDOW clause if one comes next. */
export function parseWindowClause(cursor: Cursor, earlier: Select['windows']): Select['windows'] {
  if (!cursor.accept('window')) return earlier;
  const names = new Set(earlier.map(({ name }) => foldName(name)));
  const windows = cursor.list(() => {
    const { start } = cursor.token;
    const name = parseName(cursor);
    if (names.has(foldName(name))) {
      const reason = `The window ${quoted(name)} is defined twice.`;
      throw queryError('INVALID_SQL_SYNTAX', reason, { span: cursor.spanFrom(start) });
    }
    names.add(foldName(name));
    cursor.expect('as');
    return { name, spec: parseWindow(cursor) };
  });
  return [...earlier, ...windows];
}
