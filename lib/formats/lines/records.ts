import { OVERSIZED_EXCERPT } from '../../errors/limits.js';
import { isUtf8 } from '../../platform/utf8.js';
import { isWhitespace, LINE_FEED, RETURN } from '../../values/json/characters.js';
import { textStart } from '../byte-order-mark.js';
import type { StreamLayout } from '../format.js';
import { InputWindow } from '../input-window.js';
import type { InputOptions } from '../options.js';
import { invalidEncoding, refuseRow, tooLarge } from '../problems.js';
import { type ReaderOptions, textOrBytes } from '../reader.js';
import { textAt } from '../scanner/text-cache.js';
import { TEXT, Verbatim } from '../verbatim.js';
import { recordStartTest } from './expression.js';
import { SCANNER_SIZE } from './scanner.js';

/** The layout of any format of lines. Nothing in the source bears on it. */
export function lineLayout(
  format: string,
  columns: StreamLayout['columns'],
  options: InputOptions,
): StreamLayout {
  // Only the next record's first line ends a record of several, so no split can end with one.
  const splittable = options.recordStart === undefined;
  return { format, columns, output: 'ndjson', notes: [], start: { offset: 0, line: 1 }, splittable };
}

/** Steps through a source's lines, or through records of several lines. It is the base of every format of lines. */
export class LineRecords {
  line = 0;
  nextLine = 1;

  protected readonly window = new InputWindow(SCANNER_SIZE);
  /** The current record's addresses, less its line end. */
  protected start = 0;
  protected stop = 0;

  private readonly startsRecord: ((line: string) => boolean) | undefined;
  private readonly whole = new Verbatim();
  /** How many whole lines of the next record have been met, and their size. */
  private gathered = { lines: 0, size: 0 };
  /** How far from the window's start the search for a line end goes on. */
  private searched = 0;
  /** What is left of an oversized record. */
  private dropping: 'nothing' | 'restOfLine' | 'continuations' = 'nothing';
  /** Up to the first offset the text is UTF-8. Up to the second some of it is not, so each record is checked. */
  private validUntil = 0;
  private suspectUntil = 0;

  constructor(protected readonly options: ReaderOptions) {
    this.startsRecord = options.recordStart === undefined ? undefined : recordStartTest(options.recordStart);
  }

  get offset(): number {
    return this.window.start + this.window.shift;
  }

  get resumable(): boolean {
    return this.dropping === 'nothing';
  }

  /** Whether the window starts with a line that has not been looked at. */
  protected get isAtNewLine(): boolean {
    return this.searched === 0 && this.dropping === 'nothing';
  }

  raw(): string | Buffer {
    return textOrBytes(this.window.bytes.subarray(this.start, this.stop));
  }

  rawBytes(): Verbatim {
    return this.whole.pointAt(this.window, this.start, this.stop, TEXT);
  }

  reserve(size: number): Buffer {
    return this.window.reserve(size);
  }

  commit(length: number): void {
    this.window.commit(length);
  }

  end(): void {
    this.window.ended = true;
  }

  restart(offset: number, line: number): void {
    this.window.restart(offset);
    this.nextLine = line;
    this.gathered = { lines: 0, size: 0 };
    this.searched = 0;
    this.dropping = 'nothing';
    this.validUntil = 0;
    this.suspectUntil = 0;
  }

