/** SQL counts text in code points and JavaScript in UTF-16 units. Here an "offset" is in units. */

const SURROGATE = /[\ud800-\udfff]/;
const encoder = new TextEncoder();

/** Whether offsets and code points may disagree. V8 answers at once for Latin-1 text. */
export function hasSurrogates(text: string): boolean {
  return SURROGATE.test(text);
}

/** The offset of the code point after the one at `offset`. */
export function nextOffset(text: string, offset: number): number {
  return offset + ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1);
}

/** The offset of the code point that ends at `offset`. */
export function previousOffset(text: string, offset: number): number {
  return offset - (offset > 1 && (text.codePointAt(offset - 2) ?? 0) > 0xffff ? 2 : 1);
}

/** The number of code points before the offset `end`. */
export function codePointCount(text: string, end = text.length): number {
  if (!hasSurrogates(text)) return end;
  let count = 0;
  for (let offset = 0; offset < end; offset = nextOffset(text, offset)) count++;
  return count;
}

/** The offset after the first `count` code points, or the text's end. */
export function offsetAfter(text: string, count: number): number {
  if (!hasSurrogates(text)) return Math.min(count, text.length);
  let offset = 0;
  for (let seen = 0; seen < count && offset < text.length; seen++) offset = nextOffset(text, offset);
  return offset;
}

/** `slice` by code points. Neither position may be negative. */
export function sliceCodePoints(text: string, start: number, end = Number.POSITIVE_INFINITY): string {
  if (!hasSurrogates(text)) return text.slice(start, end);
  return text.slice(offsetAfter(text, start), offsetAfter(text, end));
}

export function utf8Length(text: string): number {
  return Buffer.byteLength(text);
}

export function toUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Malformed bytes become U+FFFD, and a byte order mark stays. */
export function fromUtf8(bytes: Uint8Array): string {
  return asBuffer(bytes).toString('utf8');
}

/** The same bytes with Buffer's methods, without a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Half a surrogate pair becomes `?`, as it does when Java writes UTF-8. */
export function withoutHalves(text: string): string {
  return hasSurrogates(text) ? text.replace(/\p{Surrogate}/gu, '?') : text;
}
