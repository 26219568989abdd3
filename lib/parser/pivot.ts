import { queryError } from '../errors/error.js';
import { itemOf, nameAt, selectOf, starAt, tableOf } from '../tree/compose.js';
import type { From, Pivot, SelectItem } from '../tree/query.js';
import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { STRING } from '../types/types.js';
import type { TokenCursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { parseAlias, parseName, parseTableAlias } from './names.js';
import { call, literal } from './nodes.js';
import { parseColumn } from './operand.js';
import { parseItem } from './select.js';

export function parsePivot(cursor: TokenCursor, source: From): Pivot {
  cursor.expect('pivot', '(');
  const aggregates = cursor.list(parseAggregate);
  cursor.expect('for');
  const columns = parseOneOrSeveral(cursor, parseColumn);
  cursor.expect('in');
  const values = cursor.parenthesizedList(parseItem);
  cursor.expect(')');
  const alias = parseTableAlias(cursor);
  return {
    kind: 'pivot',
    source,
    aggregates,
    columns,
    values,
    ...alias,
    span: cursor.spanFrom(source.span.start),
  };
}

function parseAggregate(cursor: TokenCursor): SelectItem {
  const expression = parseExpression(cursor);
  const alias = cursor.at('for') ? undefined : parseAlias(cursor);
  return alias === undefined ? itemOf(expression) : itemOf(expression, alias);
}

function parseOneOrSeveral<Item>(cursor: TokenCursor, parse: (cursor: TokenCursor) => Item): Item[] {
  return cursor.at('(') ? cursor.parenthesizedList(parse) : [parse(cursor)];
}

/** UNPIVOT is `SELECT * EXCEPT (columns), inline(array(struct(label, column), …))`, less the rows with no value. */
export function parseUnpivot(cursor: TokenCursor, source: From): From {
  const { start } = cursor.advance();
  const keepsNulls = cursor.accept('include', 'nulls');
  if (!keepsNulls) cursor.accept('exclude', 'nulls');
  cursor.expect('(');
  const valueNames = parseOneOrSeveral(cursor, parseName);
  cursor.expect('for');
  const labelName = parseName(cursor);
  cursor.expect('in');
  const groups = cursor.parenthesizedList(() => parseGroup(cursor, valueNames.length));
  cursor.expect(')');
  const span = cursor.spanFrom(start);

  const names = [labelName, ...valueNames];
  const rows = groups.map(({ label, columns }) => {
    const cells = [literal(STRING, label, span), ...columns];
    return call(
      'named_struct',
      cells.flatMap((cell, index) => [literal(STRING, names[index], span), cell]),
      span,
    );
  });
  const unpivoted = new Map(
    groups.flatMap(({ columns }) => columns).map((name) => [name.parts.join('.'), name]),
  );
  const items: SelectItem[] = [
    itemOf(starAt(span, [...unpivoted.values()])),
    { ...itemOf(call('inline', [call('array', rows, span)], span), ...names), replacing: 'never' },
  ];
  const all = selectOf(source, span, { items });
  const where = valueNames
    .map((name): Syntax => call('isnotnull', [nameAt(span, name)], span))
    .reduce((left, right) => ({ kind: 'or', children: [left, right], span }));
  return tableOf(keepsNulls ? all : selectOf(tableOf(all), span, { where }), parseTableAlias(cursor).alias);
}

/** The columns that make one row. */
function parseGroup(cursor: TokenCursor, width: number): { label: string; columns: NameSyntax[] } {
  const { start } = cursor.token;
  const columns = parseOneOrSeveral(cursor, parseColumn);
  if (columns.length !== width) {
    const reason = `UNPIVOT needs ${width} here, a column for each value, but has ${columns.length}.`;
    throw queryError('UNPIVOT_VALUE_SIZE_MISMATCH', reason, { span: cursor.spanFrom(start) });
  }
  return { label: parseAlias(cursor) ?? columns.map(({ parts }) => parts.at(-1)).join('_'), columns };
}
