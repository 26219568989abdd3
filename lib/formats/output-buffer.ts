import { BACKSLASH, MINUS, POINT, QUOTE, SPACE, ZERO } from '../values/json/characters.js';
import { VERBATIM_PADDING, type Verbatim } from './reader.js';

const INITIAL_SIZE = 16 * 1024;
const WORD = 4;
const FIRST_NON_ASCII = 0x80;
/** Up to these lengths a loop beats a call into Node. */
const SHORT_COPY = 160;
const SHORT_TEXT = 48;

/** Nine whole digits and six more are fifteen, and no shorter text reads back as such a number. */
const SHORT_NUMBER = 1e9;
const FRACTION_SCALE = 1e6;
const LONGEST_SHORT_NUMBER = 17;

/** Collects output bytes until the stream takes them. */
export class OutputBuffer {
  private bytes = Buffer.allocUnsafeSlow(INITIAL_SIZE);
  private words = new DataView(this.bytes.buffer);
  /** Set it back to drop what was written since. */
  length = 0;

  byte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  copy(verbatim: Verbatim): void {
    const { source, start, end } = verbatim;
    if (end - start > VERBATIM_PADDING) {
      this.copyLong(verbatim);
      return;
    }
    this.reserve(VERBATIM_PADDING);
    const { words, length } = this;
    words.setInt32(length, source.getInt32(start, true), true);
    words.setInt32(length + 4, source.getInt32(start + 4, true), true);
    words.setInt32(length + 8, source.getInt32(start + 8, true), true);
    words.setInt32(length + 12, source.getInt32(start + 12, true), true);
    this.length = length + end - start;
  }

  text(text: string): void {
    this.reserve(text.length * 3);
    const { bytes, length } = this;
    let index = 0;
    if (text.length <= SHORT_TEXT) {
      for (; index < text.length && text.charCodeAt(index) < FIRST_NON_ASCII; index++) {
        bytes[length + index] = text.charCodeAt(index);
      }
    }
    this.length += index === text.length ? index : bytes.write(text, length);
  }

  /** Writes what `JSON.stringify(text)` gives. */
  jsonString(text: string): void {
    this.reserve(text.length + 2);
    const { bytes } = this;
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < SPACE || unit >= FIRST_NON_ASCII || unit === QUOTE || unit === BACKSLASH) {
        this.text(JSON.stringify(text));
        return;
      }
      bytes[at++] = unit;
    }
    bytes[at++] = QUOTE;
    this.length = at;
  }

  /** Writes what `String(value)` gives. Most numbers have few digits, and need no search for them. */
  number(value: number): void {
    const magnitude = Math.abs(value);
    const scaled = Math.round(magnitude * FRACTION_SCALE);
    if (!(magnitude < SHORT_NUMBER) || scaled / FRACTION_SCALE !== magnitude) {
      this.text(String(value));
      return;
    }
    this.reserve(LONGEST_SHORT_NUMBER);
    const { bytes } = this;
    let at = this.length;
    if (value < 0) bytes[at++] = MINUS;

    const whole = magnitude | 0;
    for (let rest = whole; rest >= 10; rest = (rest / 10) | 0) at++;
    for (let rest = whole, place = at++; place >= this.length + Number(value < 0); rest = (rest / 10) | 0) {
      bytes[place--] = ZERO + (rest % 10);
    }
    let fraction = (scaled - whole * FRACTION_SCALE) | 0;
    if (fraction !== 0) bytes[at++] = POINT;
    for (; fraction !== 0; fraction = (fraction * 10) % FRACTION_SCALE) {
      bytes[at++] = ZERO + (((fraction * 10) / FRACTION_SCALE) | 0);
    }
    this.length = at;
  }

  /** Gives a copy of what was written, and starts again. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  private copyLong({ source, start, end }: Verbatim): void {
    const size = end - start;
    this.reserve(size);
    const { words, length } = this;
    if (size > SHORT_COPY) {
      this.bytes.set(new Uint8Array(source.buffer, source.byteOffset + start, size), length);
    } else {
      // The last word may overlap the one before it, which saves a loop over the odd bytes.
      const last = size - WORD;
      for (let at = 0; at < last; at += WORD)
        words.setInt32(length + at, source.getInt32(start + at, true), true);
      words.setInt32(length + last, source.getInt32(start + last, true), true);
    }
    this.length = length + size;
  }

  private reserve(size: number): void {
    if (this.length + size > this.bytes.length) this.grow(size);
  }

  private grow(size: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(this.length + size, 2 * this.bytes.length));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.words = new DataView(larger.buffer);
  }
}
