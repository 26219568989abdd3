// JSON's punctuation. Each is one UTF-16 unit and one UTF-8 byte, of the same value.
export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
/** It starts each record of `application/json-seq`. */
export const RECORD_SEPARATOR = 0x1e;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
const NINE = 0x39;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

export function isWhitespace(code: number): boolean {
  return code <= SPACE && (code === SPACE || code === LINE_FEED || code === RETURN || code === TAB);
}

export function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

export function isOpener(code: number): boolean {
  return code === OPEN_OBJECT || code === OPEN_ARRAY;
}

export function isCloser(code: number): boolean {
  return code === CLOSE_OBJECT || code === CLOSE_ARRAY;
}
