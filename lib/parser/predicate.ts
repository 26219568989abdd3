import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { Syntax } from '../tree/syntax.js';
import type { TokenCursor } from './cursor.js';
import { unexpected } from './diagnose.js';
import { parseExpression, parseValue } from './expression.js';
import { call, negatedIf } from './nodes.js';
import { parseQueryOrList } from './query.js';
import { parseText } from './text-literal.js';

const IS_TESTS: ReadonlyMap<string, string> = new Map([
  ['null', 'isnull'],
  ['unknown', 'isnull'],
  ['true', 'is true'],
  ['false', 'is false'],
]);

/** The test that follows `value`. `name` is its operator's name in the precedence table. */
export function parsePredicate(cursor: TokenCursor, value: Syntax, name: string): Syntax {
  const negated = cursor.accept('not');
  cursor.advance();
  switch (name) {
    case 'is':
      return parseIs(cursor, value);
    case 'in':
      return negatedIf(negated, parseIn(cursor, value));
    case 'between':
      return negatedIf(negated, parseBetween(cursor, value));
    case 'like':
    case 'ilike':
      return parseLike(cursor, value, name, negated);
    default:
      return negatedIf(negated, call(name, [value, parseValue(cursor)], cursor.spanFrom(value.span.start)));
  }
}

function parseIs(cursor: TokenCursor, value: Syntax): Syntax {
  const negated = cursor.accept('not');
  if (cursor.accept('distinct')) {
    cursor.expect('from');
    return negatedIf(!negated, call('<=>', [value, parseValue(cursor)], cursor.spanFrom(value.span.start)));
  }
  const test = IS_TESTS.get(cursor.token.key);
  if (!test)
    throw unexpected(cursor, 'NULL, TRUE, FALSE or DISTINCT FROM', 'To compare values, use = or <>.');
  cursor.advance();
  const span = cursor.spanFrom(value.span.start);
  if (negated && test === 'isnull') return call('isnotnull', [value], span);
  return negatedIf(negated, call(test, [value], span));
}

function parseIn(cursor: TokenCursor, value: Syntax): Syntax {
  if (!cursor.at('(')) {
    throw unexpected(cursor, "'('", 'Write IN (1, 2) for a list, or array_contains(list, x) for an array.');
  }
  const content = parseQueryOrList(cursor, parseExpression);
  const span = cursor.spanFrom(value.span.start);
  if (Array.isArray(content)) return { kind: 'list', test: 'in', children: [value, ...content], span };
  return { kind: 'subquery', use: 'in', query: content, children: [value], span };
}

function parseBetween(cursor: TokenCursor, value: Syntax): Syntax {
  const low = parseValue(cursor);
  cursor.expect('and');
  const high = parseValue(cursor);
  return { kind: 'between', children: [value, low, high], span: cursor.spanFrom(value.span.start) };
}

function parseLike(cursor: TokenCursor, value: Syntax, name: 'like' | 'ilike', negated: boolean): Syntax {
  const quantifier = ['all', 'any', 'some'].find((word) => cursor.at(word, '('));
  if (quantifier) {
    cursor.advance();
    const children = [value, ...cursor.parenthesizedList(parseExpression)];
    // NOT applies to each pattern, and not to the whole test.
    const test = `${negated ? 'not ' : ''}${name} ${quantifier === 'all' ? 'all' : 'any'}` as const;
    return { kind: 'list', test, children, span: cursor.spanFrom(value.span.start) };
  }
  const children = [value, parseValue(cursor)];
  if (cursor.at('escape') && cursor.peek(1).kind === 'string') children.push(parseEscape(cursor));
  return negatedIf(negated, call(name, children, cursor.spanFrom(value.span.start)));
}

function parseEscape(cursor: TokenCursor): Syntax {
  cursor.expect('escape');
  const character = parseText(cursor);
  if (character.value.length === 1) return character;
  const reason = `ESCAPE takes one character, not ${quoted(character.value)}.`;
  throw queryError('INVALID_ESC', reason, { span: character.span });
}
