import { queryOf, selectOf } from '../tree/compose.js';
import type { From, Query } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { DOUBLE } from '../types/types.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import { parseExpression } from './expression.js';
import { call, literal } from './nodes.js';

/** `TABLESAMPLE (…)`, if it comes next, as a LIMIT or a filter on `rand()`. */
export function parseSample(cursor: TokenCursor, source: From): From | undefined {
  if (!cursor.accept('tablesample', '(')) return undefined;
  const isShare = cursor.at('bucket') || cursor.peek(1).key === 'percent';
  const amount = isShare ? parseShare(cursor) : parseExpression(cursor);
  if (!isShare && !cursor.accept('rows')) throw unexpected(cursor, 'PERCENT or ROWS');
  cursor.expect(')');
  const seed = cursor.accept('repeatable') ? cursor.parenthesizedList(parseExpression) : [];

  const span = cursor.spanFrom(source.span.start);
  const select = selectOf(source, span, { keepsTables: true });
  const query: Query = isShare
    ? queryOf({ ...select, where: call('<', [call('rand', seed, span), amount], span) })
    : { ...queryOf(select), limit: amount };
  return { kind: 'nested', query, piped: true, span };
}

/** `10 PERCENT` or `BUCKET 1 OUT OF 10`, as a fraction. */
function parseShare(cursor: TokenCursor): Syntax {
  const { start } = cursor.token;
  const numberBefore = (...words: string[]): number => {
    if (cursor.token.kind !== 'number') throw unexpected(cursor, 'a number');
    const value = Number.parseFloat(cursor.advance().text);
    cursor.expect(...words);
    return value;
  };
  const share = cursor.accept('bucket')
    ? numberBefore('out', 'of') / numberBefore()
    : numberBefore('percent') / 100;
  if (share <= 1) return literal(DOUBLE, share, cursor.spanFrom(start));
  throw syntaxError('A sample cannot be larger than its table.', cursor.spanFrom(start));
}
