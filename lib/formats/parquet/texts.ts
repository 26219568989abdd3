import { BACKSLASH, QUOTE, SPACE } from '../../values/json/characters.js';
import { type Bytes, PADDING, PLAIN, TEXT, type Verbatim } from '../verbatim.js';
import type { ByteStrings } from './stored.js';

/** Beside the forms of a `Verbatim`. A value that must be decoded is not ASCII, or lies too near the end. */
const [UNSEEN, DECODED] = [255, 254];
const FIRST_NON_ASCII = 0x80;

/** A page's or a dictionary's text, as bytes. Each value is looked through once, however many rows have it. */
export class Texts implements Bytes {
  readonly bytes: Buffer;
  readonly view: DataView;
  private readonly offset: number;
  private readonly forms: Uint8Array;

  constructor(private readonly strings: ByteStrings) {
    const { buffer, byteOffset } = strings.bytes;
    this.bytes = Buffer.from(buffer);
    this.view = new DataView(buffer);
    this.offset = byteOffset;
    this.forms = new Uint8Array(strings.starts.length - 1).fill(UNSEEN);
  }

  /** Points at a value's bytes, and says so, if they need no other check. */
  pointAt(index: number, verbatim: Verbatim, longest: number): boolean {
    const { forms, offset } = this;
    const { starts, gap } = this.strings;
    if (index >>> 0 >= forms.length) return false;
    const start = offset + starts[index];
    const end = offset + starts[index + 1] - gap;
    if (forms[index] === UNSEEN) forms[index] = end - start > longest ? DECODED : this.formOf(start, end);
    verbatim.pointAt(this, start, end, forms[index]);
    return forms[index] !== DECODED;
  }

  private formOf(start: number, end: number): number {
    const { bytes } = this;
    if (end + PADDING > bytes.length) return DECODED;
    let form = PLAIN;
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (byte >= FIRST_NON_ASCII) return DECODED;
      if (byte < SPACE || byte === QUOTE || byte === BACKSLASH) form = TEXT;
    }
    return form;
  }
}
