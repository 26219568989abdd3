export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;

/** The separators that are found without being named. */
export const SEPARATORS: readonly string[] = [',', ';', '\t', '|'];

export function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}

export function isBlank(byte: number): boolean {
  return byte === SPACE || byte === TAB;
}

/** The address of the first line end from `start` on, or `end` if there is none. */
export function findLineEnd(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && !isLineEnd(bytes[at])) at++;
  return at;
}
