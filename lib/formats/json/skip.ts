// Steps over JSON that is known to be valid and to have no whitespace between its tokens.
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
} from '../../values/json/characters.js';
import type { Bytes } from '../verbatim.js';

const EACH_BYTE = 0x01010101;
const TOP_BITS = 0x80808080 | 0;

/** The position of the first quote or backslash from `start` on. It reads four bytes at a time. */
export function stopInString(view: DataView, start: number): number {
  for (let at = start; ; at += 4) {
    const word = view.getInt32(at, true);
    const quotes = word ^ (QUOTE * EACH_BYTE);
    const backslashes = word ^ (BACKSLASH * EACH_BYTE);
    const hits = (((quotes - EACH_BYTE) & ~quotes) | ((backslashes - EACH_BYTE) & ~backslashes)) & TOP_BITS;
    if (hits !== 0) return at + ((31 - Math.clz32(hits & -hits)) >> 3);
  }
}

function skipString({ bytes, view }: Bytes, start: number): number {
  let at = stopInString(view, start + 1);
  while (bytes[at] === BACKSLASH) at = stopInString(view, at + 2);
  return at + 1;
}

/** The position of the comma or bracket that follows the member's value or element at `start`. */
export function skipElement(source: Bytes, start: number): number {
  const { bytes } = source;
  for (let at = start, depth = 0; ; ) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = skipString(source, at);
      continue;
    }
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY ? depth-- === 0 : byte === COMMA && depth === 0)
      return at;
    at++;
  }
}
