import { STATEMENT_KEYWORDS } from '../../grammar/keywords.js';
import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { CommonTable, Nested, Query } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import type { Cursor } from './cursor.js';
import { unexpected, unsupported } from './diagnose.js';
import { parseExpression } from './expression.js';
import { parseValues } from './from.js';
import { beginsName, beginsQuery } from './lookahead.js';
import { parseColumnNames, parseName } from './names.js';
import { parseSelect, parseWindowClause } from './select.js';
import { parseOrderBy } from './window.js';

type Body = Query['body'];

export function parseFullQuery(cursor: Cursor): Query {
  cursor.descend();
  const { start } = cursor.token;
  const tables = parseWith(cursor);
  const query = parseAfterFirstTerm(cursor, parseTerm(cursor));
  return cursor.ascend({ ...query, with: tables, span: cursor.spanFrom(start) });
}

/** What parentheses hold in an expression: a query, or a list of items. */
export function parseQueryOrList(cursor: Cursor, parseItem: (cursor: Cursor) => Syntax): Query | Syntax[] {
  cursor.expect('(');
  let query: Query;
  if (beginsQuery(cursor)) {
    query = parseFullQuery(cursor);
  } else {
    const items = cursor.list(parseItem);
    const [first] = items;
    if (items.length > 1 || first.kind !== 'subquery' || first.use !== 'scalar' || !continuesQuery(cursor)) {
      cursor.closeList();
      return items;
    }
    query = parseAfterFirstTerm(cursor, { kind: 'nested', query: first.query, span: first.span });
  }
  cursor.expect(')');
  return query;
}

/** Only what follows `(SELECT …)` shows that it was the start of a longer query. */
export function continuesQuery(cursor: Cursor): boolean {
  return ['union', 'order', 'limit', 'offset'].includes(cursor.token.key);
}

export function parseAfterFirstTerm(cursor: Cursor, first: Body): Query {
  let body = parseUnions(cursor, first);
  const orderBy = parseOrderBy(cursor);
  if (body.kind === 'select' && cursor.at('window')) {
    body = { ...body, windows: parseWindowClause(cursor, body.windows) };
  }
  const limit = cursor.accept('limit') && !cursor.accept('all') ? { limit: parseExpression(cursor) } : {};
  const offset = cursor.accept('offset') ? { offset: parseExpression(cursor) } : {};
  return { with: [], body, orderBy, ...limit, ...offset, span: cursor.spanFrom(first.span.start) };
}

function parseWith(cursor: Cursor): CommonTable[] {
  if (cursor.at('with', 'recursive') && beginsName(cursor, 2) && cursor.peek(2).key !== 'as') {
    throw unexpected(cursor, 'a query');
  }
  if (!cursor.accept('with')) return [];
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
    cursor.accept('as');
    return { alias: { name, columns }, query: parseNested(cursor).query };
  });
}

function parseUnions(cursor: Cursor, first: Body): Body {
  let body = first;
  while (cursor.at('union')) {
    const all = cursor.at('union', 'all');
    const operands = [body];
    while (cursor.at('union') && cursor.at('union', 'all') === all) {
      cursor.advance();
      cursor.acceptOneOf(['all', 'distinct']);
      operands.push(parseTerm(cursor));
    }
    body = { kind: 'union', all, operands, span: cursor.spanFrom(first.span.start) };
  }
  return body;
}

function parseTerm(cursor: Cursor): Body {
  const { token } = cursor;
  if (token.key === 'select' || token.key === 'where') return parseSelect(cursor);
  if (token.key === 'values') return parseValues(cursor);
  if (token.key === '(') return parseNested(cursor);
  if (STATEMENT_KEYWORDS.has(token.key) && (beginsName(cursor, 1) || cursor.peek(1).kind === 'end')) {
    const hint =
      token.key === 'explain'
        ? `Use ${option('explain')}.`
        : 'A query reads its input with SELECT, and changes nothing.';
    throw unsupported(`The ${token.key.toUpperCase()} statement`, token, hint);
  }
  throw unexpected(cursor, 'SELECT or WHERE', 'A query looks like this: SELECT name WHERE price > 2');
}

function parseNested(cursor: Cursor): Nested {
  const { start } = cursor.token;
  cursor.expect('(');
  const query = parseFullQuery(cursor);
  cursor.expect(')');
  return { kind: 'nested', query, span: cursor.spanFrom(start) };
}
