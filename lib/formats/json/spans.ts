import { BACKSLASH, isDigit, MINUS, POINT, QUOTE, SPACE, ZERO } from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import type { Variant } from '../../values/value.js';
import { doubleVariant, spelledNumber } from '../../values/variant.js';
import type { Verbatim } from '../reader.js';
import { plainNumberAt, textAt } from '../scanner/bytes.js';

// Readers of values that the scanner has found to be valid JSON.

export const NULL_INITIAL = 0x6e;
const TRUE_INITIAL = 0x74;
const FALSE_INITIAL = 0x66;
/** JavaScript prints smaller numbers with an exponent. */
const SMALLEST_PLAIN = 1e-6;

/** What `parseJson` gives for the span. */
export function variantIn(bytes: Buffer, start: number, end: number, hasEscape: boolean): Variant | null {
  const first = bytes[start];
  if (first === QUOTE && !hasEscape) return textAt(bytes, start + 1, end - 1);
  if (isDigit(first === MINUS ? bytes[start + 1] : first)) return spelledNumberIn(bytes, start, end);
  if (first === TRUE_INITIAL || first === FALSE_INITIAL) return first === TRUE_INITIAL;
  return first === NULL_INITIAL ? null : parseJson(bytes.toString(undefined, start, end));
}

function spelledNumberIn(bytes: Buffer, start: number, end: number): Variant {
  const value = plainNumberAt(bytes, start, end);
  const printsAlike = Math.abs(value) >= SMALLEST_PLAIN && !endsInFractionZero(bytes, start, end);
  return printsAlike ? value : spelledNumber(textAt(bytes, start, end));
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
export function whitespaceDropper(): (verbatim: Verbatim) => void {
  let copy = Buffer.alloc(0);
  return (verbatim) => {
    const { bytes, start, end } = verbatim;
    if (copy.length < end - start) copy = Buffer.allocUnsafe(2 * (end - start));
    verbatim.bytes = copy;
    verbatim.start = 0;
    verbatim.end = copyTokens(bytes, start, end, copy);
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
