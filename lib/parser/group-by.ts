import type { GroupItem, GroupingSets, Select } from '../tree/query.js';
import { isGroupingSets } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError } from './diagnose.js';
import { parseExpression } from './expression.js';

/** What follows GROUP. */
export function parseGroupBy(cursor: TokenCursor): NonNullable<Select['groupBy']> {
  cursor.expect('by');
  const first = cursor.token;
  const items = cursor.list((): GroupItem => parseGroupingSets(cursor) ?? parseExpression(cursor));
  if (first.key === 'all' && items.at(-1)?.span.end === first.end) return 'all';

  const kind = (['rollup', 'cube'] as const).find((word) => cursor.accept('with', word));
  const listed = !kind && cursor.at('grouping', 'sets') ? parseGroupingSets(cursor) : undefined;
  if (!kind && !listed) return items;
  const span = cursor.spanFrom(first.start);
  const keys = items.map((item) => {
    if (isGroupingSets(item)) throw syntaxError('Only plain keys can come before these sets.', item.span);
    return [item];
  });
  return [kind ? { kind, items: keys, span } : { ...(listed as GroupingSets), keys: keys.flat() }];
}

function parseGroupingSets(cursor: TokenCursor): GroupingSets | undefined {
  const { start } = cursor.token;
  const kind = (['rollup', 'cube', 'grouping sets'] as const).find((words) =>
    cursor.at(...words.split(' '), '('),
  );
  if (!kind) return undefined;
  cursor.descend();
  cursor.expect(...kind.split(' '));
  const items = cursor.parenthesizedList(
    () => (kind === 'grouping sets' && parseGroupingSets(cursor)) || parseKeys(cursor),
  );
  return cursor.ascend({ kind, items, span: cursor.spanFrom(start) });
}

/** `()`, `(a, b)` or `a`. */
function parseKeys(cursor: TokenCursor): readonly Syntax[] {
  if (cursor.accept('(', ')')) return [];
  const opens = cursor.at('(');
  const key = parseExpression(cursor);
  return opens && key.kind === 'call' && key.name === 'struct' ? key.children : [key];
}
