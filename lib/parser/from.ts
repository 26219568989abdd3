import type { SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { From, Join, JoinType, TableName, Values } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { parseCall } from './call.js';
import type { Cursor } from './cursor.js';
import { syntaxError, unexpected, unsupported } from './diagnose.js';
import { parseExpression } from './expression.js';
import { beginsName, beginsOperand, beginsQuery } from './lookahead.js';
import { parseName, parsePath, parseTableAlias } from './names.js';
import { continuesQuery, parseAfterFirstTerm, parseFullQuery } from './query.js';
import { parseText } from './text-literal.js';

const FILE_NAME = /\.(?:csv|tsv|json|jsonl|ndjson|gz|zst|parquet|txt|log)$/i;

/** The words that may come before JOIN, longest first. */
const JOIN_TYPES: readonly (readonly [words: string[], JoinType])[] = [
  [['left', 'outer'], 'left'],
  [['left', 'semi'], 'semi'],
  [['left', 'anti'], 'anti'],
  [['left'], 'left'],
  [['semi'], 'semi'],
  [['anti'], 'anti'],
  [['inner'], 'inner'],
  [['cross'], 'inner'],
];

/** Tables and their joins, which group from the left. */
export function parseFrom(cursor: Cursor): From {
  cursor.descend();
  let left = parseTable(cursor);
  for (;;) {
    const isComma = cursor.accept(',');
    const type = isComma ? 'inner' : parseJoinType(cursor);
    if (!type) return cursor.ascend(left);
    const right = parseTable(cursor);
    const condition = isComma ? {} : parseJoinCondition(cursor);
    left = { kind: 'join', type, left, right, ...condition, span: cursor.spanFrom(left.span.start) };
  }
}

function parseJoinType(cursor: Cursor): JoinType | undefined {
  const type = JOIN_TYPES.find(([words]) => cursor.accept(...words))?.[1];
  if (!type && !cursor.at('join')) return undefined;
  cursor.expect('join');
  return type ?? 'inner';
}

function parseJoinCondition(cursor: Cursor): Pick<Join, 'on' | 'using'> {
  if (cursor.accept('on')) return { on: parseExpression(cursor) };
  return cursor.accept('using') ? { using: cursor.parenthesizedList(parseName) } : {};
}

function parseTable(cursor: Cursor): From {
  const { token } = cursor;
  if (token.key === '(') return parseParenthesized(cursor);
  if (token.key === 'values' && beginsQuery(cursor)) return parseValues(cursor);
  if (token.kind === 'string') return parseFile(cursor);
  if (['.', '/', '~'].includes(token.key)) throw notATable(token);
  if (!beginsName(cursor) || !beginsOperand(cursor)) throw unexpected(cursor, 'a table');
  if (token.key === 'lateral' && (cursor.peek(1).key === '(' || cursor.peek(2).key === '(')) {
    throw unsupported('A LATERAL join', token, 'Use LATERAL VIEW explode(…) t AS name.');
  }
  if (token.key === '[' || cursor.peek(1).key !== '(') return parseTableName(cursor);
  const call = parseCall(cursor);
  return { kind: 'function', call, ...parseTableAlias(cursor), span: cursor.spanFrom(token.start) };
}

function parseTableName(cursor: Cursor): TableName {
  const { start } = cursor.token;
  const parts = parsePath(cursor);
  const name = parts.join('.');
  // Any unknown name means the input, so `FROM data.csv` would quietly read something else.
  if (parts.length > 1 && FILE_NAME.test(name)) throw notATable(cursor.spanFrom(start));
  // The columns of `shop.orders` are qualified by `orders`.
  const implied = parts.length > 1 ? { alias: { name: parts[parts.length - 1], columns: [] } } : {};
  return { kind: 'table', name, ...implied, ...parseTableAlias(cursor), span: cursor.spanFrom(start) };
}

function parseFile(cursor: Cursor): TableName {
  const { value: path, span } = parseText(cursor);
  return {
    kind: 'table',
    name: `'${path}'`,
    path,
    ...parseTableAlias(cursor),
    span: cursor.spanFrom(span.start),
  };
}

function notATable(span: Span): SqlxError {
  const hint = "Write FROM 'data.csv', or give the file after the query and leave FROM out.";
  return syntaxError('The name of a file needs quotes.', span, hint);
}

function parseParenthesized(cursor: Cursor): From {
  const { start } = cursor.advance();
  const inner = parseInsideParentheses(cursor);
  cursor.expect(')');
  const alias = parseTableAlias(cursor);
  const span = cursor.spanFrom(start);
  if (inner.kind !== 'join' || !alias.alias) return { ...inner, ...alias, span };
  throw unsupported('An alias for a join', span, 'Write (SELECT * FROM a JOIN b ON …) AS name.');
}

function parseInsideParentheses(cursor: Cursor): From {
  const inner = beginsQuery(cursor) ? undefined : parseFrom(cursor);
  if (inner && !(inner.kind === 'nested' && continuesQuery(cursor))) return inner;
  const query = inner ? parseAfterFirstTerm(cursor, inner) : parseFullQuery(cursor);
  return { kind: 'nested', query, span: query.span };
}

export function parseValues(cursor: Cursor): Values {
  const { start } = cursor.advance();
  const rows = cursor.list(parseRow);
  return { kind: 'values', rows, ...parseTableAlias(cursor), span: cursor.spanFrom(start) };
}

function parseRow(cursor: Cursor): readonly Syntax[] {
  const row = parseExpression(cursor);
  if (row.kind !== 'call' || row.name !== 'struct') return [row];
  return row.children.map((cell) => (cell.kind === 'alias' ? cell.children[0] : cell));
}
