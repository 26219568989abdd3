// Each `skip` function takes the address of a token, checks it, and gives the address after it.
import { DECLINED } from './json-layout';

export const LINE_FEED: u32 = 0x0a;
export const SPACE: u32 = 0x20;
export const QUOTE: u32 = 0x22;
export const COMMA: u32 = 0x2c;
export const COLON: u32 = 0x3a;
export const CLOSE_ARRAY: u32 = 0x5d;
export const OPEN_OBJECT: u32 = 0x7b;
export const CLOSE_OBJECT: u32 = 0x7d;
export const LOWER_CASE_BIT: u32 = 0x20;
const TAB: u32 = 0x09;
const RETURN: u32 = 0x0d;
const PLUS: u32 = 0x2b;
const MINUS: u32 = 0x2d;
const POINT: u32 = 0x2e;
export const SLASH: u32 = 0x2f;
const ZERO: u32 = 0x30;
export const BACKSLASH: u32 = 0x5c;
export const LETTER_A: u32 = 0x61;
const LETTER_E: u32 = 0x65;
export const LETTER_U: u32 = 0x75;

/** A bit for each letter that may follow a backslash alone, from `a`: b, f, n, r and t. */
const ESCAPE_LETTERS: u32 = (1 << 1) | (1 << 5) | (1 << 13) | (1 << 17) | (1 << 19);

// Words, as little-endian integers.
const TRUE: u32 = 0x65757274;
const FALSE: u64 = 0x65736c6166;
const NULL: u32 = 0x6c6c756e;
const NAN: u32 = 0x4e614e;
const INFINITY: u64 = ((<u64>0x7974696e) << 32) | 0x69666e49;

/** The line ends that were skipped, and the addresses of the latest whitespace and the latest escape. */
export let lines: u32 = 0;
export let lastWhitespace: usize = 0;
export let lastEscape: usize = 0;

export function resetTokens(): void {
  lines = 0;
  lastWhitespace = 0;
  lastEscape = 0;
}

export function countLine(): void {
  lines++;
}

/** Notes whitespace that was passed with no `skipWhitespace`. */
export function noteWhitespace(at: usize, lineEnds: u32): void {
  lastWhitespace = at;
  lines += lineEnds;
}

export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

/** `[` and `{` differ in the same bit as the two cases of a letter. */
export function isOpener(byte: u32): bool {
  return (byte | LOWER_CASE_BIT) === OPEN_OBJECT;
}

export function isBlank(byte: u32): bool {
  return byte === SPACE || byte === RETURN || byte === TAB;
}

export function skipWhitespace(at: usize): usize {
  return byteAt(at) > SPACE ? at : skipWhitespaceRun(at);
}

function skipWhitespaceRun(start: usize): usize {
  let at = start;
  for (let byte = byteAt(at); byte <= SPACE; byte = byteAt(++at)) {
    if (byte === LINE_FEED) lines++;
    else if (!isBlank(byte)) break;
    lastWhitespace = at;
  }
  return at;
}

export function skipScalar(at: usize): usize {
  const first = byteAt(at);
  if (first === QUOTE) return inline.always(skipString(at));
  return isDigit(first) ? inline.always(skipNumber(at)) : inline.always(skipWord(at));
}

/** A bit for each of 16 bytes that ends a run of plain text: a quote, a backslash or a control character. */
function stopsIn16(at: usize): u32 {
  const bytes = v128.load(at);
  // Flipping bit 1 moves the quote down next to the control characters, and bit 7 suits a signed test.
  const quotesAndControls = i8x16.lt_s(v128.xor(bytes, i8x16.splat(<i8>0x82)), i8x16.splat(<i8>0xa1));
  return i8x16.bitmask(v128.or(quotesAndControls, i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH))));
}

function stopsIn32(at: usize): u32 {
  return inline.always(stopsIn16(at)) | (inline.always(stopsIn16(at + 16)) << 16);
}

