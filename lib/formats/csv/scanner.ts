import { InputWindow } from '../input-window.js';
import type { InputOptions } from '../options.js';
import type { CopierExports } from '../scanner/copier.js';
import { loadScanner } from '../scanner/load.js';
import { BatchNumbers, type NumberExports } from '../scanner/numbers.js';
import type { CsvLayout } from './layout.js';
import { byteOf, type Marks, marksOf } from './marks.js';

// The table is 32-bit integers. A record's entry is its START, END and LINE, and then an entry for each
// wanted cell: the START and END of its text, its KIND, and room for its number. See scanner/assembly/csv.ts.
export const LINE = 2;
export const KIND = 2;
const ENTRY_LENGTH = 6;

export const NULL_CELL = 0;
export const BARE = 1;
export const QUOTED_WITH_PAIRS = 4;
/** Never written by the scanner: the cell is in a record that the plain reader has parsed. */
export const PARSED = 5;

const INTEGER_SIZE = Int32Array.BYTES_PER_ELEMENT;
/** The integers below this index are left for the module's static data. */
const FIRST_FREE = 512;
/** A batch's entries and its input both stay in the processor's cache. */
const BATCH_LENGTH = 24_576;
const MAX_SIZE = 2 ** 31 - 1;

interface Exports extends NumberExports, CopierExports {
  setDialect(delimiter: number, padded: boolean, nullText: number, nullTextSize: number): void;
  setQuote(quote: number): void;
  setDeclined(heading: number, headingSize: number, comment: number, commentSize: number): void;
  setLimits(columns: number, maxCells: number, ragged: boolean, maxRecordSize: number): void;
  setTable(cellOffsets: number, entries: number, entrySize: number): void;
  scan(start: number, end: number, limit: number): number;
}

/** The scanner and its memory: its tables first, and the input above them. */
export class CsvScanner {
  readonly window: InputWindow;
  readonly numbers: BatchNumbers;
  readonly recordLength: number;
  /** An entry whose cells are all PARSED, so that one test of a cell's kind tells both readers apart. */
  readonly parsedRecord: number;
  readonly firstRecord: number;
  readonly batchSize: number;
  exports: Exports | undefined = undefined;
  private readonly cellOffsets = FIRST_FREE;
  private readonly marks: Marks;
  /** The address and size of the text of NULL, of the header, and of what starts a comment. */
  private readonly texts: (readonly [address: number, size: number])[] = [];

  constructor(
    private readonly layout: CsvLayout,
    wantedColumns: ReadonlySet<number>,
    private readonly options: InputOptions,
  ) {
    this.marks = marksOf(options);
    this.recordLength = ENTRY_LENGTH * (1 + wantedColumns.size);
    this.batchSize = Math.ceil(BATCH_LENGTH / this.recordLength);
    // Entries hold doubles, so they start at an even index.
    this.parsedRecord = this.cellOffsets + 2 * Math.ceil(layout.names.length / 2);
    this.firstRecord = this.parsedRecord + this.recordLength;
    const texts = [options.nullText ?? '', layout.headings?.[0] ?? '', this.marks.comment];
    let address = (this.firstRecord + (this.batchSize + 1) * this.recordLength) * INTEGER_SIZE;
    this.window = new InputWindow(address + Buffer.byteLength(texts.join('')));
    this.numbers = new BatchNumbers(this.window, this.recordLength);

    for (const text of texts) {
      const size = this.window.bytes.write(text, address);
      this.texts.push([address, size]);
      address += size;
    }
    for (const [index, column] of [...wantedColumns].entries()) {
      const cell = ENTRY_LENGTH * (1 + index);
      this.window.ints[this.cellOffsets + column] = cell * INTEGER_SIZE;
      this.window.ints[this.parsedRecord + cell + KIND] = PARSED;
    }
  }

  /** Starts the module, unless the delimiter is longer than the one byte that it can look for. */
  enable(maxRecordSize: number): void {
    const { delimiter, padded, names, maxCells } = this.layout;
    if (Buffer.byteLength(delimiter) > 1) return;
    const exports = loadScanner<Exports>('csv', this.window.memory);
    if (!exports) return;
    const [nullText, heading, comment] = this.texts;
    exports.setDialect(delimiter.charCodeAt(0), padded, ...nullText);
    exports.setQuote(byteOf(this.marks.quote));
    exports.setDeclined(...heading, ...comment);
    exports.setLimits(
      names.length,
      maxCells,
      this.options.ragged ?? false,
      Math.min(maxRecordSize, MAX_SIZE),
    );
    exports.setTable(
      this.cellOffsets * INTEGER_SIZE,
      this.firstRecord * INTEGER_SIZE,
      this.recordLength * INTEGER_SIZE,
    );
    this.exports = exports;
  }

  /** Where a wanted column's entry lies within a record's. */
  cellOf(column: number): number {
    return this.window.ints[this.cellOffsets + column] / INTEGER_SIZE;
  }

  /** Fills the entries of up to `limit` records from the window's start, and gives their count. */
  scan(limit: number): number {
    const { bytes, start, end } = this.window;
    if (!this.exports) return 0;
    // It knows no escape, and takes the record that has one for unfinished.
    const escaped = this.marks.escape ? bytes.subarray(start, end).indexOf(this.marks.escape) : -1;
    const count = this.exports.scan(start, escaped < 0 ? end : start + escaped, limit);
    this.numbers.begin(this.exports, this.firstRecord + count * this.recordLength);
    return count;
  }
}
