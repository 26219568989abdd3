import { quoted } from '../../errors/display.js';
import { OVERSIZED_EXCERPT } from '../../errors/limits.js';
import { option } from '../../errors/option-names.js';
import { raiseWarning } from '../../errors/warnings.js';
import { isUtf8 } from '../../platform/utf8.js';
import { textStart } from '../byte-order-mark.js';
import type { InputWindow } from '../input-window.js';
import { invalidEncoding, refuseRow } from '../problems.js';
import { type ReaderOptions, textOrBytes } from '../reader.js';
import type { CopierExports, ScannedRecords } from '../scanner/copier.js';
import { END, START } from '../scanner/numbers.js';
import { TEXT, Verbatim } from '../verbatim.js';
import { parseCells, spellingsAt } from './cells.js';
import { Footer } from './footer.js';
import { RecordFramer } from './framer.js';
import type { CsvLayout } from './layout.js';
import { type Marks, marksOf } from './marks.js';
import { warnOfRepeatedHeader } from './names.js';
import { cellCountProblem, framingProblem } from './problems.js';
import { CsvScanner, LINE } from './scanner.js';
import { CARRIAGE_RETURN, findLineEnd, LINE_FEED } from './syntax.js';

/**
 * Steps through a source's records. The scanner takes them in batches; one that it declines is
 * framed and parsed here, which is also the only place where a record is refused.
 */
export class CsvRecords implements ScannedRecords {
  readonly isJson = false;
  readonly window: InputWindow;
  readonly recordLength: number;
  /** The current record's entry in the scanner's table. */
  record: number;
  batch = 0;
  nextLine: number;

  protected readonly scanner: CsvScanner;
  /** The current record's cells, when the plain reader has parsed it. */
  protected parsed: readonly (string | null)[] = [];

  private readonly framer: RecordFramer;
  protected readonly marks: Marks;
  private readonly footer: Footer | undefined;
  private readonly headings: readonly Buffer[];
  private readonly whole = new Verbatim();
  private lastRecord = 0;
  /** The line that the entries' lines count from. */
  private baseLine = 0;
  /** What is left to pass before the next record can start. */
  private leftover: 'nothing' | 'restOfLine' | 'lineFeed' = 'nothing';
  /** Up to this offset there is invalid UTF-8 somewhere, so records are checked one by one. */
  private suspectUntil = 0;
  /** How many rows of a second copy of the header have just been passed. */
  private headingsPassed = 0;

  constructor(
    protected readonly layout: CsvLayout,
    wantedColumns: ReadonlySet<number>,
    protected readonly options: ReaderOptions,
  ) {
    const { delimiter, padded, maxCells } = layout;
    const { maxRecordSize } = options;
    this.marks = marksOf(options);
    const rules = { delimiters: [delimiter], marks: this.marks, padded, maxCells, maxRecordSize };
    this.framer = new RecordFramer(rules);
    this.headings = layout.headings?.map((text) => Buffer.from(text)) ?? [];
    this.scanner = new CsvScanner(layout, wantedColumns, options);
    if (options.scanner) this.scanner.enable(maxRecordSize);
    this.window = this.scanner.window;
    this.footer = options.skipFooter ? new Footer(options.skipFooter, rules, this.window) : undefined;
    this.record = this.scanner.parsedRecord;
    this.recordLength = this.scanner.recordLength;
    this.window.restart(layout.start.offset);
    this.nextLine = layout.start.line;
  }

  get line(): number {
    return this.baseLine + this.window.ints[this.record + LINE];
  }

  get copier(): CopierExports | undefined {
    return this.record === this.scanner.parsedRecord ? undefined : this.scanner.exports;
  }

  get lastPlainRecord(): number {
    return this.lastRecord;
  }

  get offset(): number {
    return this.window.start + this.window.shift;
  }

  get resumable(): boolean {
    return (this.leftover === 'nothing' && this.headingsPassed === 0) || this.window.ended;
  }

  raw(): string | Buffer {
    const { bytes, start, end } = this.rawBytes();
    return textOrBytes(bytes.subarray(start, end));
  }

  rawBytes(): Verbatim {
    const { window, record } = this;
    return this.whole.pointAt(window, window.ints[record + START], window.ints[record + END], TEXT);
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
    this.framer.reset();
    this.nextLine = line;
    this.lastRecord = 0;
    this.leftover = 'nothing';
    this.suspectUntil = 0;
    this.headingsPassed = 0;
    this.footer?.restart();
  }

  next(): boolean {
    if (this.record >= this.lastRecord) return this.advance();
    this.record += this.recordLength;
    return true;
  }

  private advance(): boolean {
    const { window, framer } = this;
    this.lastRecord = 0;
    while (this.passLeftover()) {
      // The framer waits for an unfinished record, since the scanner would start it afresh each time.
      const wasUnfinished = framer.length > 0 || this.footer?.isWaiting;
      if (!wasUnfinished && this.scanBatch()) return true;
      if (this.footer?.isFurtherOn() === false) return false;
      if (!framer.frame(window.bytes, window.start, window.end, window.ended)) return false;
      try {
        if ((wasUnfinished && this.scanBatch()) || this.takeFramed()) return true;
      } finally {
        framer.reset();
      }
    }
    return false;
  }

