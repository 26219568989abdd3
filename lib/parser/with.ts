import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { CommonTable } from '../tree/query.js';
import { foldName } from '../types/traits.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import { beginsName } from './lookahead.js';
import { parseColumnNames, parseName } from './names.js';
import { parseNested } from './query.js';

/** A WITH clause, or no tables if there is none. */
export function parseWith(cursor: TokenCursor): CommonTable[] {
  if (!cursor.accept('with')) return [];
  const recursive = beginsName(cursor, 1) && cursor.peek(1).key !== 'as' && cursor.accept('recursive');
  const names = new Set<string>();
  return cursor.list(() => {
    const { start } = cursor.token;
    const name = parseName(cursor);
    if (names.has(foldName(name))) {
      const reason = `WITH defines ${quoted(name)} twice.`;
      throw queryError('DUPLICATED_CTE_NAMES', reason, { span: cursor.spanFrom(start) });
    }
    names.add(foldName(name));
    const columns = cursor.at('(', 'select') ? [] : parseColumnNames(cursor);
    if (!recursive && cursor.at('max', 'recursion'))
      throw syntaxError('MAX RECURSION LEVEL needs WITH RECURSIVE.', cursor.token);
    const recursion = recursive && { recursion: parseRecursionLevel(cursor) };
    cursor.accept('as');
    return { alias: { name, columns }, query: parseNested(cursor).query, ...recursion };
  });
}

function parseRecursionLevel(cursor: TokenCursor): { maxLevels?: number } {
  if (!cursor.accept('max')) return {};
  cursor.expect('recursion', 'level');
  if (!/^\d+$/.test(cursor.token.text)) throw unexpected(cursor, 'a whole number');
  return { maxLevels: Number(cursor.advance().text) };
}
