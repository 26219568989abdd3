import { byteOf, type Marks, WHITESPACE } from './marks.js';
import { CARRIAGE_RETURN, isBlank, isLineEnd, LINE_FEED, SPACE } from './syntax.js';

export interface FramingRules {
  /** Any of these ends a cell. There are several only while the header is being found. */
  readonly delimiters: readonly string[];
  readonly marks: Marks;
  readonly padded: boolean;
  readonly maxRecordSize: number;
  /** Cells past this many are counted, and their places are not kept. Between blanks, the last takes the rest. */
  readonly maxCells: number;
}

export type Fault = 'unclosedQuote' | 'undoubledQuote' | 'tooLarge' | 'tooLargeInQuotes';

type State =
  | 'beforeCell'
  | 'unquoted'
  | 'quoted'
  /** Just past a quote that either closes the cell or is the first of a pair. */
  | 'atQuote'
  | 'afterQuotes'
  /** In a cell that only begins with a quotation, such as `"Weird Al" Yankovic`. */
  | 'afterQuotation'
  | 'spoilt'
  | 'comment';

const NONE = -1;

/**
 * Finds where one record and its cells end. It looks at each byte once, however the bytes arrive,
 * and keeps places as distances from the record's start, so the bytes may move between calls.
 */
export class RecordFramer {
  /** The bytes seen so far. In the end, those before the line end after which reading goes on. */
  length = 0;
  /** The line breaks within that length. */
  breaks = 0;
  cellCount = 0;
  /** Each cell's start and end, with its quotes and without its padding. */
  spans: number[] = [];
  /** Whether it holds nothing but separators and white space, or is a comment. */
  blank = true;
  fault: Fault | undefined = undefined;

  private readonly delimiters: (Buffer | undefined)[] = new Array(256).fill(undefined);
  private readonly quote: number;
  private readonly escape: number;
  private readonly comment: Buffer;
  private readonly splitsAtBlanks: boolean;
  private afterEscape = false;
  private state: State = 'beforeCell';
  private cellStart = 0;
  private cellEnd = 0;
  /** Whether the current cell's quotes guard anything: a separator or a doubled quote. */
  private quotesMatter = false;
  private firstBreakInCell = NONE;
  private breaksBeforeCell = 0;

  constructor(private readonly rules: FramingRules) {
    this.quote = byteOf(rules.marks.quote);
    this.escape = byteOf(rules.marks.escape);
    this.comment = Buffer.from(rules.marks.comment);
    this.splitsAtBlanks = rules.delimiters[0] === WHITESPACE;
    for (const text of this.splitsAtBlanks ? [] : rules.delimiters) {
      const delimiter = Buffer.from(text);
      this.delimiters[delimiter[0]] = delimiter;
    }
  }

  /** Gets ready for another record. */
  reset(): void {
    this.length = 0;
    this.breaks = 0;
    this.cellCount = 0;
    this.spans = [];
    this.blank = true;
    this.fault = undefined;
    this.afterEscape = false;
    this.beginCell(0);
  }

  /** Reads on in the record that begins at `start`. False asks for more bytes. */
  frame(bytes: Buffer, start: number, end: number, ended: boolean): boolean {
    const { comment } = this;
    const mayBeComment = this.length === 0 && start < end && bytes[start] === comment[0];
    if (mayBeComment && continues(bytes, start, end, ended, comment)) {
      if (start + comment.length > end) return false;
      this.state = 'comment';
    }
    while (start + this.length < end) {
      const at = start + this.length;
      const byte = bytes[at];
      const delimiter = this.delimiters[byte];
      let size = 1;
      if (this.afterEscape) this.takeEscaped(byte);
      else if (this.state === 'quoted') this.takeQuoted(byte, bytes[at - 1]);
      else if (isLineEnd(byte)) return this.finish();
      else if (this.state === 'comment') this.blank = true;
      else if (this.splitsAtBlanks && isBlank(byte)) this.takeSeparatingBlank();
      else if (delimiter && this.state !== 'spoilt' && continues(bytes, at, end, ended, delimiter)) {
        size = delimiter.length;
        if (at + size > end) return false;
        this.endCell();
        this.beginCell(this.length + size);
      } else if (!this.take(byte)) return this.abandon('unclosedQuote');

      this.length += size;
      if (this.length > this.rules.maxRecordSize) {
        const runaway = this.state === 'quoted' && this.firstBreakInCell !== NONE;
        return this.abandon(runaway ? 'tooLargeInQuotes' : 'tooLarge');
      }
    }
    if (!ended) return false;
    return this.state === 'quoted' ? this.abandon('unclosedQuote') : this.finish();
  }

