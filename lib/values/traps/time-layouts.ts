import { quoted } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import { isText } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { exactDifference } from '../int64.js';
import { compareNumbers, compareText } from '../order.js';
import { readTimestamp, readWallTime } from '../time/read.js';
import { type Zone, zoneNamed } from '../time/zone.js';
import type { Int64, Present, Settings } from '../value.js';

const DATE = String.raw`(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(?:19|20)\d\d)`;
const CLOCK = String.raw`(?:([T ])\d\d?(?::\d\d){0,2})?`;
const ZONE = String.raw`(Z| ?[+-]\d\d(?::?\d\d)?| UTC| GMT)?`;
const TIME = new RegExp(String.raw`^(?=.{8})${DATE}${CLOCK}(\.\d+)?${ZONE}$`);
const ISO_DATE = '0000-00-00';

/** How a text spells a time. */
interface Layout {
  /** The first text that was seen in this layout. */
  readonly sample: string;
  /** The date, with zeros for its digits. All dates with the year last count as one. */
  readonly date: string;
  /** What stands between the date and the clock, or nothing for a bare date. */
  readonly clockMark: string;
  /** The length of what comes before the fraction and the zone. */
  readonly stem: number;
  readonly zone: string;
  /** From UTC, where the text is one that a cast reads. */
  readonly offset: Int64 | undefined;
}

/** Whether a constant is one that `timeLayoutCheck` must see each row for. */
export function spellsTime(text: string): boolean {
  return TIME.test(text);
}

/** Reads the layouts of one operand. They seldom change, so a few characters tell that the last still fits. */
function layoutReader(zone: Zone): (text: string) => Layout | undefined {
  let last: Layout | undefined;
  return (text) => {
    if (last && isLike(text, last)) return last;
    const first = text.charCodeAt(0);
    const mayBeDate = first >= 0x30 && first <= 0x39 && (text[4] < '0' || text[2] < '0' || text[1] < '0');
    const layout = mayBeDate ? layoutOf(text, zone) : undefined;
    last = layout ?? last;
    return layout;
  };
}

function isLike(text: string, { sample, zone, clockMark, date }: Layout): boolean {
  return (
    (zone ? text.endsWith(zone) : text.length === sample.length) &&
    text.charCodeAt(4) === sample.charCodeAt(4) &&
    (clockMark === '' || text[date.length] === clockMark) &&
    text.charCodeAt(0) === sample.charCodeAt(0)
  );
}

function layoutOf(text: string, sessionZone: Zone): Layout | undefined {
  const [whole, date, yearMark, , clockMark = '', fraction = '', zone = ''] = TIME.exec(text) ?? [];
  if (!whole) return undefined;
  const [wall, instant] = [readWallTime(text), readTimestamp(text, sessionZone, 0)];
  return {
    sample: text,
    date: yearMark ? date.replace(/\d/g, '0') : 'year last.',
    clockMark,
    stem: text.length - fraction.length - zone.length,
    zone,
    offset: wall === undefined || instant === undefined ? undefined : exactDifference(wall, instant),
  };
}

function clash(left: Layout, right: Layout): boolean {
  if (left.date !== right.date) return true;
  if (!left.clockMark || !right.clockMark) return false;
  return left.clockMark !== right.clockMark || (left.zone !== right.zone && left.offset !== right.offset);
}

/**
 * For one comparison of text with text, whose verdict on an order is `holds`: warns where both spell times
 * that do not order as their texts do. A time that is only cut shorter, such as a bare date, is sound but
 * for the rows that start with it.
 */
export function timeLayoutCheck(
  holds: (order: number) => boolean,
  { timeZone }: Settings,
): (left: string, right: string) => void {
  const zone = zoneNamed(timeZone);
  const [leftLayoutOf, rightLayoutOf] = [layoutReader(zone), layoutReader(zone)];

  function misjudgesTie(left: string, right: string, stem: number): boolean {
    if (left.length === right.length || left.charCodeAt(stem - 1) !== right.charCodeAt(stem - 1))
      return false;
    const verdict = holds(compareText(left, right));
    // A bare date stands for its whole day, whose rows must not be left out.
    if (stem === ISO_DATE.length) return !verdict && holds(0) && left.startsWith(right.slice(0, stem));
    if (!left.startsWith(right.slice(0, stem))) return false;
    const [first, second] = [readWallTime(left), readWallTime(right)];
    return first !== undefined && second !== undefined && verdict !== holds(compareNumbers(first, second));
  }

  return (left, right) => {
    const rightLayout = rightLayoutOf(right);
    const leftLayout = rightLayout && leftLayoutOf(left);
    if (!leftLayout) return;
    const stem = Math.min(leftLayout.stem, rightLayout.stem);
    if (clash(leftLayout, rightLayout) || misjudgesTie(left, right, stem)) warn(left, right);
  };
}

/** `timeLayoutCheck` for two values of a type that are put in order. Undefined where they cannot be text. */
export function layoutClashCheck(
  type: SqlType,
  settings: Settings,
): ((left: Present, right: Present) => void) | undefined {
  if (!isText(type) && type.kind !== 'variant') return undefined;
  const check = timeLayoutCheck(() => true, settings);
  return (left, right) => {
    if (typeof left === 'string' && typeof right === 'string') check(left, right);
  };
}

function warn(left: string, right: string): void {
  raiseWarning('TIMES_COMPARED_AS_TEXT', () => {
    const isBare = Math.min(left.length, right.length) === ISO_DATE.length;
    const unread = [left, right].some((text) => readWallTime(text) === undefined);
    return [
      `${quoted(left)} and ${quoted(right)} spell times in different ways, but are compared as text.`,
      "To compare them as times, write a constant as TIMESTAMP '…', and a field as timestamp(x).",
      unread ? 'Other layouts need to_timestamp(x, pattern).' : isBare && 'For whole days, use date(x).',
    ]
      .filter(Boolean)
      .join(' ');
  });
}
