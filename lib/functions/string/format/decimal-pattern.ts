import { quoted } from '../../../errors/display.js';
import { rowError } from '../../../errors/error.js';

/** A pattern of Java's DecimalFormat, such as `#,##0.00;(#)`. */
export interface DecimalPattern {
  readonly positive: Affixes;
  readonly negative: Affixes;
  /** The power of ten that `%` or `‰` multiplies by. */
  readonly shift: number;
  readonly leastWhole: number;
  /** It counts only with an exponent. */
  readonly mostWhole: number;
  readonly leastFraction: number;
  readonly mostFraction: number;
  readonly alwaysPoint: boolean;
  /** 0 where digits are not grouped. */
  readonly groupSize: number;
  /** 0 where there is no exponent. */
  readonly exponentDigits: number;
}

type Affixes = readonly [prefix: string, suffix: string];

interface Subpattern {
  affixes: [prefix: string, suffix: string];
  number: string;
  exponentDigits: number;
  shift: number;
}

const TOKEN = /(?<number>[#0,.]+)(?<exponent>E0*)?|'(?<quotation>(?:[^']|'')+)'|''|¤¤|./gs;
const SYMBOLS: Readonly<Record<string, string>> = { "''": "'", '¤': '$', '¤¤': 'USD' };
const SHIFTS: Readonly<Record<string, number>> = { '%': 2, '‰': 3 };

function malformed(pattern: string): never {
  throw rowError('INVALID_FORMAT', `${quoted(pattern)} is not a number pattern.`, {
    hint: "An example is '#,##0.00'. Put other uses of # 0 , . ; and % in single quotes.",
  });
}

export function parseDecimalPattern(pattern: string): DecimalPattern {
  const [positive, negative] = subpatterns(pattern);
  const [prefix, suffix] = positive.affixes;
  const isDistinct = negative && (negative.affixes[0] !== prefix || negative.affixes[1] !== suffix);
  const [grouped, fraction, ...extra] = positive.number.split('.');
  const groupSize = grouped.includes(',') ? grouped.length - 1 - grouped.lastIndexOf(',') : 0;
  if (extra.length > 0 || grouped.endsWith(',') || fraction?.includes(',')) malformed(pattern);

  let digits = positive.number.replaceAll(',', '');
  // Without any 0, the digit next to the point counts as one.
  if (!digits.includes('0')) digits = digits.replace(/#\.|^\.#/, (pair) => pair.replace('#', '0'));
  const [, optionalWhole, whole, required = '', optional = ''] =
    /^(#*)(0*)(?:\.(0*)(#*))?$/.exec(digits) ?? malformed(pattern);
  if (positive.exponentDigits > 0 && !/[#0]/.test(digits)) malformed(pattern);
  const mostWhole = optionalWhole.length + whole.length;
  const mostFraction = required.length + optional.length;
  return {
    positive: positive.affixes,
    negative: isDistinct ? negative.affixes : [`-${prefix}`, suffix],
    shift: positive.shift,
    leastWhole: whole.length,
    mostWhole,
    leastFraction: required.length,
    mostFraction,
    alwaysPoint: fraction !== undefined && (mostWhole === 0 || mostFraction === 0),
    groupSize,
    exponentDigits: positive.exponentDigits,
  };
}

function subpatterns(pattern: string): Subpattern[] {
  const blank = (): Subpattern => ({ affixes: ['', ''], number: '', exponentDigits: 0, shift: 0 });
  const parts = [blank()];
  for (const { 0: token, groups = {}, index } of pattern.matchAll(TOKEN)) {
    const part = parts[parts.length - 1];
    if (groups.number) {
      if (groups.exponent === 'E') malformed(pattern);
      part.number += groups.number;
      if (groups.exponent) part.exponentDigits = groups.exponent.length - 1;
    } else if (token === ';') {
      if (part.number === '' || parts.length > 1) malformed(pattern);
      if (index + 1 < pattern.length) parts.push(blank());
    } else {
      if (token === "'" || (token in SHIFTS && part.shift > 0)) malformed(pattern);
      part.shift = SHIFTS[token] ?? part.shift;
      part.affixes[part.number === '' ? 0 : 1] +=
        groups.quotation?.replaceAll("''", "'") ?? SYMBOLS[token] ?? token;
    }
  }
  return parts;
}
