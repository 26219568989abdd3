// Tells keywords from names by the tokens around them. Nothing here reads a token.
import { CLAUSE_KEYWORDS, LEADING_KEYWORDS, TRAILING_KEYWORDS } from '../../grammar/keywords.js';
import { INFIX_OPERATORS, LEVEL, type Operator } from '../../grammar/precedence.js';
import type { TokenCursor } from './cursor.js';

const OPENING_SYMBOLS = new Set(['(', '[', ':', '-', '+', '~', '!']);
const CLOSING_SYMBOLS = new Set([',', ')', ']', ';', '|>']);
const POSTFIX_SYMBOLS = new Set(['.', '::', '->']);

/** The operator that begins here, if this is just after an operand. NOT IN counts as IN. */
export function infixAt(cursor: TokenCursor, ahead = 0): Operator | undefined {
  const { key } = cursor.peek(ahead);
  if (key !== 'not') return INFIX_OPERATORS.get(key);
  const negated = INFIX_OPERATORS.get(cursor.peek(ahead + 1).key);
  return negated?.level === LEVEL.predicate && negated.name !== 'is' ? negated : undefined;
}

/** Whether an item of a list, or the whole text, ends here. */
export function endsItem(cursor: TokenCursor, ahead: number): boolean {
  const { kind, key } = cursor.peek(ahead);
  return kind === 'end' || CLOSING_SYMBOLS.has(key);
}

export function beginsName(cursor: TokenCursor, ahead = 0): boolean {
  const { kind, key } = cursor.peek(ahead);
  return kind === 'word' || kind === 'quotedName' || key === '[';
}

export function beginsOperand(cursor: TokenCursor, ahead = 0): boolean {
  const { kind, key } = cursor.peek(ahead);
  if (kind === 'symbol') return OPENING_SYMBOLS.has(key);
  if (kind !== 'word') return kind !== 'end';
  if (LEADING_KEYWORDS.has(key)) return followsOperand(cursor, ahead + 1) || callsOperator(cursor, ahead);
  return !(CLAUSE_KEYWORDS.has(key) && cursor.peek(ahead + 1).key === 'by');
}

/** Spark has `and(a, b)` and its like as functions. With a space before the parenthesis, an operand is missing. */
function callsOperator(cursor: TokenCursor, ahead: number): boolean {
  const [word, next] = [cursor.peek(ahead), cursor.peek(ahead + 1)];
  return INFIX_OPERATORS.has(word.key) && next.key === '(' && next.start === word.end;
}

function followsOperand(cursor: TokenCursor, ahead: number): boolean {
  const { kind, key, start } = cursor.peek(ahead);
  if (key === '[') return cursor.peek(ahead - 1).end === start;
  if (kind !== 'word') return endsItem(cursor, ahead) || POSTFIX_SYMBOLS.has(key) || INFIX_OPERATORS.has(key);
  if (isPlainlyOperand(key, cursor.peek(ahead + 1).key)) return false;
  if (infixAt(cursor, ahead)) return true;
  return key !== 'not' && (CLAUSE_KEYWORDS.has(key) || TRAILING_KEYWORDS.has(key));
}

/** In `WHERE end > 1` or `WHERE left(a, 1)`, the keyword after WHERE can only be a name. */
function isPlainlyOperand(word: string, next: string): boolean {
  if (next === '(') return word === 'left' || word === 'right';
  return next === '.' || next === 'is' || INFIX_OPERATORS.get(next)?.level === LEVEL.comparison;
}

/** Whether the next word is `keyword` applied to an operand or a star, as in `DISTINCT a`, and not a name. */
export function modifiesOperand(cursor: TokenCursor, keyword: string): boolean {
  if (cursor.token.key !== keyword) return false;
  return cursor.peek(1).key === '*' ? cursor.peek(2).kind !== 'number' : beginsOperand(cursor, 1);
}

/** Whether an alias with no AS comes next. */
export function atBareAlias(cursor: TokenCursor, ahead = 0): boolean {
  const { key } = cursor.peek(ahead);
  if (key === 'watermark') return !beginsWatermark(cursor, ahead);
  if (!CLAUSE_KEYWORDS.has(key)) return beginsName(cursor, ahead);
  const next = cursor.peek(ahead + 1).key;
  if (LEADING_KEYWORDS.has(key)) return next === ',';
  return endsItem(cursor, ahead + 1) || next === 'from' || next === 'where';
}

export function beginsWatermark(cursor: TokenCursor, ahead = 0): boolean {
  if (cursor.peek(ahead).key !== 'watermark') return false;
  const next = cursor.peek(ahead + 1).key;
  return (
    cursor.peek(ahead + 2).key === 'delay' || (beginsName(cursor, ahead + 1) && !CLAUSE_KEYWORDS.has(next))
  );
}

/** Whether a query begins here, where an expression or a table also could. */
export function beginsQuery(cursor: TokenCursor): boolean {
  switch (cursor.token.key) {
    case 'select':
      return cursor.peek(1).key === '*' || beginsOperand(cursor, 1) || !followsOperand(cursor, 1);
    case '|>':
      return true;
    case 'table':
      return (beginsName(cursor, 1) || cursor.peek(1).kind === 'string') && !followsOperand(cursor, 1);
    case 'from':
    case 'where':
    case 'values':
      return !followsOperand(cursor, 1);
    case 'with':
      return beginsName(cursor, 1) && !infixAt(cursor, 1);
    default:
      return false;
  }
}
