/** The ways in which the letters X, x, Z and O spell an offset from UTC. */
import type { TimeCursor } from '../cursor.js';
import { offsetParts } from '../digits.js';
import { clockTime, HOUR } from '../micros.js';
import type { Letters } from './syntax.js';

export interface OffsetStyle {
  readonly prefix: string;
  /** The whole text of an offset of zero. */
  readonly zero: string;
  readonly hourDigits: 1 | 2;
  readonly separator: string;
  /** Minutes and seconds that are not required are left out when they are zero. */
  readonly requiresMinutes: boolean;
  readonly allowsSeconds: boolean;
}

export function offsetStyle({ letter, count }: Letters): OffsetStyle | undefined {
  if (letter === 'O' || (letter === 'Z' && count === 4)) {
    const full = count === 4;
    const hourDigits = full ? 2 : 1;
    return {
      prefix: 'GMT',
      zero: 'GMT',
      hourDigits,
      separator: ':',
      requiresMinutes: full,
      allowsSeconds: true,
    };
  }
  if (letter === 'Z') return count === 5 ? isoStyle(5, 'Z') : isoStyle(2);
  if (letter === 'X') return isoStyle(count, 'Z');
  return letter === 'x' ? isoStyle(count) : undefined;
}

function isoStyle(count: number, zero?: string): OffsetStyle {
  const separator = count === 3 || count === 5 ? ':' : '';
  return {
    prefix: '',
    zero: zero ?? (count === 1 ? '+00' : `+00${separator}00`),
    hourDigits: 2,
    separator,
    requiresMinutes: count > 1,
    allowsSeconds: count > 3,
  };
}

export function writeOffset(offset: number, style: OffsetStyle): string {
  if (offset === 0) return style.zero;
  const [sign, hours, minutes, seconds] = offsetParts(offset);
  const parts = [style.hourDigits === 1 ? String(Number(hours)) : hours];
  const showsSeconds = style.allowsSeconds && seconds !== '00';
  if (style.requiresMinutes || minutes !== '00' || showsSeconds) parts.push(minutes);
  if (showsSeconds) parts.push(seconds);
  return style.prefix + sign + parts.join(style.separator);
}

/** NaN where no offset of this style is next. */
export function readOffset(cursor: TimeCursor, style: OffsetStyle): number {
  if (!style.prefix && cursor.takeWord(style.zero)) return 0;
  if (!cursor.takeWord(style.prefix)) return Number.NaN;
  const negative = cursor.take('-');
  if (!negative && !cursor.take('+')) return style.prefix ? 0 : Number.NaN;
  const hours = cursor.number(style.hourDigits, 2);
  const minutes = readSixtieths(cursor, style.separator);
  if (minutes === undefined && style.requiresMinutes) return Number.NaN;
  const seconds = minutes !== undefined && style.allowsSeconds ? readSixtieths(cursor, style.separator) : 0;
  const size = clockTime(hours, minutes ?? 0, seconds ?? 0, 0);
  if (size > 18 * HOUR) return Number.NaN;
  return negative ? 0 - size : size;
}

function readSixtieths(cursor: TimeCursor, separator: string): number | undefined {
  const start = cursor.at;
  const value = cursor.takeWord(separator) ? cursor.number(2, 2) : Number.NaN;
  if (value < 60) return value;
  cursor.at = start;
  return undefined;
}