  /** Moves to the next whole record, if there is one. For a bad one it moves, then throws a row error. */
  protected nextRecord(): boolean {
    const { window, gathered, startsRecord } = this;
    const { maxRecordSize } = this.options;
    while (window.start < window.end && (this.dropping !== 'restOfLine' || this.dropLine())) {
      const from = window.start + gathered.size;
      const lineEnd = this.findLineEnd();
      const textEnd = this.lessReturn(from, lineEnd);
      if (lineEnd === window.end && !window.ended && textEnd - from <= maxRecordSize) return false;

      if (startsRecord && (gathered.lines > 0 || this.dropping === 'continuations')) {
        const isFirst =
          from === window.end || startsRecord(this.textAt(textStart(window.bytes, from, textEnd), textEnd));
        if (isFirst && gathered.lines > 0) return this.take(from - 1, gathered.lines);
        if (this.dropping === 'continuations') this.dropping = isFirst ? 'nothing' : 'restOfLine';
        if (this.dropping === 'restOfLine') continue;
      }
      if (textEnd - window.start > maxRecordSize) this.refuseOversized(from);
      if (!startsRecord || lineEnd === window.end) return this.take(lineEnd, gathered.lines + 1);
      gathered.lines++;
      gathered.size = lineEnd + 1 - window.start;
      this.searched = gathered.size;
    }
    return false;
  }

  /** As `nextRecord`, past any that are blank. */
  protected nextFilledRecord(): boolean {
    while (this.nextRecord()) {
      const { bytes } = this.window;
      for (let at = this.start; at < this.stop; at++) if (!isWhitespace(bytes[at])) return true;
    }
    return false;
  }

  /** Line ends within a record are line feeds, however the file spells them. */
  protected textAt(start: number, end: number): string {
    const text = textAt(this.window, start, end);
    return this.startsRecord ? text.replaceAll('\r\n', '\n') : text;
  }

  private findLineEnd(): number {
    const { bytes, start, end } = this.window;
    bytes[end] = LINE_FEED; // The search then needs no other test for the end.
    const lineEnd = bytes.indexOf(LINE_FEED, start + this.searched);
    this.searched = lineEnd - start;
    return lineEnd;
  }

  private lessReturn(start: number, lineEnd: number): number {
    return lineEnd > start && this.window.bytes[lineEnd - 1] === RETURN ? lineEnd - 1 : lineEnd;
  }

  /** Makes the lines from the window's start to `lineEnd` the current record. */
  protected take(lineEnd: number, lines: number): true {
    const { window } = this;
    this.stop = this.lessReturn(window.start, lineEnd);
    this.start = textStart(window.bytes, window.start, this.stop);
    this.line = this.nextLine;
    this.consume(Math.min(lineEnd + 1, window.end), lines);
    if (this.stop + window.shift > this.validUntil) this.checkEncoding();
    return true;
  }

  private consume(end: number, lines: number): void {
    this.window.start = end;
    this.nextLine += lines;
    this.gathered.lines = 0;
    this.gathered.size = 0;
    this.searched = 0;
  }

  /** One look at all the whole lines that have come spares each its own. */
  private checkEncoding(): void {
    const { bytes, end, shift } = this.window;
    if (this.stop + shift > this.suspectUntil) {
      const until = Math.max(this.stop, bytes.lastIndexOf(LINE_FEED, end - 1));
      if (isUtf8(bytes.subarray(this.start, until))) {
        this.validUntil = until + shift;
        return;
      }
      this.suspectUntil = until + shift;
    }
    if (!isUtf8(bytes.subarray(this.start, this.stop))) refuseRow(invalidEncoding());
  }

  private refuseOversized(lastLine: number): never {
    const { maxRecordSize } = this.options;
    this.start = this.window.start;
    this.stop = this.start + Math.min(OVERSIZED_EXCERPT, maxRecordSize);
    this.line = this.nextLine;
    this.consume(lastLine, this.gathered.lines);
    this.dropping = 'restOfLine';
    refuseRow(tooLarge(maxRecordSize));
  }

  /** Whether any bytes follow the line that it drops. */
  private dropLine(): boolean {
    const { window } = this;
    const lineEnd = this.findLineEnd();
    const isWhole = lineEnd < window.end;
    this.consume(isWhole ? lineEnd + 1 : lineEnd, Number(isWhole));
    if (isWhole) this.dropping = this.startsRecord ? 'continuations' : 'nothing';
    return window.start < window.end;
  }
}
