import { rowError, type SqlxError } from '../../errors/error.js';
import { OVERSIZED_EXCERPT } from '../../errors/limits.js';
import { option } from '../../errors/option-names.js';
import {
  CLOSE_ARRAY,
  COMMA,
  isWhitespace,
  LINE_FEED,
  OPEN_ARRAY,
  OPEN_OBJECT,
  RECORD_SEPARATOR,
} from '../../values/json/characters.js';
import { BYTE_ORDER_MARK } from '../byte-order-mark.js';
import type { InputWindow } from '../input-window.js';
import { tooLarge } from '../problems.js';
import { Damage, indentAfter, MID_LINE } from './damage.js';
import { Outline } from './outline.js';

/**
 * Where the framer is between records. Arrays open only at the `start`: once there have been bare
 * objects, an array is a line that is no object. A `damagedArray` asks for no more commas.
 */
type FramerState = 'start' | 'objects' | 'firstElement' | 'element' | 'separator' | 'damagedArray';

export type Step = 'skipped' | 'record' | 'wait';

/** Cuts JSON input into records. It keeps its place, so a record costs the same however it is chunked. */
export class Framer {
  /** The line that the window starts on. */
  line = 1;
  /** The last record that was taken or refused. */
  readonly record = { start: 0, end: 0, line: 0 };

  protected place: FramerState = 'start';
  protected indent = 0;
  protected arrayLine = 0;
  /** The search for the end of the record at the window's start, and how many bytes it has seen. */
  private search: Outline | Damage | undefined = undefined;
  private searched = 0;
  /** The search for the end of an oversized record, which is dropped as it comes. */
  private dropping: Damage | undefined = undefined;

  constructor(
    protected readonly window: InputWindow,
    protected readonly maxRecordSize: number,
    /** The bracket that a record starts with. */
    private readonly opener = OPEN_OBJECT,
  ) {}

  get offset(): number {
    return this.window.start + this.window.shift;
  }

  get resumable(): boolean {
    return this.offset === 0 || (this.place === 'objects' && this.indent === 0 && !this.dropping);
  }

  get inArray(): boolean {
    return this.place !== 'start' && this.place !== 'objects';
  }

  /** Whether `frame` has already seen a part of the record at the window's start. */
  get isWaiting(): boolean {
    return this.search !== undefined;
  }

  restart(offset: number, line: number): void {
    this.window.restart(offset);
    this.line = line;
    this.place = offset === 0 ? 'start' : 'objects';
    this.indent = 0;
    this.dropping = undefined;
    this.endSearch();
  }

  /** Moves to the first byte of the next record, if that has come. Throws for a fault between records. */
  seek(): boolean {
    const { window } = this;
    if (this.search) return true;
    if (this.dropping) {
      this.consume(this.dropping.advance(window.bytes, window.start, window.end));
      if (this.dropping.verdict === 'open' && !window.ended) return false;
      this.dropping = undefined;
    }
    for (;;) {
      if (window.start === window.end) {
        if (window.ended && this.inArray) throw this.unclosedArray();
        return false;
      }
      const step = this.step(window.bytes[window.start]);
      if (step !== 'skipped') return step === 'record';
    }
  }

  /** Whether all of the record that `seek` found has come. Throws as soon as it is too large. */
  frame(): boolean {
    const { bytes, start, end, ended } = this.window;
    const limit = Math.min(end, start + this.maxRecordSize + 1);
    const isLine = this.indent !== MID_LINE && !this.inArray;
    this.search ??= bytes[start] === this.opener ? new Outline(isLine, this.opener) : this.damage();
    this.searched = this.search.advance(bytes, start + this.searched, limit) - start;
    if (this.searched > this.maxRecordSize) throw this.oversized();
    if (ended) this.search.endOfInput();
    if (this.search.verdict !== 'damaged' || this.search instanceof Damage)
      return this.search.verdict !== 'open';

    this.search = this.damage();
    this.searched = 0;
    return this.frame();
  }

  /** Consumes what `frame` found, and makes it the `record`. */
  take(): void {
    const end = this.window.start + this.searched;
    this.mark(end);
    this.consume(end);
    if (this.inArray) this.moveInArray(this.search?.verdict === 'whole' ? 'separator' : 'damagedArray');
    this.endSearch();
  }

  /** Consumes records that the scanner read, each with the line end or comma after it. */
  pass(end: number, lines: number): void {
    this.window.start = end;
    this.line += lines;
    this.indent = this.window.bytes[end - 1] === LINE_FEED ? 0 : MID_LINE;
    if (this.inArray) this.moveInArray('element');
    this.endSearch();
  }

