/** Java's datetime patterns, less the parts that Spark forbids. */

import { quoted } from '../../../errors/display.js';
import { rowError, type SqlxError } from '../../../errors/error.js';
import { MAX_QUERY_DEPTH } from '../../../errors/limits.js';
import { strftimeHint } from '../../traps/time-patterns.js';

/** A run of one letter, such as `MMM`. */
export interface Letters {
  readonly kind: 'letters';
  readonly letter: string;
  readonly count: number;
}

export type Element =
  | Letters
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'optional'; readonly elements: readonly Element[] };

export type Purpose = 'formatting' | 'parsing';

const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);

/** Each letter that a pattern may hold, with the lengths that its runs may have. */
const RUN_LENGTHS: readonly (readonly [letters: string, lengths: readonly number[]])[] = [
  ['aF', [1]],
  ['V', [2]],
  ['Ov', [1, 4]],
  ['dHhKkms', upTo(2)],
  ['D', upTo(3)],
  ['GMLEQqz', upTo(4)],
  ['XxZ', upTo(5)],
  ['y', upTo(6)],
  ['S', upTo(9)],
  ['g', upTo(19)],
];
const FOR_FORMATTING_ONLY = 'EFQq';
const WEEK_BASED = 'YWwuec';

const TOKEN = /'(?:[^']|'')*'|([A-Za-z])\1*|./gs;
const VALID_IN_SPARK_2 = /^(?:[^A-Za-z]|[GyMdkHmsSEDFwWahKzZYuL]|X{1,3}(?!X))*$/;

export function readPattern(pattern: string, purpose: Purpose): readonly Element[] {
  const outermost: Element[] = [];
  const open = [outermost];
  for (const [token, letter] of pattern.matchAll(TOKEN)) {
    const elements = open[open.length - 1];
    const fault = letter ? faultInRun(token, purpose) : faultInMark(token, open.length);
    if (fault) throw refusal(pattern, fault);
    if (letter) elements.push({ kind: 'letters', letter, count: token.length });
    else if (token === ']') open.pop();
    else if (token === '[') {
      const inner: Element[] = [];
      elements.push({ kind: 'optional', elements: inner });
      open.push(inner);
    } else elements.push({ kind: 'text', text: unquoted(token) });
  }
  return outermost;
}

/** With an era in the pattern, `y` counts within the era. Without one it has a sign. */
export function hasEra(elements: readonly Element[]): boolean {
  return elements.some((element) =>
    element.kind === 'optional'
      ? hasEra(element.elements)
      : element.kind === 'letters' && element.letter === 'G',
  );
}

function unquoted(token: string): string {
  if (token === "''") return "'";
  return token.startsWith("'") ? token.slice(1, -1).replaceAll("''", "'") : token;
}

function faultInRun(run: string, purpose: Purpose): string | undefined {
  const [letter] = run;
  if (WEEK_BASED.includes(letter)) return `the week-based letter ${letter}`;
  const [, lengths] = RUN_LENGTHS.find(([letters]) => letters.includes(letter)) ?? [];
  if (!lengths) return `the letter ${letter}, which means nothing`;
  if (purpose === 'parsing' && FOR_FORMATTING_ONLY.includes(letter)) {
    return `the letter ${letter}, which can be written but not read`;
  }
  return lengths.includes(run.length) ? undefined : `a run of ${run.length} of the letter ${letter}`;
}

function faultInMark(mark: string, depth: number): string | undefined {
  if (mark === "'") return 'a quote that is never closed';
  if (mark === ']' && depth === 1) return 'a ] with no [ before it';
  if (mark === '[' && depth > MAX_QUERY_DEPTH) return `more than ${MAX_QUERY_DEPTH} levels of brackets`;
  return /^[#{}]$/.test(mark) ? `the reserved character ${mark}` : undefined;
}

/** Spark has one code for a pattern that its version 2 took, and another for the rest. */
function refusal(pattern: string, fault: string): SqlxError {
  const reason = `The datetime pattern ${quoted(pattern)} has ${fault}.`;
  const bare = pattern.replace(/'[^']*'/g, ' ');
  const weekBased = [...WEEK_BASED].some((letter) => bare.includes(letter));
  const usualHint = weekBased
    ? 'Write yyyy for the year. For weeks, use extract with WEEK, YEAROFWEEK or DOW_ISO.'
    : "A pattern looks like yyyy-MM-dd'T'HH:mm:ss.SSSXXX, with other letters inside single quotes.";
  const hint = strftimeHint(pattern) ?? usualHint;
  return weekBased || (VALID_IN_SPARK_2.test(bare) && !bare.includes("'"))
    ? rowError('INCONSISTENT_BEHAVIOR_CROSS_VERSION', reason, { hint })
    : rowError('INVALID_DATETIME_PATTERN', reason, { hint });
}
