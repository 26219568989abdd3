import { LEVEL, type Operator, PREFIX_OPERATORS } from '../../grammar/precedence.js';
import type { Syntax } from '../tree/syntax.js';
import { balance } from '../tree/traverse.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError } from './diagnose.js';
import { beginsOperand, infixAt } from './lookahead.js';
import { call } from './nodes.js';
import { parseOperand } from './operand.js';
import { parsePredicate } from './predicate.js';

export function parseExpression(cursor: TokenCursor): Syntax {
  return parseAtLevel(cursor, LEVEL.or);
}

/** An expression with no NOT, AND, OR or predicate outside parentheses, such as a bound of BETWEEN. */
export function parseValue(cursor: TokenCursor): Syntax {
  return parseAtLevel(cursor, LEVEL.comparison);
}

/** Precedence climbing: reads an operand, then each operator that binds at least as tightly as `level`. */
function parseAtLevel(cursor: TokenCursor, level: number): Syntax {
  cursor.descend();
  let left = parsePrefixed(cursor, level);
  for (let operator = infixAt(cursor); operator && operator.level >= level; operator = infixAt(cursor)) {
    left = parseInfix(cursor, left, operator);
  }
  return cursor.ascend(left);
}

function parsePrefixed(cursor: TokenCursor, level: number): Syntax {
  const { token } = cursor;
  const operator = PREFIX_OPERATORS.get(token.key);
  if (!operator) return parseOperand(cursor);
  const isName = token.kind === 'word' && !beginsOperand(cursor, 1);
  // The minus is part of the number, so that -2147483648 is an INT.
  const isNumber = token.key === '-' && cursor.peek(1).kind === 'number';
  if (isName || isNumber) return parseOperand(cursor);
  if (operator.level < level) {
    throw syntaxError('NOT binds more loosely than the operator before it.', token, 'Write (NOT …).');
  }
  cursor.advance();
  const operand = parseAtLevel(cursor, operator.level);
  return call(operator.name, [operand], cursor.spanFrom(token.start));
}

function parseInfix(cursor: TokenCursor, left: Syntax, operator: Operator): Syntax {
  const { name, level } = operator;
  if (level === LEVEL.predicate) return parseLonePredicate(cursor, left, name);
  if (name === 'and' || name === 'or') {
    return balance(parseChain(cursor, left, operator), (first, second) => ({
      kind: name,
      children: [first, second],
      span: { start: first.span.start, end: second.span.end },
    }));
  }
  if (name === 'concat')
    return call(name, parseChain(cursor, left, operator), cursor.spanFrom(left.span.start));
  cursor.advance();
  const right = parseAtLevel(cursor, level + 1);
  return call(name, [left, right], cursor.spanFrom(left.span.start));
}

/** All the terms that one operator joins. A loop reads them, as there may be 100,000. */
function parseChain(cursor: TokenCursor, first: Syntax, operator: Operator): Syntax[] {
  const terms = [first];
  while (infixAt(cursor) === operator) {
    cursor.advance();
    terms.push(parseAtLevel(cursor, operator.level + 1));
  }
  return terms;
}

function parseLonePredicate(cursor: TokenCursor, value: Syntax, name: string): Syntax {
  const predicate = parsePredicate(cursor, value, name);
  if ((infixAt(cursor)?.level ?? 0) < LEVEL.predicate) return predicate;
  const reason = `Only AND or OR can follow a test with ${name.toUpperCase()}.`;
  throw syntaxError(reason, cursor.token, 'Put the test before it in parentheses.');
}