  protected step(byte: number): Step {
    if (isWhitespace(byte)) return this.skipByte(this.place);
    if (this.inArray) return this.stepInArray(byte);
    if (byte === BYTE_ORDER_MARK[0]) return this.stepOverMark();
    if (byte === RECORD_SEPARATOR) return this.stepOverSeparator();
    const step = byte === OPEN_ARRAY && this.place === 'start' ? this.stepIntoArray() : 'record';
    if (step === 'record' && byte === this.opener) this.place = 'objects';
    return step;
  }

  private stepInArray(byte: number): 'skipped' | 'record' {
    const { place } = this;
    if (byte === CLOSE_ARRAY && place !== 'element') return this.skipByte('start');
    if (byte === COMMA && place === 'separator') return this.skipByte('element');
    if (byte === COMMA && place === 'damagedArray') return this.skipByte(place);
    if (byte !== COMMA && byte !== CLOSE_ARRAY && place !== 'separator') return 'record';

    this.place = 'damagedArray';
    this.mark(this.window.start);
    const expected = place === 'separator' ? "',' or ']' after a record" : "a record after ','";
    throw rowError('MALFORMED_JSON', `The JSON array is not valid: expected ${expected}.`);
  }

  private stepOverSeparator(): Step {
    this.window.start++;
    this.indent = 0;
    return 'skipped';
  }

  /** Any record may follow a mark, since `cat` leaves one where each file began. */
  private stepOverMark(): Step {
    const { bytes, start, end, ended } = this.window;
    const come = BYTE_ORDER_MARK.subarray(0, end - start);
    if (come.some((byte, index) => bytes[start + index] !== byte)) return 'record';
    if (come.length < BYTE_ORDER_MARK.length) return ended ? 'record' : 'wait';
    this.window.start += BYTE_ORDER_MARK.length;
    return 'skipped';
  }

  /** A bracket opens an array of records only before one of them or its end, so not in `[INFO] ready`. */
  private stepIntoArray(): Step {
    const { bytes, start, end, ended } = this.window;
    const limit = Math.min(end, start + this.maxRecordSize + 1);
    let at = start + Math.max(1, this.searched);
    while (at < limit && isWhitespace(bytes[at])) at++;
    const mustWait = at === limit && !ended && at - start <= this.maxRecordSize;
    this.searched = mustWait ? at - start : 0;
    if (mustWait) return 'wait';
    if (at < limit && bytes[at] !== this.opener && bytes[at] !== CLOSE_ARRAY) return 'record';
    this.arrayLine = this.line;
    return this.skipByte('firstElement');
  }

  protected skipByte(place: FramerState): 'skipped' {
    const byte = this.window.bytes[this.window.start++];
    if (byte === LINE_FEED) this.line++;
    this.indent = indentAfter(this.indent, byte);
    this.place = place;
    return 'skipped';
  }

  private moveInArray(place: FramerState): void {
    if (this.place !== 'damagedArray') this.place = place;
  }

  protected consume(end: number): void {
    const span = this.window.bytes.subarray(this.window.start, end);
    for (let at = span.indexOf(LINE_FEED); at >= 0; at = span.indexOf(LINE_FEED, at + 1)) this.line++;
    // Only the last token and the whitespace after it bear on the indent.
    let at = span.length - 1;
    while (at > 0 && isWhitespace(span[at])) at--;
    for (at = Math.max(at, 0); at < span.length; at++) this.indent = indentAfter(this.indent, span[at]);
    this.window.start = end;
  }

  protected mark(end: number): void {
    const { record, window } = this;
    record.start = window.start;
    record.end = end;
    record.line = this.line;
    while (record.end > record.start && isWhitespace(window.bytes[record.end - 1])) record.end--;
  }

  private endSearch(): void {
    this.search = undefined;
    this.searched = 0;
  }

  private damage(): Damage {
    return new Damage(Math.max(this.indent, 0), this.inArray);
  }

  private oversized(): SqlxError {
    const { bytes, start } = this.window;
    const excerptEnd = start + Math.min(OVERSIZED_EXCERPT, this.maxRecordSize);
    this.mark(this.damage().advance(bytes, start, excerptEnd));
    this.dropping = this.damage();
    this.endSearch();
    if (this.inArray) this.place = 'damagedArray';
    const { code, reason, hint } = tooLarge(this.maxRecordSize);
    const streaming = this.inArray ? '' : ` If it wraps an array of records, ${option('root')} streams them.`;
    return rowError(code, reason, { hint: hint + streaming });
  }

  protected unclosedArray(): SqlxError {
    this.place = 'start';
    this.mark(this.window.start);
    this.record.line = this.arrayLine;
    return rowError('MALFORMED_JSON', "The JSON array that opens here has no closing ']'.", {
      hint: 'The input may have been cut short.',
    });
  }
}
