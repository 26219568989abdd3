import { exactSum } from '../../int64.js';
import type { Int64 } from '../../value.js';
import { type CivilDate, civilDate, dayOfYear, JULIAN_DAY_ZERO, quarterOf, weekday } from '../calendar.js';
import { padded, twoDigits } from '../digits.js';
import { yearText } from '../iso.js';
import { DAY, HOUR, MINUTE, partOfUnit, SECOND, unitsIn } from '../micros.js';
import type { Zone } from '../zone.js';
import { offsetStyle, writeOffset } from './offset-styles.js';
import { type Element, hasEra, type Letters } from './syntax.js';
import { wordsFor } from './words.js';
import { zoneWriter } from './zone-names.js';

interface Moment {
  readonly instant: Int64;
  readonly offset: number;
  readonly date: number;
  readonly civil: CivilDate;
  /** Microseconds since midnight. */
  readonly time: number;
}

type Writer = (moment: Moment) => string;
type Field = (moment: Moment) => number;

const hour: Field = ({ time }) => Math.floor(time / HOUR);
const month: Field = ({ civil }) => civil.month;
const quarter: Field = ({ civil }) => quarterOf(civil.month);

/** What each letter counts. Those that can be words count from 1. */
const FIELDS: Readonly<Record<string, Field>> = {
  G: ({ civil }) => (civil.year > 0 ? 2 : 1),
  Q: quarter,
  q: quarter,
  M: month,
  L: month,
  d: ({ civil }) => civil.day,
  D: ({ date }) => dayOfYear(date),
  E: ({ date }) => weekday(date) + 1,
  F: ({ civil }) => ((civil.day - 1) % 7) + 1,
  g: ({ date }) => date - JULIAN_DAY_ZERO,
  a: (moment) => (hour(moment) < 12 ? 1 : 2),
  H: hour,
  k: (moment) => hour(moment) || 24,
  K: (moment) => hour(moment) % 12,
  h: (moment) => hour(moment) % 12 || 12,
  m: ({ time }) => Math.floor(time / MINUTE) % 60,
  s: ({ time }) => Math.floor(time / SECOND) % 60,
};

export function instantFormatter(elements: readonly Element[], zone: Zone): (instant: Int64) => string {
  const withEra = hasEra(elements);
  const writersFor = (element: Element): Writer[] => {
    if (element.kind === 'optional') return element.elements.flatMap(writersFor);
    if (element.kind === 'text') return [() => element.text];
    return [element.letter === 'y' ? yearWriter(element.count, withEra) : fieldWriter(element, zone)];
  };
  const writers = elements.flatMap(writersFor);
  return (instant) => {
    const offset = zone.offsetAt(instant);
    const wall = exactSum(instant, offset);
    const date = unitsIn(wall, DAY);
    const moment = { instant, offset, date, civil: civilDate(date), time: partOfUnit(wall, DAY) };
    let text = '';
    for (const write of writers) text += write(moment);
    return text;
  };
}

function yearWriter(count: number, withEra: boolean): Writer {
  const year: Field = ({ civil }) => (withEra && civil.year < 1 ? 1 - civil.year : civil.year);
  if (count === 2) return (moment) => twoDigits(Math.abs(year(moment)) % 100);
  return count < 4 ? digitsWriter(year, count) : (moment) => yearText(year(moment), count);
}

function fieldWriter(run: Letters, zone: Zone): Writer {
  const { letter, count } = run;
  if (letter === 'S') return ({ time }) => `${padded(time % SECOND, 6)}000`.slice(0, count);
  const style = offsetStyle(run);
  if (style) return ({ offset }) => writeOffset(offset, style);
  if ('zvV'.includes(letter)) {
    const writeZone = zoneWriter(run, zone);
    return ({ instant }) => writeZone(instant);
  }
  const [field, words] = [FIELDS[letter], wordsFor(run)];
  return words ? (moment) => words[field(moment) - 1] : digitsWriter(field, count);
}

function digitsWriter(field: Field, width: number): Writer {
  return (moment) => {
    const value = field(moment);
    return value < 0 ? `-${padded(-value, width)}` : padded(value, width);
  };
}
