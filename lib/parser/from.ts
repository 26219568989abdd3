import type { SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import { itemOf, selectOf, tableOf } from '../tree/compose.js';
import { fileTableName } from '../tree/files.js';
import type { From, Join, JoinType, TableAlias, TableName, Values } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { someNode } from '../tree/traverse.js';
import { parseCall } from './call.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import { parseExpression } from './expression.js';
import { parseInterval } from './interval-literal.js';
import { beginsName, beginsOperand, beginsQuery, beginsWatermark } from './lookahead.js';
import { parseAlias, parseName, parsePath, parseTableAlias } from './names.js';
import { parsePivot, parseUnpivot } from './pivot.js';
import { continuesQuery, parseAfterFirstTerm, parseFullQuery } from './query.js';
import { parseSample } from './sample.js';
import { parseText } from './text-literal.js';

const FILE_NAME = /\.(?:csv|tsv|json|jsonl|ndjson|gz|zst|parquet|txt|log)$/i;

/** The words that may come before JOIN, longest first. */
const JOIN_TYPES: readonly (readonly [words: string[], JoinType])[] = [
  [['left', 'outer'], 'left'],
  [['left', 'semi'], 'semi'],
  [['left', 'anti'], 'anti'],
  [['left'], 'left'],
  [['right', 'outer'], 'right'],
  [['right'], 'right'],
  [['full', 'outer'], 'full'],
  [['full'], 'full'],
  [['semi'], 'semi'],
  [['anti'], 'anti'],
  [['inner'], 'inner'],
  [['cross'], 'inner'],
];

/** Tables and their joins, which group from the left. */
export function parseFrom(cursor: TokenCursor): From {
  cursor.descend();
  let left = parseJoined(cursor).right;
  for (;;) {
    const longer: From | undefined = cursor.accept(',')
      ? { kind: 'join', type: 'inner', left, ...parseJoined(cursor), span: cursor.spanFrom(left.span.start) }
      : parseExtension(cursor, left);
    if (!longer) return cursor.ascend(left);
    left = longer;
  }
}

/** A join, PIVOT or UNPIVOT, if one comes next. */
export function parseExtension(cursor: TokenCursor, left: From): From | undefined {
  if (cursor.at('pivot')) return parsePivot(cursor, left);
  if (cursor.at('unpivot')) return parseUnpivot(cursor, left);
  // ASOF would pass for an alias, and the join for a plain one.
  if (
    cursor.previous?.key === 'asof' &&
    cursor.bareAlias === cursor.previous &&
    (cursor.at('join') || cursor.at('left'))
  )
    throw unexpected(cursor, 'a join');
  const natural = cursor.accept('natural');
  const type = JOIN_TYPES.find(([words]) => cursor.accept(...words))?.[1];
  if (!natural && !type && !cursor.at('join')) return undefined;
  cursor.expect('join');
  const joined = { ...parseJoined(cursor, type), ...(natural ? { natural } : parseJoinCondition(cursor)) };
  return { kind: 'join', type: type ?? 'inner', left, ...joined, span: cursor.spanFrom(left.span.start) };
}

/** As in PostgreSQL, a table function that names a column needs no LATERAL. */
function parseJoined(cursor: TokenCursor, type?: JoinType): Pick<Join, 'right' | 'lateral'> {
  const isSaid = (cursor.peek(1).key === '(' || cursor.peek(2).key === '(') && cursor.accept('lateral');
  const right = parseTable(cursor);
  const isImplied =
    right.kind === 'function' &&
    type !== 'right' &&
    type !== 'full' &&
    someNode<Syntax>(right.call, ({ kind }) => kind === 'name');
  return { right, ...((isSaid || isImplied) && { lateral: true }) };
}

function parseJoinCondition(cursor: TokenCursor): Pick<Join, 'on' | 'using'> {
  if (cursor.accept('on')) return { on: parseExpression(cursor) };
  return cursor.accept('using') ? { using: cursor.parenthesizedList(parseName) } : {};
}

/** A table with its alias. TABLESAMPLE and WATERMARK may stand on either side of that. */
function parseTable(cursor: TokenCursor): From {
  const primary = parsePrimary(cursor);
  const modified = parseModifiers(cursor, primary);
  const { alias } = modified === primary ? {} : parseTableAlias(cursor);
  return alias ? renamed(modified, alias) : modified;
}

function parseModifiers(cursor: TokenCursor, table: From): From {
  const source = parseSample(cursor, table) ?? table;
  if (!beginsWatermark(cursor)) return source;
  cursor.advance();
  const expression = parseExpression(cursor);
  const name = cursor.at('delay', 'of') ? undefined : parseAlias(cursor);
  cursor.expect('delay', 'of');
  if (!cursor.at('interval')) cursor.expect('interval');
  const time = name === undefined ? itemOf(expression) : itemOf(expression, name);
  return {
    kind: 'watermark',
    source,
    time,
    delay: parseInterval(cursor),
    span: cursor.spanFrom(table.span.start),
  };
}

function renamed(from: From, alias: TableAlias): From {
  const takesAlias = from.kind !== 'join' && from.kind !== 'watermark' && !('piped' in from);
  return takesAlias ? { ...from, alias } : tableOf(selectOf(from, from.span), alias);
}

function parsePrimary(cursor: TokenCursor): From {
  const { token } = cursor;
  if (token.key === '(') return parseParenthesized(cursor);
  if (token.key === 'values' && beginsQuery(cursor)) return parseValues(cursor);
  const isCall = beginsName(cursor) && token.key !== '[' && cursor.peek(1).key === '(';
  const table = isCall ? ({ kind: 'function', call: parseCall(cursor) } as const) : parseTableName(cursor);
  return { ...table, ...parseTableAlias(cursor), span: cursor.spanFrom(token.start) };
}

/** A name, or the path of a file in quotes. */
export function parseTableName(cursor: TokenCursor): TableName {
  const { token } = cursor;
  if (token.kind === 'string') {
    const { value: path, span } = parseText(cursor);
    return { kind: 'table', name: fileTableName(path), path, span };
  }
  if (['.', '/', '~'].includes(token.key)) throw notATable(token);
  if (!beginsName(cursor) || !beginsOperand(cursor)) throw unexpected(cursor, 'a table');
  const parts = parsePath(cursor);
  const [name, span] = [parts.join('.'), cursor.spanFrom(token.start)];
  // Any unknown name means the input, so `FROM data.csv` would quietly read something else.
  if (parts.length > 1 && FILE_NAME.test(name)) throw notATable(span);
  // The columns of `shop.orders` are qualified by `orders`.
  const implied = parts.length > 1 && { alias: { name: parts[parts.length - 1], columns: [] } };
  return { kind: 'table', name, ...implied, span };
}

function notATable(span: Span): SqlxError {
  const hint = "Write FROM 'data.csv', or give the file after the query and leave FROM out.";
  return syntaxError('The name of a file needs quotes.', span, hint);
}

function parseParenthesized(cursor: TokenCursor): From {
  const { start } = cursor.advance();
  const inner = parseInsideParentheses(cursor);
  cursor.expect(')');
  const { alias } = parseTableAlias(cursor);
  const table = { ...inner, span: cursor.spanFrom(start) };
  return alias ? renamed(table, alias) : table;
}

function parseInsideParentheses(cursor: TokenCursor): From {
  const inner = beginsQuery(cursor) ? undefined : parseFrom(cursor);
  if (inner && !(inner.kind === 'nested' && continuesQuery(cursor))) return inner;
  const query = inner ? parseAfterFirstTerm(cursor, inner) : parseFullQuery(cursor);
  return { kind: 'nested', query, span: query.span };
}

export function parseValues(cursor: TokenCursor): Values {
  const { start } = cursor.advance();
  const rows = cursor.list(parseRow);
  return { kind: 'values', rows, ...parseTableAlias(cursor), span: cursor.spanFrom(start) };
}

function parseRow(cursor: TokenCursor): readonly Syntax[] {
  const row = parseExpression(cursor);
  if (row.kind !== 'call' || row.name !== 'struct') return [row];
  return row.children.map((cell) => (cell.kind === 'alias' ? cell.children[0] : cell));
}
