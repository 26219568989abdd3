// Calls whose arguments are set apart by keywords. Most become the plain call that means the same.
import { DATETIME_UNITS } from '../../grammar/keywords.js';
import { queryError } from '../errors/error.js';
import type { Syntax } from '../tree/syntax.js';
import { STRING } from '../types/types.js';
import { parseArgument } from './call.js';
import type { TokenCursor } from './cursor.js';
import { parseExpression, parseValue } from './expression.js';
import { beginsOperand, modifiesOperand } from './lookahead.js';
import { parseName } from './names.js';
import { call, literal } from './nodes.js';
import { parseQueryOrList } from './query.js';
import { parseDataType } from './type.js';

const TRIM_SIDES = { both: 'btrim', leading: 'ltrim', trailing: 'rtrim' } as const;

/** Reads nothing, and gives undefined, unless the call that comes next has syntax of its own. */
export function parseSpecialCall(cursor: TokenCursor): Syntax | undefined {
  switch (cursor.token.key) {
    case 'cast':
    case 'try_cast':
      return parseCast(cursor);
    case 'exists':
      return parseExists(cursor);
    case 'and':
    case 'or':
    case 'in':
    case 'between':
      return parseOperatorCall(cursor);
    case 'trim':
      return parseTrim(cursor);
    case 'extract':
      return cursor.peek(3).key === 'from' ? parseExtract(cursor) : undefined;
    case 'substr':
    case 'substring':
      return parseSeparated(cursor, ['from', 'for'], parseExpression);
    case 'overlay':
      return parseSeparated(cursor, ['placing', 'from', 'for'], parseExpression);
    case 'position':
      return parseSeparated(cursor, ['in'], parseValue);
    case 'timestampadd':
    case 'dateadd':
    case 'date_add':
      return parseWithUnit(cursor, 'timestampadd');
    case 'timestampdiff':
    case 'datediff':
    case 'date_diff':
    case 'timediff':
      return parseWithUnit(cursor, 'timestampdiff');
    default:
      return undefined;
  }
}

function open(cursor: TokenCursor): { name: string; start: number } {
  const { key, start } = cursor.advance();
  cursor.expect('(');
  return { name: key, start };
}

/** Reads any further arguments, each after a comma, and the closing parenthesis. */
function close(cursor: TokenCursor, name: string, start: number, children: Syntax[]): Syntax {
  while (cursor.accept(',')) children.push(parseExpression(cursor));
  cursor.closeList();
  return call(name, children, cursor.spanFrom(start));
}

function parseCast(cursor: TokenCursor): Syntax {
  const { name, start } = open(cursor);
  const value = parseExpression(cursor);
  cursor.expect('as');
  const type = parseDataType(cursor);
  cursor.expect(')');
  return {
    kind: 'cast',
    type,
    lenient: name === 'try_cast',
    children: [value],
    span: cursor.spanFrom(start),
  };
}

/** `EXISTS (subquery)`, or the function `exists(array, lambda)`. */
function parseExists(cursor: TokenCursor): Syntax {
  const { start } = cursor.advance();
  const content = parseQueryOrList(cursor, parseArgument);
  const span = cursor.spanFrom(start);
  if (!Array.isArray(content)) return { kind: 'subquery', use: 'exists', query: content, children: [], span };
  const [first] = content;
  const isSubquery = content.length === 1 && first.kind === 'subquery' && first.use === 'scalar';
  return isSubquery ? { ...first, use: 'exists', span } : call('exists', content, span);
}

/** The operators that are nodes of their own, written as functions. */
function parseOperatorCall(cursor: TokenCursor): Syntax {
  const { key, start } = cursor.advance();
  const children = cursor.parenthesizedList(parseExpression);
  const span = cursor.spanFrom(start);
  const [first, second, third] = children;
  const count = children.length;
  if ((key === 'and' || key === 'or') && count === 2) return { kind: key, children: [first, second], span };
  if (key === 'between' && count === 3) return { kind: key, children: [first, second, third], span };
  if (key === 'in' && count > 1) return { kind: 'list', test: key, children, span };
  const hint = `As an operator, ${key.toUpperCase()} needs a value before it.`;
  throw queryError('WRONG_NUM_ARGS', `The function ${key} has the wrong number of arguments.`, {
    span,
    hint,
  });
}

function parseTrim(cursor: TokenCursor): Syntax {
  const { name, start } = open(cursor);
  if (cursor.at(')')) return close(cursor, name, start, []);
  const side = (['both', 'leading', 'trailing'] as const).find(
    (word) => cursor.at(word, 'from') || modifiesOperand(cursor, word),
  );
  if (side) cursor.advance();
  const omitsCharacters = cursor.at('from') && (side !== undefined || !beginsOperand(cursor));
  const characters = omitsCharacters ? [] : [parseExpression(cursor)];
  if (!side && !cursor.at('from')) return close(cursor, name, start, characters);
  cursor.expect('from');
  const text = parseExpression(cursor);
  cursor.expect(')');
  const trimmer = TRIM_SIDES[side ?? 'both'];
  // Spark's btrim takes the text first, and the other two take it last.
  const children = trimmer === 'btrim' ? [text, ...characters] : [...characters, text];
  return call(trimmer, children, cursor.spanFrom(start));
}

function parseExtract(cursor: TokenCursor): Syntax {
  const { name, start } = open(cursor);
  const fieldStart = cursor.token.start;
  const field = literal(STRING, parseName(cursor), cursor.spanFrom(fieldStart));
  cursor.expect('from');
  return close(cursor, name, start, [field, parseExpression(cursor)]);
}

/** A call in which each of `keywords` may stand for a comma. */
function parseSeparated(
  cursor: TokenCursor,
  keywords: string[],
  parseFirst: (cursor: TokenCursor) => Syntax,
): Syntax {
  const { name, start } = open(cursor);
  const children = cursor.at(')') ? [] : [parseFirst(cursor)];
  for (const keyword of keywords) {
    if (!cursor.accept(keyword) && !cursor.accept(',')) break;
    children.push(parseExpression(cursor));
  }
  return close(cursor, name, start, children);
}

/** `date_add(DAY, 1, t)` has a unit, but in `date_add(day, 1)` the same word is a column. */
function parseWithUnit(cursor: TokenCursor, nameWithUnit: string): Syntax {
  const { name, start } = open(cursor);
  const first = cursor.token;
  const children = cursor.at(')') ? [] : cursor.list(parseExpression);
  if (children.length !== 3) return close(cursor, name, start, children);
  const { span } = children[0];
  if (!DATETIME_UNITS.has(first.key) || span.end !== first.end) {
    const hint = `Write one of these, with no quotes: ${[...DATETIME_UNITS].join(', ').toUpperCase()}.`;
    const reason = `With three arguments, the first argument of ${name} is a unit.`;
    throw queryError('INVALID_PARAMETER_VALUE', reason, { span, hint });
  }
  return close(cursor, nameWithUnit, start, children.with(0, literal(STRING, first.key.toUpperCase(), span)));
}
