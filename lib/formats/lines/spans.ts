import type { Field } from '../../types/types.js';
import { isDigit } from '../../values/json/characters.js';
import type { Present } from '../../values/value.js';
import type { Bytes } from '../verbatim.js';

/** A column of a log. One that is no text is read from its bytes. */
export interface LogColumn extends Field {
  read?(bytes: Buffer, start: number, end: number): Present;
}

/** A well-known way to write a log's lines. */
export interface LogSyntax {
  /** For a message: what a line that it refuses is not. */
  readonly description: string;
  readonly columns: readonly LogColumn[];
  readonly keepsBlankLines?: boolean;
  /** Notes where each column's text is, or says that the line is not written so. */
  split(line: LineSpans): boolean;
  /** Present where the scanner can stand in for `split`. It does what the scanner leaves undone. */
  afterScanner?(line: LineSpans): void;
}

export const ABSENT = -1;
const DASH = 0x2d;
const EACH_BYTE = 0x01010101;

/** The top bit of the word's first zero byte is the lowest that this sets. */
function zeroBytesIn(word: number): number {
  return (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
}

/** Walks one line, and keeps the places of its columns. */
export class LineSpans {
  bytes: Buffer = Buffer.alloc(0);
  view: DataView = new DataView(new ArrayBuffer(0));
  at = 0;
  end = 0;
  /** A bit for each column in which a backslash escapes a quote or another backslash. */
  escaped = 0;
  /** A bit for each column that is read. The others need not be noted. */
  wanted = 0;
  /** From `base` on: each column's start, or ABSENT, and its end. */
  private spans: Int32Array;
  private base = 0;
  private readonly own: Int32Array;

  constructor(columns: number) {
    this.own = new Int32Array(2 * columns);
    this.spans = this.own;
  }

  begin(source: Bytes, start: number, end: number): this {
    this.beginScanned(source, this.own, 0);
    this.at = start;
    this.end = end;
    return this;
  }

  /** Takes the columns that the scanner has noted. */
  beginScanned(source: Bytes, spans: Int32Array, base: number): void {
    if (this.view !== source.view) {
      this.bytes = source.bytes;
      this.view = source.view;
    }
    if (this.spans !== spans) this.spans = spans;
    this.base = base;
    this.escaped = 0;
  }

  startOf(column: number): number {
    return this.spans[this.base + 2 * column];
  }

  endOf(column: number): number {
    return this.spans[this.base + 2 * column + 1];
  }

  /** Moves past this byte, if it is the next. */
  skip(byte: number): boolean {
    if (this.at >= this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  /** Moves to the first of either byte, or to the end, four bytes at a time. It says whether it has passed anything. */
  skipTo(byte: number, other = byte): boolean {
    const { view, end, at: start } = this;
    const first = Math.imul(byte, EACH_BYTE);
    const second = Math.imul(other, EACH_BYTE);
    let at = start;
    for (; at < end; at += 4) {
      const word = view.getInt32(at, true);
      const found = zeroBytesIn(word ^ first) | zeroBytesIn(word ^ second);
      if (found === 0) continue;
      at += (31 - Math.clz32(found & -found)) >> 3;
      break;
    }
    this.at = Math.min(at, end);
    return this.at > start;
  }

  /** Gives how many it has passed. */
  skipDigits(): number {
    const { bytes, end, at: start } = this;
    let at = start;
    while (at < end && isDigit(bytes[at])) at++;
    this.at = at;
    return at - start;
  }

  /** Makes a column of the text up to the first such byte, and moves past that. False says that either is missing. */
  takeUntil(byte: number, column: number): boolean {
    const start = this.at;
    if (!this.skipTo(byte)) return false;
    this.note(column, start, this.at);
    return this.skip(byte);
  }

  /** In a log, a dash stands for no value. */
  note(column: number, start: number, end: number): void {
    this.noteText(column, end - start === 1 && this.bytes[start] === DASH ? ABSENT : start, end);
  }

  /** For text in which a dash is only a dash. */
  noteText(column: number, start: number, end: number): void {
    this.spans[this.base + 2 * column] = start;
    this.spans[this.base + 2 * column + 1] = end;
  }

  noteAbsent(column: number): void {
    this.spans[this.base + 2 * column] = ABSENT;
  }
}
