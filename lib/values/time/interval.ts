/** The three spellings of an INTERVAL literal. */
import { quoted } from '../../errors/display.js';
import { queryError, SqlxError } from '../../errors/error.js';
import { typeLabel } from '../../types/traits.js';
import { DAY_TIME, YEAR_MONTH } from '../../types/types.js';
import { toInt64 } from '../int64.js';
import type { Int64 } from '../value.js';
import { fractionMicros } from './digits.js';
import {
  FIELD_SIZES,
  fieldsOf,
  fitsInterval,
  type IntervalField,
  type IntervalType,
  intervalFormHint,
  intervalReader,
} from './interval-fields.js';
import { DAY, MILLISECOND } from './micros.js';

export interface IntervalLiteral {
  readonly type: IntervalType;
  readonly value: Int64;
}

interface Unit {
  /** The field of the literal's type that holds it. */
  readonly field: IntervalField;
  readonly size: number;
}

/** An amount of a unit, in months or microseconds. */
interface Term {
  readonly field: IntervalField;
  readonly length: bigint;
}

const FIELDS = [...fieldsOf(YEAR_MONTH), ...fieldsOf(DAY_TIME)];
const UNITS = new Map<string, Unit>([
  ...FIELDS.map((field) => [field, { field, size: FIELD_SIZES[field] }] as const),
  ['week', { field: 'day', size: 7 * DAY }],
  ['millisecond', { field: 'second', size: MILLISECOND }],
  ['microsecond', { field: 'second', size: 1 }],
]);
const UNITS_HINT = `The units are ${[...UNITS.keys()].join(', ')}. Only seconds take a fraction.`;
const AMOUNT = /^([+-]?)\s*(?=\.?\d)(\d*)(?:\.(\d{0,9}))?$/;

const singular = (word: string): string => word.toLowerCase().replace(/s$/, '');

/** Whether the grammar takes this word for a unit. It takes NANOSECOND, which no interval holds. */
export function isIntervalUnit(word: string): boolean {
  return UNITS.has(singular(word)) || singular(word) === 'nanosecond';
}

/** `INTERVAL 2 HOURS 3 MINUTES`. */
export function unitsInterval(parts: readonly { amount: string; unit: string }[]): IntervalLiteral {
  return literalOf(parts.map(({ amount, unit }) => readTerm(amount, unit)));
}

function literalOf(terms: readonly Term[]): IntervalLiteral {
  const used = FIELDS.filter((field) => terms.some((term) => term.field === field));
  const type = typeSpanning(used[0], used[used.length - 1]);
  if (!type) {
    throw invalid(
      'An interval cannot mix years or months with days or smaller units.',
      'Add two intervals in turn, as in x + INTERVAL 1 MONTH + INTERVAL 2 DAYS, or use make_interval.',
    );
  }
  const value = toInt64(terms.reduce((sum, term) => sum + term.length, 0n));
  if (fitsInterval(value, type)) return { type, value };
  const reason = `The interval is too long for an ${typeLabel(type)}.`;
  throw type.kind === 'dayTime' ? queryError('INTERVAL_ARITHMETIC_OVERFLOW', reason) : invalid(reason);
}

/** `INTERVAL '2 hours 3 minutes'`. */
export function textInterval(text: string): IntervalLiteral {
  try {
    return literalOf(termsOfText(text));
  } catch (error) {
    if (!(error instanceof SqlxError) || error.code !== 'INVALID_INTERVAL_FORMAT') throw error;
    throw queryError('INVALID_TYPED_LITERAL', `The text ${quoted(text)} is not an interval.`, {
      hint: [error.reason, error.hint].filter(Boolean).join(' '),
    });
  }
}

export function termsOfText(text: string): Term[] {
  const terms = text.trim().replace(/^interval\s+/i, '');
  const words = terms.replace(/(?<=[+-])\s+/g, '').split(/\s+/);
  return words.flatMap((amount, at) => (at % 2 === 0 ? readTerm(amount, words[at + 1] ?? '') : []));
}

/** `INTERVAL '1 02:03' DAY TO MINUTE`. */
export function qualifiedInterval(text: string, from: string, to: string): IntervalLiteral {
  const type = typeSpanning(from.toLowerCase(), to.toLowerCase());
  if (!type || type.from === type.to) {
    throw invalid(
      `There is no interval from ${from.toUpperCase()} to ${to.toUpperCase()}.`,
      'Write YEAR TO MONTH, or go from a larger to a smaller of DAY, HOUR, MINUTE and SECOND.',
    );
  }
  const value = intervalReader(type)(text);
  if (value !== undefined) return { type, value };
  throw invalid(`The text ${quoted(text)} is not an ${typeLabel(type)}.`, intervalFormHint(type));
}

function readTerm(amount: string, word: string): Term {
  const unit = UNITS.get(singular(word));
  const [matched, sign, whole, fraction] = AMOUNT.exec(amount.trim()) ?? [];
  if (!unit || !matched || (fraction !== undefined && singular(word) !== 'second')) {
    throw invalid(`${quoted(`${amount} ${word}`.trim())} is not an amount and a unit.`, UNITS_HINT);
  }
  const length = BigInt(whole) * BigInt(unit.size) + BigInt(fractionMicros(fraction ?? ''));
  return { field: unit.field, length: sign === '-' ? -length : length };
}

function typeSpanning(from: string, to: string): IntervalType | undefined {
  for (const widest of [YEAR_MONTH, DAY_TIME]) {
    const fields: readonly string[] = fieldsOf(widest);
    if (fields.includes(from) && fields.indexOf(from) <= fields.indexOf(to)) {
      return { kind: widest.kind, from, to } as IntervalType;
    }
  }
  return undefined;
}

function invalid(reason: string, hint?: string): SqlxError {
  return queryError('INVALID_INTERVAL_FORMAT', reason, { hint });
}