/** Most strings are short and plain, and need no loop. */
export function skipString(start: usize): usize {
  const stops = inline.always(stopsIn32(start + 1));
  const stop = start + 1 + ctz(stops);
  return byteAt(stop) === QUOTE ? stop + 1 : skipRestOfString(stop);
}

function skipRestOfString(from: usize): usize {
  let at = from;
  while (at !== DECLINED) {
    const stops = <u64>inline.always(stopsIn32(at)) | ((<u64>inline.always(stopsIn32(at + 32))) << 32);
    at += <usize>ctz(stops);
    if (stops === 0) continue;
    if (byteAt(at) === QUOTE) return at + 1;
    at = skipEscape(at);
  }
  return DECLINED;
}

/** The value of four valid hexadecimal digits. */
export function codeUnitAt(start: usize): u32 {
  let unit: u32 = 0;
  for (let at = start; at < start + 4; at++) {
    const digit = byteAt(at);
    unit = unit * 16 + (isDigit(digit) ? digit - ZERO : (digit | LOWER_CASE_BIT) - LETTER_A + 10);
  }
  return unit;
}

function skipEscape(at: usize): usize {
  if (byteAt(at) !== BACKSLASH) return DECLINED;
  lastEscape = at;
  const byte = byteAt(at + 1);
  if (byte === QUOTE || byte === BACKSLASH || byte === SLASH) return at + 2;
  if (byte - LETTER_A < 26 && (ESCAPE_LETTERS >> (byte - LETTER_A)) & 1) return at + 2;
  if (byte !== LETTER_U) return DECLINED;
  for (let digit = at + 2; digit < at + 6; digit++) {
    if (!isDigit(byteAt(digit)) && (byteAt(digit) | LOWER_CASE_BIT) - LETTER_A >= 6) return DECLINED;
  }
  return at + 6;
}

/** A bit for each of 16 bytes that is a digit. */
function digitsAt(at: usize): u32 {
  // The sum moves the digits to the bottom of the signed range.
  const shifted = i8x16.add(v128.load(at), i8x16.splat(<i8>(0x80 - ZERO)));
  return i8x16.bitmask(i8x16.lt_s(shifted, i8x16.splat(<i8>(0x80 + 10))));
}

/** Skips a number that starts with a digit. One that is short and has no exponent needs no loop. */
function skipNumber(start: usize): usize {
  const others = ~digitsAt(start);
  const whole = ctz(others);
  const hasPoint = <u32>(byteAt(start + whole) === POINT);
  const length = ctz(others & (others - hasPoint));
  const isUnusual =
    (<u32>(byteAt(start) === ZERO) & <u32>(whole > 1)) |
    <u32>(length === whole + 1) |
    <u32>(length >= 16) |
    <u32>((byteAt(start + length) | LOWER_CASE_BIT) === LETTER_E);
  return isUnusual ? skipAnyNumber(start) : start + length;
}

function skipAnyNumber(start: usize): usize {
  let at = byteAt(start) === ZERO ? start + 1 : skipDigits(start);
  if (byteAt(at) === POINT) at = skipDigits(at + 1);
  if ((byteAt(at) | LOWER_CASE_BIT) !== LETTER_E) return at;
  const sign = byteAt(at + 1);
  return skipDigits(sign === PLUS || sign === MINUS ? at + 2 : at + 1);
}

function skipDigits(start: usize): usize {
  let at = start;
  while (isDigit(byteAt(at))) at++;
  return at === start ? DECLINED : at;
}

/** Skips a value that starts with a letter or a minus. */
function skipWord(at: usize): usize {
  // Booleans are often random, so both take the same branch.
  const isFalse = <u32>((load<u64>(at) & 0xffffffffff) === FALSE);
  if (isFalse | <u32>(load<u32>(at) === TRUE) | <u32>(load<u32>(at) === NULL)) return at + 4 + isFalse;
  if ((load<u32>(at) & 0xffffff) === NAN) return at + 3;
  const unsigned = at + <u32>(byteAt(at) === MINUS);
  return load<u64>(unsigned) === INFINITY ? unsigned + 8 : skipAnyNumber(unsigned);
}
