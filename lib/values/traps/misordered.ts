import { quoted } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import { isUntyped } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { type Comparator, comparatorFor } from '../order.js';
import { localDateHint } from '../spelled.js';
import type { Present, Settings, Value, Variant } from '../value.js';
import { textIn } from '../variant.js';
import { layoutClashCheck } from './time-layouts.js';

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY)`;
const AMOUNT = String.raw`\d+(?:[.,\s]\d+)*`;
const MONEY = new RegExp(String.raw`^[-(]?(?:${CURRENCY}\s?-?${AMOUNT}|${AMOUNT}\s?${CURRENCY})\)?$`, 'u');
const LONGEST_MONEY = 32;

const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
const MONTH_NAME = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
/** A short year counts only after slashes: `1.2.10` is a version. */
const YEAR_LAST = new RegExp(
  String.raw`^${DAY}(?:([-./])${DAY}\1(?:19|20)|/${DAY}/|([-/ ])${MONTH_NAME}\2(?:19|20)?)\d\d(?:$|[ T:,])`,
  'i',
);

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
/** A space, `-`, `.` or `/`. */
const isDateMark = (code: number): boolean => code === 0x20 || (code >= 0x2d && code <= 0x2f);
const mayBeCurrency = (code: number): boolean => code === 0x24 || code > 0x7f;

/** Money starts or ends with a digit, and has its sign or its code at the other end. */
function mayBeMoney(text: string): boolean {
  const { length } = text;
  if (length > LONGEST_MONEY) return false;
  const [first, last] = [text.charCodeAt(0), text.charCodeAt(length - 1)];
  if (!isDigit(last)) return last === 0x29 || mayBeCurrency(last) || text.charCodeAt(length - 4) === 0x20;
  if (isDigit(first)) return false;
  return (
    mayBeCurrency(first) ||
    mayBeCurrency(text.charCodeAt(1)) ||
    text[2] === '$' ||
    text.charCodeAt(3) === 0x20
  );
}

function mayBeDate(text: string): boolean {
  return isDigit(text.charCodeAt(0)) && (isDateMark(text.charCodeAt(2)) || isDateMark(text.charCodeAt(1)));
}

/** Call it with untyped text that is about to be ordered. Most text costs a few character tests. */
export function warnIfMisordered(text: string): void {
  if (mayBeDate(text) && YEAR_LAST.test(text)) {
    raiseWarning('DATE_ORDERED_AS_TEXT', () => {
      const hint = localDateHint(text) ?? "Read it with to_date and a pattern, such as 'd-MMM-yyyy'.";
      return `The value ${quoted(text)} looks like a date, but is ordered as text, with its year last. ${hint}`;
    });
  } else if (mayBeMoney(text) && MONEY.test(text)) {
    raiseWarning('MONEY_ORDERED_AS_TEXT', () => {
      const digits = text.startsWith('$') ? "x, '$999,999,999.99'" : "replace(…), '999,999,999.99'";
      const hint = `Read it with to_number(${digits})${text.startsWith('$') ? '' : ', without its currency'}.`;
      return `The value ${quoted(text)} looks like money, but is ordered as text, where 9 comes after 10. ${hint}`;
    });
  }
}

/** `warnIfMisordered` for the values of a type, or undefined where the type is declared and so is meant. */
export function misorderCheck(type: SqlType): ((value: Present) => void) | undefined {
  if (!isUntyped(type)) return undefined;
  return (value) => {
    const text = typeof value === 'number' ? undefined : textIn(value as Variant);
    if (text !== undefined) warnIfMisordered(text);
  };
}

/** A comparator of a type's values, with the warning for times in different layouts. */
export function warningOfLayouts(compare: Comparator, type: SqlType, settings: Settings): Comparator {
  const check = layoutClashCheck(type, settings);
  if (!check) return compare;
  return (left, right) => {
    check(left, right);
    return compare(left, right);
  };
}

/** A type's order, with the warnings for what it compares. */
export function warningComparator(type: SqlType, settings: Settings): Comparator {
  const [compare, check] = [
    warningOfLayouts(comparatorFor(type, settings), type, settings),
    misorderCheck(type),
  ];
  if (!check) return compare;
  return (left, right) => {
    check(left);
    check(right);
    return compare(left, right);
  };
}

/**
 * The warnings for a sort's keys, each in turn. A later key meets only those of rows that tie before it, so
 * only the `leading` one is held against the last.
 */
export function sortKeyCheck(type: SqlType, leading: boolean, settings: Settings): (key: Value) => void {
  const [checkOne, checkTwo] = [misorderCheck(type), leading ? layoutClashCheck(type, settings) : undefined];
  let last: Present | undefined;
  return (key) => {
    if (key === null) return;
    checkOne?.(key);
    checkTwo?.(last ?? key, key);
    last = key;
  };
}
