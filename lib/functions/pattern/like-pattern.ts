import { quoted } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { nextOffset, previousOffset } from '../../values/text.js';

export const DEFAULT_ESCAPE = '\\';

/** What `_` becomes. */
export const ANY_CHARACTER = null;

/** What lies between two `%`: literal texts and `_`s. */
export type Segment = readonly (string | typeof ANY_CHARACTER)[];

export type TextTest = (text: string) => boolean;

const NO_MATCH = -1;

/** Cuts a pattern at each run of `%`. Only the first and the last segment can be empty. */
export function parseLike(pattern: string, escapeCharacter = DEFAULT_ESCAPE): Segment[] {
  const segments: Segment[] = [];
  let segment: Segment[number][] = [];
  const addLiteral = (character: string): void => {
    segment.push(typeof segment.at(-1) === 'string' ? segment.pop() + character : character);
  };

  let escaped = false;
  for (const character of pattern) {
    if (escaped) {
      if (!['%', '_', escapeCharacter].includes(character)) throw badEscape(pattern, escapeCharacter);
      addLiteral(character);
      escaped = false;
    } else if (character === escapeCharacter) escaped = true;
    else if (character === '_') segment.push(ANY_CHARACTER);
    else if (character !== '%') addLiteral(character);
    else if (segment.length > 0 || segments.length === 0) {
      segments.push(segment);
      segment = [];
    }
  }
  if (escaped) throw badEscape(pattern, escapeCharacter);
  return [...segments, segment];
}

function badEscape(pattern: string, escapeCharacter: string): SqlxError {
  const reason = `In the LIKE pattern ${quoted(pattern)}, ${escapeCharacter} must come before %, _ or itself.`;
  return rowError('INVALID_FORMAT', reason, {
    hint: 'Double it to match it, or choose another with ESCAPE.',
  });
}

/** The earliest place for a segment leaves the most room for the rest, so no choice is ever undone. */
export function likeMatcher(segments: readonly Segment[]): TextTest {
  const [first, ...inner] = segments;
  const last = inner.pop();
  if (!last) return (text) => endOfMatch(first, text, 0) === text.length;
  return (text) => {
    const limit = startOfSuffix(last, text);
    let offset = limit === NO_MATCH ? NO_MATCH : endOfMatch(first, text, 0);
    for (let index = 0; index < inner.length && offset !== NO_MATCH; index++) {
      offset = endOfEarliestMatch(inner[index], text, offset);
    }
    return offset !== NO_MATCH && offset <= limit;
  };
}

function endOfMatch(segment: Segment, text: string, start: number): number {
  let offset = start;
  for (const piece of segment) {
    if (piece === ANY_CHARACTER ? offset === text.length : !text.startsWith(piece, offset)) return NO_MATCH;
    offset = piece === ANY_CHARACTER ? nextOffset(text, offset) : offset + piece.length;
  }
  return offset;
}

function startOfSuffix(segment: Segment, text: string): number {
  let offset = text.length;
  for (let index = segment.length - 1; index >= 0; index--) {
    const piece = segment[index];
    if (piece === ANY_CHARACTER ? offset === 0 : !text.endsWith(piece, offset)) return NO_MATCH;
    offset = piece === ANY_CHARACTER ? previousOffset(text, offset) : offset - piece.length;
  }
  return offset;
}

function endOfEarliestMatch(segment: Segment, text: string, from: number): number {
  const lead = segment[0];
  for (let start = from; start < text.length; start = nextOffset(text, start)) {
    if (lead !== ANY_CHARACTER) start = text.indexOf(lead, start);
    if (start === NO_MATCH) break;
    const end = endOfMatch(segment, text, start);
    if (end !== NO_MATCH) return end;
  }
  return NO_MATCH;
}
