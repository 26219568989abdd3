import type { Field } from '../../types/types.js';
import { isDigit } from '../../values/json/characters.js';
import type { Present } from '../../values/value.js';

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
}

export const ABSENT = -1;
const DASH = 0x2d;

/** Walks one line, and keeps the places of its columns. */
export class LineSpans {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  end = 0;
  /** Each column's start, or ABSENT, and its end. */
  readonly spans: Int32Array;
  /** A bit for each column in which a backslash escapes a quote or another backslash. */
  escaped = 0;

  constructor(columns: number) {
    this.spans = new Int32Array(2 * columns);
  }

  begin(bytes: Buffer, start: number, end: number): this {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.escaped = 0;
    return this;
  }

  /** Moves past this byte, if it is the next. */
  skip(byte: number): boolean {
    if (this.at >= this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  /** Moves to the first such byte, or to the end, and says whether it has passed anything. */
  skipTo(byte: number): boolean {
    const { bytes, end, at: start } = this;
    let at = start;
    while (at < end && bytes[at] !== byte) at++;
    this.at = at;
    return at > start;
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
    this.spans[2 * column] = end - start === 1 && this.bytes[start] === DASH ? ABSENT : start;
    this.spans[2 * column + 1] = end;
  }

  /** For text in which a dash is only a dash. */
  noteText(column: number, start: number, end: number): void {
    this.spans[2 * column] = start;
    this.spans[2 * column + 1] = end;
  }

  noteAbsent(column: number): void {
    this.spans[2 * column] = ABSENT;
  }
}
