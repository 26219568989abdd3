import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { selectOf } from '../tree/compose.js';
import type { LateralView, Select, SelectItem } from '../tree/query.js';
import { foldName } from '../types/traits.js';
import { parseCall, parseDistinct } from './call.js';
import type { TokenCursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { parseFrom } from './from.js';
import { parseGroupBy } from './group-by.js';
import { atBareAlias } from './lookahead.js';
import { parseAlias, parseName, parsePath } from './names.js';
import { parseWindow } from './window.js';

/** From SELECT, WHERE or a leading FROM, to QUALIFY. */
export function parseSelect(cursor: TokenCursor): Select {
  const { start } = cursor.token;
  const leading = cursor.at('from') ? parseSource(cursor) : undefined;
  const list = cursor.accept('select') ? parseSelectList(cursor) : { keepsTables: true };
  const clauses = {
    ...list,
    ...(leading ?? parseSource(cursor)),
    ...(cursor.accept('where') && { where: parseExpression(cursor) }),
    ...(cursor.accept('group') && { groupBy: parseGroupBy(cursor) }),
    ...(cursor.accept('having') && { having: parseExpression(cursor) }),
    windows: parseWindowClause(cursor, []),
    ...(cursor.accept('qualify') && { qualify: parseExpression(cursor) }),
  };
  return selectOf(undefined, cursor.spanFrom(start), clauses);
}

/** What follows SELECT. */
export function parseSelectList(cursor: TokenCursor): Pick<Select, 'distinct' | 'distinctOn' | 'items'> {
  if (cursor.at('distinct', 'on', '(')) {
    cursor.expect('distinct', 'on');
    return {
      distinct: false,
      distinctOn: cursor.parenthesizedList(parseExpression),
      items: cursor.list(parseItem),
    };
  }
  return { distinct: parseDistinct(cursor), items: cursor.list(parseItem) };
}

export function parseItem(cursor: TokenCursor): SelectItem {
  const expression = parseExpression(cursor);
  if (expression.kind === 'star') return { expression, aliases: [] };
  if (cursor.at('as', '(') || (expression.kind === 'call' && cursor.at('('))) {
    cursor.accept('as');
    return { expression, aliases: cursor.parenthesizedList(parseName) };
  }
  const isExplicit = cursor.at('as');
  const alias = parseAlias(cursor);
  if (alias === undefined) return { expression, aliases: [] };
  return {
    expression,
    aliases: [alias],
    ...(isExplicit && cursor.accept('.') && { fields: parsePath(cursor) }),
  };
}

function parseSource(cursor: TokenCursor): Pick<Select, 'from' | 'lateralViews'> {
  return {
    ...(cursor.accept('from') && { from: parseFrom(cursor) }),
    lateralViews: parseLateralViews(cursor),
  };
}

function parseLateralViews(cursor: TokenCursor): LateralView[] {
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

/** The `earlier` windows, and those of the WINDOW clause if one comes next. */
export function parseWindowClause(cursor: TokenCursor, earlier: Select['windows']): Select['windows'] {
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
