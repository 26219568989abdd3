import { STATEMENT_KEYWORDS } from '../../grammar/keywords.js';
import { option } from '../errors/option-names.js';
import { selectOf } from '../tree/compose.js';
import type { Nested, Query, SetOperation } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import type { TokenCursor } from './cursor.js';
import { unexpected, unsupported } from './diagnose.js';
import { parseExpression } from './expression.js';
import { parseTableName, parseValues } from './from.js';
import { beginsName, beginsQuery } from './lookahead.js';
import { parsePipes } from './pipe.js';
import { parseSelect, parseWindowClause } from './select.js';
import { parseOrderBy, parseSortItem } from './window.js';
import { parseWith } from './with.js';

type Body = Query['body'];

export function parseFullQuery(cursor: TokenCursor): Query {
  cursor.descend();
  const { start } = cursor.token;
  const tables = parseWith(cursor);
  const impliesSelect = cursor.at('|>') || (tables.length === 0 && cursor.at('order', 'by'));
  const first = impliesSelect ? selectOf(undefined, cursor.token, { keepsTables: true }) : parseTerm(cursor);
  const query = parseAfterFirstTerm(cursor, first);
  return cursor.ascend({ ...query, with: tables, span: cursor.spanFrom(start) });
}

/** What parentheses hold in an expression: a query, or a list of items. */
export function parseQueryOrList(
  cursor: TokenCursor,
  parseItem: (cursor: TokenCursor) => Syntax,
): Query | Syntax[] {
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

const SET_OPERATORS: ReadonlyMap<string, SetOperation['kind']> = new Map([
  ['union', 'union'],
  ['intersect', 'intersect'],
  ['except', 'except'],
  ['minus', 'except'],
]);

/** Only what follows `(SELECT …)` shows that it was the start of a longer query. */
export function continuesQuery(cursor: TokenCursor): boolean {
  const { key } = cursor.token;
  return SET_OPERATORS.has(key) || ['order', 'limit', 'offset', '|>'].includes(key);
}

export function parseAfterFirstTerm(cursor: TokenCursor, first: Body): Query {
  return parsePipes(cursor, parseArrangement(cursor, parseSetOperations(cursor, first)));
}

/** The clauses that order and cut a body's rows. All rows are one partition, so SORT BY is ORDER BY. */
export function parseArrangement(cursor: TokenCursor, given: Body): Query {
  let body = given;
  const orderBy = parseOrderBy(cursor);
  const sortBy = cursor.accept('sort', 'by') ? cursor.list(parseSortItem) : [];
  if (cursor.accept('distribute', 'by')) cursor.list(parseExpression);
  if (cursor.accept('sort', 'by') || cursor.accept('cluster', 'by'))
    sortBy.push(...cursor.list(parseSortItem));
  if (body.kind === 'select' && cursor.at('window')) {
    body = { ...body, windows: parseWindowClause(cursor, body.windows) };
  }
  const limit =
    cursor.accept('limit') &&
    (cursor.accept('all') ? { limitAll: true } : { limit: parseExpression(cursor) });
  const offset = cursor.accept('offset') && { offset: parseExpression(cursor) };
  const span = cursor.spanFrom(body.span.start);
  return { with: [], body, orderBy: [...sortBy, ...orderBy], ...limit, ...offset, span };
}

type SetOperator = Pick<SetOperation, 'kind' | 'all'>;

function setOperatorAt(cursor: TokenCursor): SetOperator | undefined {
  const kind = SET_OPERATORS.get(cursor.token.key);
  return kind && { kind, all: cursor.peek(1).key === 'all' };
}

/** INTERSECT binds more tightly than UNION and EXCEPT. */
export function parseSetOperations(cursor: TokenCursor, first: Body): Body {
  const intersection = (term: Body): Body =>
    parseChains(cursor, term, ['intersect'], () => parseTerm(cursor));
  return parseChains(cursor, intersection(first), ['union', 'except'], () => intersection(parseTerm(cursor)));
}

function parseChains(
  cursor: TokenCursor,
  first: Body,
  kinds: readonly string[],
  parseOperand: () => Body,
): Body {
  let body = first;
  for (let operator = setOperatorAt(cursor); operator && kinds.includes(operator.kind); ) {
    const { kind, all } = operator;
    const operands = [body];
    for (; operator?.kind === kind && operator.all === all; operator = setOperatorAt(cursor)) {
      cursor.advance();
      cursor.acceptOneOf(['all', 'distinct']);
      operands.push(parseOperand());
    }
    body = { kind, all, operands, span: cursor.spanFrom(first.span.start) };
  }
  return body;
}

function parseTerm(cursor: TokenCursor): Body {
  const { token } = cursor;
  if (['select', 'from', 'where', 'qualify'].includes(token.key)) return parseSelect(cursor);
  if (cursor.accept('table'))
    return selectOf(parseTableName(cursor), cursor.spanFrom(token.start), { keepsTables: true });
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

export function parseNested(cursor: TokenCursor): Nested {
  const { start } = cursor.token;
  cursor.expect('(');
  const query = parseFullQuery(cursor);
  cursor.expect(')');
  return { kind: 'nested', query, span: cursor.spanFrom(start) };
}
