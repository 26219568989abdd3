// Each pipe operator becomes a SELECT over the query before it, or a clause of that query where it has room.
import { queryError } from '../errors/error.js';
import { itemOf, queryOf, selectOf, starAt } from '../tree/compose.js';
import type { From, Nested, Query, Select, SelectItem } from '../tree/query.js';
import { INT } from '../types/types.js';
import type { TokenCursor } from './cursor.js';
import { unexpected, unsupported } from './diagnose.js';
import { parseExpression } from './expression.js';
import { parseExtension } from './from.js';
import { parseName, parsePath } from './names.js';
import { literal } from './nodes.js';
import { parseColumn } from './operand.js';
import { parseArrangement, parseSetOperations } from './query.js';
import { parseSample } from './sample.js';
import { parseItem, parseSelectList, parseWindowClause } from './select.js';

const OPERATORS = 'SELECT, EXTEND, SET, DROP, AS, WHERE, AGGREGATE, JOIN, UNION, ORDER BY, LIMIT or PIVOT';

export function parsePipes(cursor: TokenCursor, first: Query): Query {
  let query = first;
  while (cursor.accept('|>')) query = parseOperator(cursor, query);
  return query;
}

function parseOperator(cursor: TokenCursor, input: Query): Query {
  const { token } = cursor;
  const selecting = (clauses: Partial<Select>, source = input): Query =>
    queryOf({ ...sourceFor(source, clauses), ...clauses, span: cursor.spanFrom(input.span.start) });
  const keeping = (items: readonly SelectItem[], source = input): Query =>
    selecting({ items, keepsTables: true }, source);
  const star = itemOf(starAt(token));

  if (cursor.accept('where')) return selecting({ where: parseExpression(cursor) });
  if (cursor.accept('select')) {
    const list = parseSelectList(cursor);
    return selecting({
      ...list,
      windows: parseWindowClause(cursor, []),
      keepsTables: false,
      ungrouped: true,
    });
  }
  if (cursor.accept('extend')) {
    const added = cursor.list(parseItem).map((item): SelectItem => ({ ...item, replacing: 'fields' }));
    return selecting({ items: [star, ...added], keepsTables: true, ungrouped: true });
  }
  if (cursor.accept('set')) {
    return cursor
      .list(parseAssignment)
      .reduce(
        (source, item) => selecting({ items: [star, item], keepsTables: true, ungrouped: true }, source),
        input,
      );
  }
  if (cursor.accept('drop')) return keeping([itemOf(starAt(token, cursor.list(parseColumn)))]);
  if (cursor.accept('aggregate')) return selecting({ ...parseAggregate(cursor), keepsTables: false });

  const reading = (from: From): Query => queryOf(selectOf(from, from.span, { keepsTables: true }));
  if (cursor.accept('as'))
    return reading({
      kind: 'nested',
      query: input,
      alias: { name: parseName(cursor), columns: [] },
      span: input.span,
    });
  const table = tableFor(input);
  const extended = parseExtension(cursor, table) ?? parseSample(cursor, table);
  if (extended) return reading(extended);

  const query = parseArrangement(cursor, parseSetOperations(cursor, piped(input)));
  if (cursor.token === token) throw unexpected(cursor, OPERATORS);
  return query;
}

function piped(query: Query): Nested {
  return { kind: 'nested', query, piped: true, span: query.span };
}

/** The query's body, if it only reads and filters rows. */
function plainSelect({ with: tables, body, orderBy, limit, offset }: Query): Select | undefined {
  if (body.kind !== 'select' || tables.length > 0 || orderBy.length > 0 || limit || offset) return undefined;
  const [{ expression }, ...others] = body.items;
  const selectsAll = others.length === 0 && expression.kind === 'star' && expression.except.length === 0;
  return body.keepsTables && selectsAll && !body.groupBy && !body.having && !body.qualify ? body : undefined;
}

/** A SELECT of the query's rows that has room for these clauses. */
function sourceFor(query: Query, clauses: Partial<Select>): Select {
  const select = plainSelect(query);
  return select && !(select.where && clauses.where)
    ? select
    : selectOf(piped(query), query.span, { keepsTables: true });
}

function tableFor(query: Query): From {
  const select = plainSelect(query);
  return select?.from && !select.where && select.lateralViews.length === 0 ? select.from : piped(query);
}

function parseAssignment(cursor: TokenCursor): SelectItem {
  const [name, ...fields] = parsePath(cursor);
  cursor.expect('=');
  return {
    ...itemOf(parseExpression(cursor), name),
    ...(fields.length > 0 && { fields }),
    replacing: 'always',
  };
}

/** The keys come first in the result. A number among them is a position in the input. */
function parseAggregate(cursor: TokenCursor): Partial<Select> {
  const aggregates = cursor.at('group', 'by') ? [] : cursor.list(parseItem);
  const keys = cursor.accept('group', 'by') ? cursor.list(parseKey) : [];
  const groupBy = keys.map(({ expression }, index) => literal(INT, index + 1, expression.span));
  return { items: [...keys, ...aggregates], groupBy };
}

function parseKey(cursor: TokenCursor): SelectItem {
  if (cursor.at('rollup', '(') || cursor.at('cube', '(') || cursor.at('grouping', 'sets'))
    throw unsupported('Grouping by several sets in |> AGGREGATE', cursor.token, 'Use SELECT … GROUP BY.');
  const key = parseItem(cursor);
  const { expression } = key;
  if (expression.kind === 'star')
    throw queryError('INVALID_USAGE_OF_STAR_OR_REGEX', 'GROUP BY cannot take *.', { span: expression.span });
  const isPosition =
    expression.kind === 'literal' && expression.type.kind === 'int' && key.aliases.length === 0;
  return isPosition ? itemOf({ ...starAt(expression.span), position: expression.value as number }) : key;
}
