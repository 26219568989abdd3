import { MONTH_NAMES, WEEKDAY_NAMES } from '../calendar.js';
import type { Letters } from './syntax.js';

const abbreviated = (names: readonly string[]): string[] => names.map((name) => name.slice(0, 3));

/** The English words that a run stands for, in order, or undefined where it stands for digits. */
export function wordsFor({ letter, count }: Letters): readonly string[] | undefined {
  const full = count === 4;
  if (letter === 'a') return ['AM', 'PM'];
  if (letter === 'G') return full ? ['Before Christ', 'Anno Domini'] : ['BC', 'AD'];
  if (letter === 'E') return full ? WEEKDAY_NAMES : abbreviated(WEEKDAY_NAMES);
  if (count < 3) return undefined;
  if ('ML'.includes(letter)) return full ? MONTH_NAMES : abbreviated(MONTH_NAMES);
  if (!'Qq'.includes(letter)) return undefined;
  return full ? ['1st', '2nd', '3rd', '4th'].map((nth) => `${nth} quarter`) : ['Q1', 'Q2', 'Q3', 'Q4'];
}