  /** Whether the window now starts with a record's first byte. */
  private passLeftover(): boolean {
    const { window } = this;
    if (this.leftover === 'restOfLine') {
      window.start = findLineEnd(window.bytes, window.start, window.end);
      if (window.start === window.end) return false;
      this.moveTo(window.start + 1, this.nextLine + 1);
    }
    if (this.leftover === 'lineFeed' && window.start < window.end) {
      if (window.bytes[window.start] === LINE_FEED) window.start++;
      this.leftover = 'nothing';
    }
    return window.start < window.end;
  }

  /** Moves past a line end. A carriage return ends its line at once; a line feed may yet follow it. */
  private moveTo(lineStart: number, line: number): void {
    this.window.start = lineStart;
    this.nextLine = line;
    this.leftover = this.window.bytes[lineStart - 1] === CARRIAGE_RETURN ? 'lineFeed' : 'nothing';
  }

  private scanBatch(): boolean {
    const { scanner, window } = this;
    if (this.headingsPassed > 0) return false;
    const limit = this.offset < this.suspectUntil ? 1 : scanner.batchSize;
    // The last rows of any batch may be the footer, for all that the scanner knows.
    const held = this.footer?.rows ?? 0;
    const count = held < limit ? scanner.scan(limit) - held : 0;
    if (count <= 0) return false;

    const after = scanner.firstRecord + count * this.recordLength;
    const end = window.ints[after + START];
    if (!isUtf8(window.bytes.subarray(window.start, end))) {
      this.suspectUntil = Math.max(this.suspectUntil, end + window.shift);
      return count > 1 && this.scanBatch();
    }
    this.batch = (this.batch + 1) | 0;
    this.record = scanner.firstRecord;
    this.lastRecord = after - this.recordLength;
    this.baseLine = this.nextLine;
    this.moveTo(end, this.nextLine + window.ints[after + LINE]);
    return true;
  }

  /** Moves to the record that the framer has found. False means that it is blank. */
  private takeFramed(): boolean {
    const { window, scanner, options } = this;
    const { length, breaks, blank, fault } = this.framer;
    const { start } = window;
    const kept = fault === 'tooLarge' ? Math.min(length, OVERSIZED_EXCERPT) : length;
    this.record = scanner.parsedRecord;
    window.ints[this.record + START] = start;
    window.ints[this.record + END] = start + kept;
    this.baseLine = this.nextLine;
    this.nextLine += breaks;
    window.start += length;
    this.leftover = 'restOfLine';

    if (fault) {
      const problem = framingProblem(fault, options.maxRecordSize, String(this.raw()));
      refuseRow(problem, fault === 'tooLarge' ? this.line : this.nextLine);
    }
    if (blank || this.passesHeading(start, start + length)) return false;
    if (!isUtf8(window.bytes.subarray(start, start + length))) refuseRow(invalidEncoding(), this.line);
    this.parsed = this.parse(start);
    return true;
  }

  /** Whether the record is a row of the header again, as `cat` leaves where each file began. */
  private passesHeading(start: number, end: number): boolean {
    const { bytes } = this.window;
    const isHeading =
      this.headings.length > 0 &&
      this.headings[this.headingsPassed].equals(bytes.subarray(textStart(bytes, start, end), end));
    this.headingsPassed = isHeading ? (this.headingsPassed + 1) % this.headings.length : 0;
    if (isHeading) warnOfRepeatedHeader();
    return isHeading;
  }

  private parse(start: number): (string | null)[] {
    const { layout, marks, options } = this;
    const { names, delimiter, maxCells } = layout;
    const { cellCount, spans, breaks } = this.framer;
    const spellings = spellingsAt(this.window.bytes, start, spans);
    const surplus = spellings
      .slice(names.length)
      .some((cell) => cell !== '' && cell !== marks.quote.repeat(2));
    if (surplus || (cellCount < names.length && !options.ragged) || cellCount > maxCells) {
      const misfit = { text: String(this.raw()), cellCount, breaks, offset: start + this.window.shift };
      refuseRow(cellCountProblem(misfit, layout), this.line);
    }
    if (delimiter === '\t' && breaks > 0 && options.quote === undefined) this.checkStrayQuotes(spellings);
    const texts = parseCells(spellings, delimiter, marks);
    return names.map((_, column) => (this.isNull(spellings[column] ?? '') ? null : texts[column]));
  }

  private isNull(spelling: string): boolean {
    const { marks, options } = this;
    if (spelling[0] === marks.quote) return false;
    return (
      spelling === '' ||
      spelling === options.nullText ||
      (marks.escape !== '' && spelling === `${marks.escape}N`)
    );
  }

  /** Most programs that write TSV quote nothing, so a quote may have swallowed whole rows. */
  private checkStrayQuotes(spellings: readonly string[]): void {
    const cell = spellings.find((text) => text[0] === '"' && text.includes('\t') && /[\r\n]/.test(text));
    if (cell === undefined) return;
    raiseWarning('CSV_QUOTE_SPANS_ROWS', () => {
      const found = `The quoted cell ${quoted(cell)} holds both tabs and line ends, so it may have swallowed rows.`;
      return `${found} If quotes are only text, pass ${option('quote', 'none')}.`;
    });
  }
}
