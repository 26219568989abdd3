import { MAX_QUERY_DEPTH } from '../errors/limits.js';
import type { TableAlias } from '../tree/query.js';
import type { TokenCursor } from './cursor.js';
import { tooDeep } from './depth.js';
import { syntaxError, unexpected } from './diagnose.js';
import { atBareAlias, beginsOperand } from './lookahead.js';

/** A bare word, even a keyword, or a name in backticks or brackets. */
export function parseName(cursor: TokenCursor): string {
  const { kind, key, text } = cursor.token;
  if (key === '[') return parseBracketedName(cursor);
  if (kind !== 'word' && kind !== 'quotedName') {
    throw unexpected(cursor, 'a name', kind === 'string' ? 'Quote a name as `name` or [name].' : undefined);
  }
  cursor.advance();
  return kind === 'word' ? text : text.slice(1, -1).replaceAll('``', '`');
}

function parseBracketedName(cursor: TokenCursor): string {
  const open = cursor.token;
  const close = cursor.sql.indexOf(']', open.end);
  if (close < 0) throw syntaxError('This bracket is never closed.', open, 'Add the closing ].');
  const name = cursor.sql.slice(open.end, close);
  if (looksLikeArray(name)) {
    const span = { start: open.start, end: close + 1 };
    const hint = 'Write array(1, 2) for an array, and IN (1, 2) for a list. If it is a name, use backticks.';
    throw syntaxError('Brackets quote a name, but this looks like a list.', span, hint);
  }
  cursor.advanceTo(close + 1);
  return name;
}

/** Under an open schema any name binds, so `[1, 2]` would quietly be NULL. */
function looksLikeArray(content: string): boolean {
  const items = content.split(',').map((item) => item.trim());
  const isText = (item: string): boolean => /^(['"]).*\1$/.test(item);
  if (items.length === 1) return content === '' || isText(items[0]);
  return items.every((item) => isText(item) || /^-?[\d.]+$/.test(item));
}

/** `a` or `a.b.c`. It stops before `.*`. */
export function parsePath(cursor: TokenCursor): string[] {
  const parts = [parseName(cursor)];
  while (cursor.token.key === '.' && cursor.peek(1).key !== '*') {
    if (parts.length === MAX_QUERY_DEPTH) throw tooDeep(cursor.token);
    cursor.advance();
    parts.push(parseName(cursor));
  }
  return parts;
}

/** `AS name`, a bare `name`, or nothing. */
export function parseAlias(cursor: TokenCursor): string | undefined {
  if (!cursor.accept('as')) {
    if (!atBareAlias(cursor)) return undefined;
    cursor.bareAlias = cursor.token;
  } else if ((cursor.at('from') || cursor.at('where')) && !beginsOperand(cursor)) {
    throw unexpected(cursor, 'an alias');
  }
  return parseName(cursor);
}

/** `AS t(a, b)` or any shorter form, ready to be spread into a node. */
export function parseTableAlias(cursor: TokenCursor): { alias?: TableAlias } {
  const name = parseAlias(cursor);
  return name === undefined ? {} : { alias: { name, columns: parseColumnNames(cursor) } };
}

export function parseColumnNames(cursor: TokenCursor): string[] {
  return cursor.at('(') ? cursor.parenthesizedList(parseName) : [];
}
