import { InputWindow } from '../input-window.js';
import { loadScanner } from '../scanner/load.js';
import { BatchNumbers, type NumberExports } from '../scanner/numbers.js';
import type { CsvLayout } from './layout.js';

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
const BATCH_LENGTH = 6144;
const MAX_SIZE = 2 ** 31 - 1;

interface Exports extends NumberExports {
  setDialect(delimiter: number, padded: boolean, nullText: number, nullTextSize: number): void;
  setLimits(columns: number, maxCells: number, maxRecordSize: number): void;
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
  private readonly cellOffsets = FIRST_FREE;
  private readonly nullTextAddress: number;
  private exports: Exports | undefined;

  constructor(
    private readonly layout: CsvLayout,
    wantedColumns: ReadonlySet<number>,
    private readonly nullText: string,
  ) {
    this.recordLength = ENTRY_LENGTH * (1 + wantedColumns.size);
    this.batchSize = Math.ceil(BATCH_LENGTH / this.recordLength);
    // Entries hold doubles, so they start at an even index.
    this.parsedRecord = this.cellOffsets + 2 * Math.ceil(layout.names.length / 2);
    this.firstRecord = this.parsedRecord + this.recordLength;
    this.nullTextAddress = (this.firstRecord + (this.batchSize + 1) * this.recordLength) * INTEGER_SIZE;
    this.window = new InputWindow(this.nullTextAddress + Buffer.byteLength(nullText));
    this.numbers = new BatchNumbers(this.window, this.recordLength);

    this.window.bytes.write(nullText, this.nullTextAddress);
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
    exports.setDialect(
      delimiter.charCodeAt(0),
      padded,
      this.nullTextAddress,
      Buffer.byteLength(this.nullText),
    );
    exports.setLimits(names.length, maxCells, Math.min(maxRecordSize, MAX_SIZE));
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
    const { start, end } = this.window;
    if (!this.exports) return 0;
    const count = this.exports.scan(start, end, limit);
    this.numbers.begin(this.exports, this.firstRecord + count * this.recordLength);
    return count;
  }
}
