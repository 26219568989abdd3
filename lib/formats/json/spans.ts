import { DOUBLE } from '../../types/types.js';
import { BACKSLASH, isDigit, MINUS, OPEN_ARRAY, QUOTE, SPACE } from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import type { Variant } from '../../values/value.js';
import { spelledNumber } from '../../values/variant.js';
import { OutputBuffer } from '../output-buffer.js';
import { END, FRACTION, PADDED_FRACTION, START } from '../scanner/numbers.js';
import { textAt } from '../scanner/text-cache.js';
import type { TextSlicer } from '../scanner/text-slicer.js';
import type { Bytes } from '../verbatim.js';
import { JSON_TEXT, type Verbatim } from '../verbatim.js';
import { ESCAPED, FLAGS, type Scanner, SPACED } from './scanner.js';

// Readers of values that the scanner has found to be valid JSON.

export const NULL_INITIAL = 0x6e;
const TRUE_INITIAL = 0x74;
const FALSE_INITIAL = 0x66;
const EACH_BYTE = 0x01010101;
const TOP_BITS = 0x80808080 | 0;

/** What `parseJson` gives for a slot's text. */
export function variantIn(scanner: Scanner, slot: number, texts: Pick<TextSlicer, 'at'>): Variant | null {
  const { window } = scanner;
  const { bytes, ints } = window;
  const start = ints[slot + START];
  const end = ints[slot + END];
  const first = bytes[start];
  if (first === QUOTE && !(ints[slot + FLAGS] & ESCAPED)) return texts.at(start + 1, end - 1);
  if (isDigit(first === MINUS ? bytes[start + 1] : first)) return spelledNumberIn(scanner, slot);
  if (first === TRUE_INITIAL || first === FALSE_INITIAL) return first === TRUE_INITIAL;
  if (first === NULL_INITIAL) return null;
  const isPlainArray = first === OPEN_ARRAY && (ints[slot + FLAGS] & (ESCAPED | SPACED)) === 0;
  return (isPlainArray && textsIn(window, start, end, texts)) || parseJson(texts.at(start, end));
}

/** An array with no escape and no whitespace, if it holds only strings, as tags and labels do. */
function textsIn(
  { bytes, view }: Bytes,
  start: number,
  end: number,
  texts: Pick<TextSlicer, 'at'>,
): string[] | undefined {
  const elements: string[] = [];
  for (let at = start + 1; at < end - 1; ) {
    if (bytes[at] !== QUOTE) return undefined;
    const close = stopInString(view, at + 1);
    elements.push(texts.at(at + 1, close));
    at = close + 2;
  }
  return elements;
}

/** The position of the first quote or backslash from `start` on. It reads four bytes at a time. */
function stopInString(view: DataView, start: number): number {
  for (let at = start; ; at += 4) {
    const word = view.getInt32(at, true);
    const quotes = word ^ (QUOTE * EACH_BYTE);
    const backslashes = word ^ (BACKSLASH * EACH_BYTE);
    const hits = (((quotes - EACH_BYTE) & ~quotes) | ((backslashes - EACH_BYTE) & ~backslashes)) & TOP_BITS;
    if (hits !== 0) return at + ((31 - Math.clz32(hits & -hits)) >> 3);
  }
}

function spelledNumberIn({ numbers, window }: Scanner, slot: number): Variant {
  const form = numbers.formAt(slot);
  if (form <= FRACTION) return numbers.valueAt(slot);
  const spelling = textAt(window, window.ints[slot + START], window.ints[slot + END]);
  return form === PADDED_FRACTION
    ? { type: DOUBLE, value: numbers.valueAt(slot), spelling }
    : spelledNumber(spelling);
}

/** Gives a function that points a `Verbatim` at a copy of its bytes with no whitespace between tokens. */
export function whitespaceDropper(): (verbatim: Verbatim) => Verbatim {
  const copy = new OutputBuffer();
  return (verbatim) => {
    const { bytes, start, end } = verbatim;
    copy.reserve(end - start);
    return verbatim.pointAt(copy, 0, copyTokens(bytes, start, end, copy.bytes), JSON_TEXT);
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
