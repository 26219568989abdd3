import { rowError } from '../../errors/error.js';
import { OVERSIZED_EXCERPT } from '../../errors/limits.js';
import { isUtf8 } from '../../platform/utf8.js';
import type { InputWindow } from '../input-window.js';
import { type ReaderOptions, textOrBytes } from '../reader.js';
import { END, START } from '../scanner/numbers.js';
import { TEXT, Verbatim } from '../verbatim.js';
import { parseCells, spellingsAt } from './cells.js';
import { RecordFramer } from './framer.js';
import type { CsvLayout } from './layout.js';
import { cellCountProblem, framingProblem, INVALID_ENCODING, type Problem } from './problems.js';
import { CsvScanner, LINE } from './scanner.js';
import { CARRIAGE_RETURN, findLineEnd, LINE_FEED } from './syntax.js';

/**
 * Steps through a source's records. The scanner takes them in batches; one that it declines is
 * framed and parsed here, which is also the only place where a record is refused.
 */
export class CsvRecords {
  nextLine: number;

  protected readonly scanner: CsvScanner;
  protected readonly window: InputWindow;
  /** The current record's entry in the scanner's table. */
  protected record: number;
  /** The current record's cells, when the plain reader has parsed it. */
  protected parsed: readonly (string | null)[] = [];

  private readonly framer: RecordFramer;
  private readonly recordLength: number;
  private readonly whole = new Verbatim();
  private lastRecord = 0;
  /** The line that the entries' lines count from. */
  private baseLine = 0;
  /** What is left to pass before the next record can start. */
  private leftover: 'nothing' | 'restOfLine' | 'lineFeed' = 'nothing';
  /** Up to this offset there is invalid UTF-8 somewhere, so records are checked one by one. */
  private suspectUntil = 0;

  constructor(
    protected readonly layout: CsvLayout,
    wantedColumns: ReadonlySet<number>,
    protected readonly options: ReaderOptions,
  ) {
    const { delimiter, padded, maxCells } = layout;
    const { maxRecordSize } = options;
    this.framer = new RecordFramer({ delimiters: [delimiter], padded, maxCells, maxRecordSize });
    this.scanner = new CsvScanner(layout, wantedColumns, options.nullText ?? '');
    if (options.scanner) this.scanner.enable(maxRecordSize);
    this.window = this.scanner.window;
    this.record = this.scanner.parsedRecord;
    this.recordLength = this.scanner.recordLength;
    this.window.restart(layout.start.offset);
    this.nextLine = layout.start.line;
  }

  get line(): number {
    return this.baseLine + this.window.ints[this.record + LINE];
  }

  get offset(): number {
    return this.window.start + this.window.shift;
  }

  get resumable(): boolean {
    return this.leftover === 'nothing' || this.window.ended;
  }

  raw(): string | Buffer {
    const { bytes, start, end } = this.rawBytes();
    return textOrBytes(bytes.subarray(start, end));
  }

  rawBytes(): Verbatim {
    const { window, record } = this;
    return this.whole.pointAt(window, window.ints[record + START], window.ints[record + END], TEXT);
  }

  reserve(size: number): Uint8Array {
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
      const wasUnfinished = framer.length > 0;
      if (!wasUnfinished && this.scanBatch()) return true;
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
    const limit = this.offset < this.suspectUntil ? 1 : scanner.batchSize;
    const count = scanner.scan(limit);
    if (count === 0) return false;

    const after = scanner.firstRecord + count * this.recordLength;
    const end = window.ints[after + START];
    if (!isUtf8(window.bytes.subarray(window.start, end))) {
      this.suspectUntil = Math.max(this.suspectUntil, end + window.shift);
      return count > 1 && this.scanBatch();
    }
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

    if (fault)
      refuse(framingProblem(fault, options.maxRecordSize), fault === 'tooLarge' ? this.line : this.nextLine);
    if (blank) return false;
    if (!isUtf8(window.bytes.subarray(start, start + length))) refuse(INVALID_ENCODING, this.line);
    this.parsed = this.parse(start);
    return true;
  }

  private parse(start: number): (string | null)[] {
    const { layout, line } = this;
    const { cellCount, spans, breaks } = this.framer;
    const spellings = spellingsAt(this.window.bytes, start, spans);
    const surplus = spellings.slice(layout.names.length).some((cell) => cell !== '' && cell !== '""');
    if (surplus || cellCount < layout.names.length || cellCount > layout.maxCells) {
      refuse(
        cellCountProblem(
          { text: String(this.raw()), cellCount, breaks, offset: start + this.window.shift },
          layout,
        ),
        line,
      );
    }
    return parseCells(spellings, layout.delimiter).map((text, column) => {
      const isQuoted = text !== spellings[column];
      return isQuoted || (text !== '' && text !== this.options.nullText) ? text : null;
    });
  }
}

function refuse({ code, reason, hint }: Problem, line: number): never {
  throw rowError(code, reason, { hint, line });
}