  private takeEscaped(byte: number): void {
    this.afterEscape = false;
    this.cellEnd = this.length + 1;
    if (isLineEnd(byte)) this.breaks++;
  }

  private takeSeparatingBlank(): void {
    if (this.state !== 'beforeCell') {
      if (this.cellCount + 1 >= this.rules.maxCells) return;
      this.endCell();
    }
    this.beginCell(this.length + 1);
  }

  private takeQuoted(byte: number, previous: number): void {
    if (byte === this.escape) this.afterEscape = true;
    else if (byte === this.quote) {
      this.state = 'atQuote';
      this.cellEnd = this.length + 1;
    } else if (isLineEnd(byte)) {
      if (this.firstBreakInCell === NONE) this.firstBreakInCell = this.length;
      if (byte !== LINE_FEED || previous !== CARRIAGE_RETURN) this.breaks++;
    } else if (this.delimiters[byte]) this.quotesMatter = true;
  }

  /** Takes a byte outside quotes. False means that it shows an earlier line's quote to be unclosed. */
  private take(byte: number): boolean {
    const { state } = this;
    if (!isBlank(byte)) this.blank = false;
    this.afterEscape = byte === this.escape;
    if (state === 'atQuote' || state === 'afterQuotes') return this.takeAfterQuote(byte);

    if (byte === SPACE && this.rules.padded) {
      if (state === 'beforeCell') this.beginCell(this.length + 1);
      return true;
    }
    if (state === 'beforeCell') this.state = byte === this.quote ? 'quoted' : 'unquoted';
    else if (state === 'afterQuotation' && byte === this.quote) this.state = 'spoilt';
    this.cellEnd = this.length + 1;
    return true;
  }

  private takeAfterQuote(byte: number): boolean {
    if (byte === this.quote && this.state === 'atQuote') {
      this.state = 'quoted';
      this.quotesMatter = true;
    } else if (byte === SPACE) this.state = 'afterQuotes';
    // The quote that seemed to close this cell opens one in a later record.
    else if (this.firstBreakInCell !== NONE) return false;
    else {
      this.state = this.quotesMatter || byte === this.quote || byte < SPACE ? 'spoilt' : 'afterQuotation';
      this.cellEnd = this.length + 1;
    }
    return true;
  }

  private beginCell(start: number): void {
    this.state = 'beforeCell';
    this.cellStart = start;
    this.cellEnd = start;
    this.quotesMatter = false;
    this.firstBreakInCell = NONE;
    this.breaksBeforeCell = this.breaks;
  }

  private endCell(): void {
    if (this.cellCount++ < this.rules.maxCells) this.spans.push(this.cellStart, this.cellEnd);
  }

  private finish(): true {
    if (this.state === 'spoilt') this.fault = 'undoubledQuote';
    if (!this.splitsAtBlanks || this.state !== 'beforeCell') this.endCell();
    return true;
  }

  /** A quote that never closes costs only its own line: the lines after it are read again. */
  private abandon(fault: Fault): true {
    this.fault = fault;
    if (fault !== 'tooLarge' && this.firstBreakInCell !== NONE) {
      this.length = this.firstBreakInCell;
      this.breaks = this.breaksBeforeCell;
    }
    return true;
  }
}

/** Whether the bytes at `at` are the mark that they start like, or may be once more have come. */
function continues(bytes: Buffer, at: number, end: number, ended: boolean, mark: Buffer): boolean {
  for (let index = 1; index < mark.length; index++) {
    if (at + index === end) return !ended;
    if (bytes[at + index] !== mark[index]) return false;
  }
  return true;
}
