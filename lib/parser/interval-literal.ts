import { withDetails } from '../errors/error.js';
import type { Syntax } from '../tree/syntax.js';
import {
  type IntervalLiteral,
  isIntervalUnit,
  qualifiedInterval,
  textInterval,
  unitsInterval,
} from '../values/time/interval.js';
import type { TokenCursor } from './cursor.js';
import { unexpected } from './diagnose.js';
import { literal } from './nodes.js';
import { parseText } from './text-literal.js';
import { parseIntervalType } from './type.js';

/** Tells `INTERVAL -1 DAY` from arithmetic on a column, as in `interval - 1`. */
export function beginsInterval(cursor: TokenCursor): boolean {
  return isAmount(cursor, 1) || beginsPart(cursor, 1) || cursor.peek(1).key === ':';
}

export function parseInterval(cursor: TokenCursor): Syntax {
  const { start } = cursor.advance();
  try {
    const { type, value } = parseContent(cursor);
    return literal(type, value, cursor.spanFrom(start));
  } catch (error) {
    throw withDetails(error, { span: cursor.spanFrom(start) });
  }
}

function parseContent(cursor: TokenCursor): IntervalLiteral {
  if (cursor.token.kind === 'string' && !beginsPart(cursor, 0)) return textInterval(parseText(cursor).value);
  const parts: { amount: string; unit: string }[] = [];
  do {
    const amount = parseAmount(cursor);
    if (!isUnit(cursor, 0)) throw unexpected(cursor, 'a unit such as DAY, HOUR or MINUTE');
    if (parts.length === 0 && cursor.peek(1).key === 'to') {
      const { from, to } = parseIntervalType(cursor);
      return qualifiedInterval(amount, from, to);
    }
    parts.push({ amount, unit: cursor.advance().key });
  } while (beginsPart(cursor, 0));
  return unitsInterval(parts);
}

function parseAmount(cursor: TokenCursor): string {
  const sign = cursor.acceptOneOf(['+', '-']);
  if (!isAmount(cursor, 0)) throw unexpected(cursor, 'a number');
  const amount = cursor.token.kind === 'string' ? parseText(cursor).value : cursor.advance().text;
  if (sign !== '-') return amount;
  return amount.startsWith('-') ? amount.slice(1) : `-${amount}`;
}

/** Whether an amount, perhaps signed, and its unit come next. */
function beginsPart(cursor: TokenCursor, ahead: number): boolean {
  const { key } = cursor.peek(ahead);
  const amountAt = key === '+' || key === '-' ? ahead + 1 : ahead;
  return isAmount(cursor, amountAt) && isUnit(cursor, amountAt + 1);
}

function isAmount(cursor: TokenCursor, ahead: number): boolean {
  const { kind } = cursor.peek(ahead);
  return kind === 'number' || kind === 'string';
}

function isUnit(cursor: TokenCursor, ahead: number): boolean {
  const { kind, key } = cursor.peek(ahead);
  return kind === 'word' && isIntervalUnit(key);
}
