import { parseJson } from '../values/json/parse.js';
import type { Value } from '../values/value.js';
import { textAt } from './scanner/text-cache.js';

/** Two views of the same memory, which has `PADDING` bytes to spare after the last one in use. */
export interface Bytes {
  readonly bytes: Buffer;
  readonly view: DataView;
}

/** It lets short text be read a word at a time, with no test for its end. */
export const PADDING = 16;

/** Text that JSON needs no escape for. */
export const PLAIN = 0;
export const TEXT = 1;
/** A value in JSON, with no whitespace between its tokens. */
export const JSON_TEXT = 2;

/** A value that is still the UTF-8 that it came in. It is valid until the next record. */
export class Verbatim implements Bytes {
  bytes: Buffer;
  view: DataView;
  start = 0;
  end: number;
  form = TEXT;

  constructor(text = '') {
    this.bytes = Buffer.from(new TextEncoder().encode(text + ' '.repeat(PADDING)).buffer);
    this.view = new DataView(this.bytes.buffer);
    this.end = this.bytes.length - PADDING;
  }

  pointAt(source: Bytes, start: number, end: number, form: number): this {
    if (this.view !== source.view) {
      this.bytes = source.bytes;
      this.view = source.view;
    }
    this.start = start;
    this.end = end;
    this.form = form;
    return this;
  }
}

export function decodeAt(source: Bytes, start: number, end: number, form: number): Value {
  const text = textAt(source, start, end);
  return form === JSON_TEXT ? parseJson(text) : text;
}

export function decoded(value: Value | Verbatim): Value {
  return value instanceof Verbatim ? decodeAt(value, value.start, value.end, value.form) : value;
}
