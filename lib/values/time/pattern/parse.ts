import type { TimeCursor } from '../cursor.js';
import { offsetStyle, readOffset } from './offset-styles.js';
import type { Fields, NumberField } from './resolve.js';
import type { Element, Letters } from './syntax.js';
import { wordsFor } from './words.js';
import { readZone } from './zone-names.js';

/** Reads one element of a pattern into `fields`, and says whether it matched. */
type Step = (cursor: TimeCursor, fields: Fields) => boolean;

/** Gives NaN where it does not match. */
type NumberReader = (cursor: TimeCursor) => number;

const MAX_DIGITS = 19;

const FIELD_OF_LETTER: Readonly<Record<string, NumberField>> = {
  G: 'era',
  y: 'year',
  M: 'month',
  L: 'month',
  d: 'day',
  D: 'dayOfYear',
  g: 'julianDay',
  a: 'half',
  H: 'hour',
  k: 'hour',
  h: 'hourOfHalf',
  K: 'hourOfHalf',
  m: 'minute',
  s: 'second',
  S: 'micros',
};

/** On a mismatch, the step leaves the cursor at the element that failed. */
export function stepThrough(elements: readonly Element[]): Step {
  const steps = elements.map((element, index) => {
    if (element.kind === 'text') return textStep(element.text);
    if (element.kind === 'optional') return optionally(stepThrough(element.elements));
    return lettersStep(element, digitsReserved(elements, index + 1));
  });
  return (cursor, fields) => {
    for (const step of steps) {
      const start = cursor.at;
      if (step(cursor, fields)) continue;
      cursor.at = start;
      return false;
    }
    return true;
  };
}

function textStep(text: string): Step {
  return (cursor) => cursor.take(text) || cursor.takeWord(text);
}

function optionally(step: Step): Step {
  return (cursor, fields) => {
    const [start, before] = [cursor.at, { ...fields }];
    if (!step(cursor, fields)) {
      cursor.at = start;
      Object.assign(fields, before);
    }
    return true;
  };
}

function lettersStep(run: Letters, reserved: number): Step {
  if ('zvV'.includes(run.letter)) {
    return (cursor, fields) => {
      fields.zone = readZone(cursor, run);
      return fields.zone !== undefined;
    };
  }
  const style = offsetStyle(run);
  if (style) return setting('offset', (cursor) => readOffset(cursor, style));
  return setting(FIELD_OF_LETTER[run.letter], valueReader(run, reserved));
}

/** A field that is read twice must be the same both times. */
function setting(field: NumberField, read: NumberReader): Step {
  return (cursor, fields) => {
    const value = read(cursor);
    if ((fields[field] ?? value) !== value) return false;
    fields[field] = value;
    return true;
  };
}

function valueReader(run: Letters, reserved: number): NumberReader {
  const { letter, count } = run;
  const words = wordsFor(run);
  if (words) return (cursor) => words.findIndex((word) => cursor.takeWord(word)) + 1 || Number.NaN;
  if (letter === 'S') return (cursor) => cursor.fraction(1, count);
  const read = digitsReader(run, reserved);
  if (letter === 'y' && count === 2) return (cursor) => 2000 + read(cursor);
  if (letter === 'K') return onDial(read, 0, 12);
  if (letter === 'h') return onDial(read, 1, 12);
  return letter === 'k' ? onDial(read, 1, 24) : read;
}

/** An hour that runs from `first` and wraps at `hours`. One that is off the dial never resolves. */
function onDial(read: NumberReader, first: number, hours: number): NumberReader {
  return (cursor) => {
    const hour = read(cursor);
    return hour < first || hour >= first + hours ? Number.POSITIVE_INFINITY : hour % hours;
  };
}

/** The number of digits that a run always has, if there is one. */
function fixedWidth(element: Element | undefined): number | undefined {
  if (element?.kind !== 'letters') return undefined;
  const { letter, count } = element;
  const fixed = count === 2 ? 'yMLdHkhKms' : { 1: 'S', 3: 'D' }[count];
  return fixed?.includes(letter) ? count : undefined;
}

/** A run of any width leaves their digits to the fixed runs after it: `yyyyMMdd` reads 20240229. */
function digitsReserved(elements: readonly Element[], from: number): number {
  let total = 0;
  for (let index = from; total < MAX_DIGITS * 2; index++) {
    const width = fixedWidth(elements[index]);
    if (width === undefined) break;
    total += width;
  }
  return total;
}

function digitsReader(run: Letters, reserved: number): NumberReader {
  const { letter, count } = run;
  if (fixedWidth(run)) return (cursor) => cursor.number(count, count);
  const isShortDayOfYear = letter === 'D' && count === 2;
  const most = isShortDayOfYear ? 3 : MAX_DIGITS;
  const unsigned: NumberReader = (cursor) =>
    cursor.number(count, reserved ? Math.min(most, Math.max(count, cursor.digitsAhead() - reserved)) : most);
  if (isShortDayOfYear) return unsigned;
  // A year that outgrows a run of four or more letters has a plus sign, and nothing else has one.
  const marksExcess = letter === 'y' && count >= 4;
  return (cursor) => {
    if (cursor.take('-')) return (letter === 'y' || letter === 'g' ? -unsigned(cursor) : 0) || Number.NaN;
    const plus = cursor.take('+');
    const value = unsigned(cursor);
    return plus === (marksExcess && cursor.width > count) ? value : Number.NaN;
  };
}
