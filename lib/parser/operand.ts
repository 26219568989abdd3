import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { BOOLEAN, VOID } from '../types/types.js';
import { parseCall, parseStructField } from './call.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import { parseExpression } from './expression.js';
import { beginsInterval, parseInterval } from './interval-literal.js';
import { beginsOperand, endsItem } from './lookahead.js';
import { parseName, parsePath } from './names.js';
import { call, literal, NO_CHILDREN } from './nodes.js';
import { parseNumber } from './number-literal.js';
import { parseQueryOrList } from './query.js';
import { parseSpecialCall } from './special-calls.js';
import { parseText, parseTypedLiteral } from './text-literal.js';
import { parseDataType } from './type.js';
import { parseVariantPath } from './variant-path.js';

/** What operators work on: a primary expression, with any `[index]`, `.field` and `::type` after it. */
export function parseOperand(cursor: TokenCursor): Syntax {
  let operand = parsePrimary(cursor);
  for (let longer = parsePostfix(cursor, operand); longer; longer = parsePostfix(cursor, operand)) {
    operand = longer;
  }
  return operand;
}

function parsePostfix(cursor: TokenCursor, base: Syntax): Syntax | undefined {
  const { start } = base.span;
  switch (cursor.token.key) {
    case '[': {
      cursor.advance();
      const index = parseExpression(cursor);
      if (!cursor.accept(']')) throw unexpected(cursor, "']'", 'An alias in brackets needs AS before it.');
      return { kind: 'index', children: [base, index], span: cursor.spanFrom(start) };
    }
    case '.':
      cursor.advance();
      return { kind: 'field', name: parseName(cursor), children: [base], span: cursor.spanFrom(start) };
    case '::': {
      cursor.advance();
      const type = parseDataType(cursor);
      return { kind: 'cast', type, lenient: false, children: [base], span: cursor.spanFrom(start) };
    }
    case ':':
      return parseVariantPath(cursor, base);
    default:
      return undefined;
  }
}

function parsePrimary(cursor: TokenCursor): Syntax {
  const { kind, key, start } = cursor.token;
  if (kind === 'word' && beginsOperand(cursor)) return parseWord(cursor);
  if (kind === 'number' || key === '-') return parseNumber(cursor);
  if (kind === 'string') return parseText(cursor);
  if (kind === 'quotedName' || key === '[') return parseReference(cursor);
  if (key === '(') return parseParenthesized(cursor);
  if (key === '*') return parseStar(cursor, [], start);
  if (!cursor.accept(':')) throw unexpected(cursor, 'an expression');
  return { kind: 'parameter', name: parseName(cursor), children: NO_CHILDREN, span: cursor.spanFrom(start) };
}

function parseWord(cursor: TokenCursor): Syntax {
  const { key, start } = cursor.token;
  const next = cursor.peek(1);
  if (next.key === '.') return parseReference(cursor);
  if (key === 'null' || key === 'true' || key === 'false') {
    cursor.advance();
    const span = cursor.spanFrom(start);
    return key === 'null' ? literal(VOID, null, span) : literal(BOOLEAN, key === 'true', span);
  }
  if (key === 'case' && beginsCase(cursor)) return parseCase(cursor);
  if (key === 'interval' && beginsInterval(cursor)) return parseInterval(cursor);
  if (next.kind === 'string') return parseTypedLiteral(cursor);
  if (next.key === '(') return parseSpecialCall(cursor) ?? parseCall(cursor);
  return parseReference(cursor);
}

/** A column, a path, `path.*`, or a call of a function whose name is quoted. */
function parseReference(cursor: TokenCursor): Syntax {
  if (cursor.token.kind === 'quotedName' && cursor.peek(1).key === '(') return parseCall(cursor);
  const name = parseColumn(cursor);
  return cursor.accept('.') ? parseStar(cursor, name.parts, name.span.start) : name;
}

export function parseColumn(cursor: TokenCursor): NameSyntax {
  const { kind, start } = cursor.token;
  const parts = parsePath(cursor);
  return {
    kind: 'name',
    parts,
    quoted: kind !== 'word',
    children: NO_CHILDREN,
    span: cursor.spanFrom(start),
  };
}

function parseStar(cursor: TokenCursor, qualifier: readonly string[], start: number): Syntax {
  cursor.expect('*');
  const except =
    beginsExceptList(cursor) && cursor.accept('except') ? cursor.parenthesizedList(parseColumn) : [];
  return { kind: 'star', qualifier, except, children: NO_CHILDREN, span: cursor.spanFrom(start) };
}

/** Tells `* EXCEPT (a)` from the set operator in `* EXCEPT (SELECT …)`. */
function beginsExceptList(cursor: TokenCursor): boolean {
  if (!cursor.at('except')) return false;
  if (cursor.peek(1).key !== '(')
    return !['select', 'table', 'values', 'from', 'where', 'all', 'distinct'].includes(cursor.peek(1).key);
  return cursor.peek(2).key !== 'select' || [',', ')', '.'].includes(cursor.peek(3).key);
}

/** `(x)`, a row `(x, y)` or a subquery. */
function parseParenthesized(cursor: TokenCursor): Syntax {
  const { start } = cursor.token;
  const content = parseQueryOrList(cursor, parseStructField);
  const span = cursor.spanFrom(start);
  if (!Array.isArray(content)) return { kind: 'subquery', use: 'scalar', query: content, children: [], span };
  if (content.length > 1) return call('struct', content, span);
  if (content[0].kind !== 'alias') return { ...content[0], span };
  const hint = 'Put the alias after the parenthesis, or write struct(x AS name).';
  throw syntaxError('A value in parentheses takes no alias.', content[0].span, hint);
}

function beginsCase(cursor: TokenCursor): boolean {
  return cursor.peek(1).key === 'when' || (beginsOperand(cursor, 1) && !endsItem(cursor, 2));
}

function parseCase(cursor: TokenCursor): Syntax {
  const { start } = cursor.advance();
  const hasOperand = !cursor.at('when');
  const children = hasOperand ? [parseExpression(cursor)] : [];
  do {
    cursor.expect('when');
    children.push(parseExpression(cursor));
    cursor.expect('then');
    children.push(parseExpression(cursor));
  } while (cursor.at('when'));
  const otherwise = cursor.accept('else') ? parseExpression(cursor) : undefined;
  if (!cursor.accept('end')) throw unexpected(cursor, otherwise ? 'END' : 'WHEN, ELSE or END');
  const span = cursor.spanFrom(start);
  children.push(otherwise ?? literal(VOID, null, span));
  return { kind: 'case', hasOperand, children, span };
}
