import { copyInto } from '../platform/bytes.js';
import { BACKSLASH, MINUS, POINT, QUOTE, SPACE, ZERO } from '../values/json/characters.js';
import { type Bytes, PADDING, type Verbatim } from './verbatim.js';

const INITIAL_SIZE = 1024;
const WORD = 4;
const EACH_BYTE = 0x01010101;
const TOP_BITS = 0x80808080 | 0;
const FIRST_NON_ASCII = 0x80;
/** Up to these lengths a loop beats a call into Node. */
const SHORT_COPY = 256;
const SHORT_TEXT = 20;
const LONE_SURROGATE = /\p{Cs}/u;

/** Nine whole digits and six more are fifteen, and no shorter text reads back as such a number. */
const [SHORT_DIGITS, FRACTION_DIGITS] = [9, 6];
const SHORT_NUMBER = 1e9;
const FRACTION_SCALE = 1e6;
const LONGEST_SHORT_NUMBER = 17;

/** Collects bytes until they are taken. It grows as needed. */
export class OutputBuffer implements Bytes {
  bytes!: Buffer;
  view!: DataView;
  words!: Int32Array;
  /** Set it back to drop what was written since. */
  length = 0;
  private capacity = 0;

  constructor(buffer: ArrayBufferLike = new ArrayBuffer(INITIAL_SIZE)) {
    this.use(buffer);
  }

  /** How many more bytes fit without growing. */
  get room(): number {
    return this.capacity - this.length;
  }

  /** Goes on in other memory, whose size is a multiple of four. */
  use(buffer: ArrayBufferLike): void {
    this.bytes = Buffer.from(buffer);
    this.view = new DataView(buffer);
    this.words = new Int32Array(buffer);
    this.capacity = buffer.byteLength - PADDING;
  }

  reserve(size: number): void {
    if (this.length + size > this.capacity) this.grow(size);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    if (bytes.length > SHORT_COPY) copyInto(this.bytes, this.length, bytes);
    else this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  byte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  copy(verbatim: Verbatim): void {
    const { view: source, start, end } = verbatim;
    this.reserve(end - start);
    if (end - start > PADDING) {
      this.copyLong(verbatim);
      return;
    }
    const { view, length } = this;
    view.setInt32(length, source.getInt32(start, true), true);
    view.setInt32(length + 4, source.getInt32(start + 4, true), true);
    view.setInt32(length + 8, source.getInt32(start + 8, true), true);
    view.setInt32(length + 12, source.getInt32(start + 12, true), true);
    this.length = length + end - start;
  }

  /** Copies text that holds no control character, no quote and no `special` byte, and says whether it did. */
  copyUnless(verbatim: Verbatim, special: number): boolean {
    if (holdsSpecial(verbatim.view, verbatim.start, verbatim.end, special)) return false;
    this.copy(verbatim);
    return true;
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

  /** As `text`, and says whether UTF-8 could hold it: it has no place for half of a surrogate pair. */
  wellFormedText(text: string): boolean {
    const start = this.length;
    this.text(text);
    return this.length - start === text.length || !LONE_SURROGATE.test(text);
  }

  /** Writes what `JSON.stringify(text)` gives. */
  jsonString(text: string): void {
    const start = this.length;
    if (text.length <= SHORT_TEXT ? this.quotedAscii(text) : this.quotedText(text)) return;
    this.length = start;
    this.text(JSON.stringify(text));
  }

  /** Writes what `String(value)` gives. Most numbers have few digits, and need no search for them. */
  number(value: number): void {
    const magnitude = Math.abs(value);
    const isWhole = Number.isSafeInteger(value);
    const scaled = isWhole ? 0 : Math.round(magnitude * FRACTION_SCALE);
    if (!isWhole && (!(magnitude < SHORT_NUMBER) || scaled / FRACTION_SCALE !== magnitude)) {
      this.text(String(value));
      return;
    }
    this.reserve(LONGEST_SHORT_NUMBER);
    if (value < 0) this.bytes[this.length++] = MINUS;
    if (magnitude >= SHORT_NUMBER) {
      const low = magnitude % SHORT_NUMBER;
      const high = ((magnitude - low) / SHORT_NUMBER) | 0;
      this.digits(high, digitsIn(high));
      this.digits(low | 0, SHORT_DIGITS);
      return;
    }
    const whole = magnitude | 0;
    this.digits(whole, digitsIn(whole));
    if (isWhole) return;
    this.bytes[this.length++] = POINT;
    this.digits((scaled - whole * FRACTION_SCALE) | 0, FRACTION_DIGITS);
    while (this.bytes[this.length - 1] === ZERO) this.length--;
  }

  /** Gives a copy of what was written, and starts again. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  /** Writes `count` digits, with zeros first where the number has fewer. */
  private digits(whole: number, count: number): void {
    const { bytes, length } = this;
    for (let at = length + count - 1, rest = whole; at >= length; at--) {
      const tenth = (rest / 10) | 0;
      bytes[at] = ZERO + rest - 10 * tenth;
      rest = tenth;
    }
    this.length = length + count;
  }

  private quotedText(text: string): boolean {
    this.byte(QUOTE);
    const start = this.length;
    if (!this.wellFormedText(text) || holdsSpecial(this.view, start, this.length, BACKSLASH)) return false;
    this.byte(QUOTE);
    return true;
  }

  private quotedAscii(text: string): boolean {
    this.reserve(text.length + 2);
    const { bytes } = this;
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < SPACE || unit >= FIRST_NON_ASCII || unit === QUOTE || unit === BACKSLASH) return false;
      bytes[at++] = unit;
    }
    bytes[at++] = QUOTE;
    this.length = at;
    return true;
  }

  private copyLong({ bytes, view: source, start, end }: Verbatim): void {
    const size = end - start;
    const { view, length } = this;
    if (size > SHORT_COPY) {
      copyInto(this.bytes, length, bytes.subarray(start, end));
    } else {
      for (let at = 0; at < size; at += 2 * WORD) {
        view.setInt32(length + at, source.getInt32(start + at, true), true);
        view.setInt32(length + at + WORD, source.getInt32(start + at + WORD, true), true);
      }
    }
    this.length = length + size;
  }

  private grow(size: number): void {
    const { bytes } = this;
    const wanted = Math.max(WORD * Math.ceil((this.length + size + PADDING) / WORD), 2 * bytes.length);
    this.use(new (bytes.buffer.constructor as ArrayBufferConstructor)(wanted));
    copyInto(this.bytes, 0, bytes.subarray(0, this.length));
  }
}

/** For a whole number below `SHORT_NUMBER`. */
function digitsIn(whole: number): number {
  let count = 1;
  for (let power = 10; whole >= power; power = Math.imul(power, 10)) count++;
  return count;
}

/** Whether the bytes hold a control character, a quote or the `special` one. */
function holdsSpecial(view: DataView, start: number, end: number, special: number): boolean {
  let found = 0;
  for (let at = start; at < end; at += WORD) {
    const word = view.getInt32(at, true);
    const hits =
      bytesBelow(word, SPACE) |
      bytesBelow(word ^ (QUOTE * EACH_BYTE), 1) |
      bytesBelow(word ^ Math.imul(special, EACH_BYTE), 1);
    found |= end - at < WORD ? hits << (8 * (WORD - (end - at))) : hits;
  }
  return (found & TOP_BITS) !== 0;
}

/** Sets the top bit of the first byte that is below `limit`, if any is. The other bits mean nothing. */
function bytesBelow(word: number, limit: number): number {
  return (word - limit * EACH_BYTE) & ~word;
}
