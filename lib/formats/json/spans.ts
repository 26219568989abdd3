import { DOUBLE } from '../../types/types.js';
import { BACKSLASH, isDigit, MINUS, POINT, QUOTE, SPACE, ZERO } from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import type { Variant } from '../../values/value.js';
import { doubleVariant, spelledNumber } from '../../values/variant.js';
import type { InputWindow } from '../input-window.js';
import type { Verbatim } from '../reader.js';
import { plainNumberAt } from '../scanner/bytes.js';
import { textAt } from '../scanner/text-cache.js';

// Readers of values that the scanner has found to be valid JSON.

export const NULL_INITIAL = 0x6e;
const TRUE_INITIAL = 0x74;
const FALSE_INITIAL = 0x66;
/** JavaScript prints smaller numbers with an exponent. */
const SMALLEST_PLAIN = 1e-6;

/** What `parseJson` gives for the span. */
export function variantIn(
  window: InputWindow,
  start: number,
  end: number,
  hasEscape: boolean,
): Variant | null {
  const { bytes } = window;
  const first = bytes[start];
  if (first === QUOTE && !hasEscape) return textAt(window, start + 1, end - 1);
  if (isDigit(first === MINUS ? bytes[start + 1] : first)) return spelledNumberIn(window, start, end);
  if (first === TRUE_INITIAL || first === FALSE_INITIAL) return first === TRUE_INITIAL;
  return first === NULL_INITIAL ? null : parseJson(bytes.toString(undefined, start, end));
}

function spelledNumberIn(window: InputWindow, start: number, end: number): Variant {
  const { bytes } = window;
  const value = plainNumberAt(bytes, start, end);
  if (!(Math.abs(value) >= SMALLEST_PLAIN)) return spelledNumber(textAt(window, start, end));
  return endsInFractionZero(bytes, start, end)
    ? { type: DOUBLE, value, spelling: textAt(window, start, end) }
    : value;
}

/** The span's number without its spelling, or undefined if it is no plain number. */
export function numberIn(bytes: Buffer, start: number, end: number): Variant | undefined {
  const value = plainNumberAt(bytes, start, end);
  if (Number.isNaN(value)) return undefined;
  if (!Number.isInteger(value)) return value;
  return endsInFractionZero(bytes, start, end) ? doubleVariant(value) : value + 0; // Adding zero turns -0 into 0.
}

function endsInFractionZero(bytes: Buffer, start: number, end: number): boolean {
  if (bytes[end - 1] !== ZERO) return false;
  for (let at = start; at < end; at++) if (bytes[at] === POINT) return true;
  return false;
}

/** Gives a function that points a `Verbatim` at a copy of its bytes with no whitespace between tokens. */
export function whitespaceDropper(): (verbatim: Verbatim, bytes: Uint8Array) => Verbatim {
  let copy = new Uint8Array(0);
  let view = new DataView(copy.buffer);
  return (verbatim, bytes) => {
    const { start, end } = verbatim;
    if (copy.length < end - start) {
      copy = new Uint8Array(2 * (end - start));
      view = new DataView(copy.buffer);
    }
    return verbatim.pointAt(view, 0, copyTokens(bytes, start, end, copy));
  };
}

function copyTokens(bytes: Uint8Array, start: number, end: number, copy: Uint8Array): number {
  let length = 0;
  let inString = false;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte > SPACE || inString) copy[length++] = byte;
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) copy[length++] = bytes[++at];
  }
  return length;
}
