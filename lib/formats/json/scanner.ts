import { isUtf8 } from '../../platform/utf8.js';
import { InputWindow } from '../input-window.js';
import type { CopierExports, ScannedRecords } from '../scanner/copier.js';
import { loadScanner } from '../scanner/load.js';
import { BatchNumbers, type NumberExports } from '../scanner/numbers.js';
import type { WantedName } from './wanted.js';

/** The exports of `assembly/json.ts`. */
interface Exports extends NumberExports, CopierExports {
  configure(root: number, recordSize: number, output: number, outputEnd: number, maxRecordSize: number): void;
  scan(start: number, stop: number, inArray: boolean): number;
  scannedEnd(): number;
  scannedLines(): number;
}

// The layout that `assembly/json-layout.ts` describes, in 32-bit integers.
export const FLAGS = 2;
const LINE = 6;
export const SLOT_LENGTH = 8;
export const ESCAPED = 1;
export const SPACED = 2;
const SLOT_SIZE = 4 * SLOT_LENGTH;
const NAME_SIZE = 32;
const TABLES = 272 * 1024;

/** A batch and its slots stay in the processor's cache between the scan and the query. */
const BATCH_INPUT = 128 * 1024;
const BATCH_OUTPUT = 96 * 1024;
const MAX_INT32 = 2 ** 31 - 1;

/** A letter that has another case outside ASCII, which the scanner cannot fold. */
const FOREIGN_LETTER = /(?!\p{ASCII})(?:\p{Cased}|\p{Cs}|\u0307)/u;

/** Runs the WebAssembly scanner on a batch of records at a time, and steps through what it found. */
export class Scanner implements ScannedRecords {
  readonly isJson = true;
  readonly recordLength: number;
  batch = 0;
  copier: CopierExports | undefined = undefined;
  /** Whether the reader must look at each record, whatever its text. */
  isWatched = true;
  readonly window: InputWindow;
  readonly numbers: BatchNumbers;
  /** The index in the window's `ints` of the current record's first slot. */
  record = 0;
  /** False if some record in the batch is not UTF-8. */
  isValidText = true;

  /** Null where WebAssembly is forbidden. */
  private exports: Exports | null | undefined = undefined;
  private readonly output: number;
  private readonly outputEnd: number;
  private lastRecord = 0;
  private firstLine = 0;

  constructor(
    private readonly names: readonly WantedName[],
    private readonly maxRecordSize: number,
  ) {
    this.recordLength = names.length * SLOT_LENGTH;
    this.output = TABLES + names.length * NAME_SIZE;
    this.outputEnd = this.output + Math.max(BATCH_OUTPUT, names.length * SLOT_SIZE);
    const textSize = names.reduce((size, name) => size + Buffer.byteLength(spellingOf(name)), 0);
    this.window = new InputWindow(this.outputEnd + textSize);
    this.numbers = new BatchNumbers(this.window, this.recordLength);
  }

  /** The current record's first line. */
  get line(): number {
    return this.firstLine + this.window.ints[this.record + LINE];
  }

  get lastPlainRecord(): number {
    return this.isValidText && !this.isWatched ? this.lastRecord : this.record;
  }

  /**
   * Reads sound records from the window's start, and moves to the first. Gives where they end and
   * how many line ends they hold, or undefined if it declines the first.
   */
  scan(line: number, inArray: boolean): { end: number; lines: number } | undefined {
    const { bytes, start, end } = this.window;
    if (this.exports === undefined) this.exports = this.load();
    if (!this.exports) return undefined;
    bytes[end] = 0; // No token holds this byte, so the scanner needs no other test for the end.
    const count = this.exports.scan(start, start + BATCH_INPUT, inArray);
    if (count === 0) return undefined;

    this.record = this.output / 4;
    this.lastRecord = this.record + (count - 1) * this.recordLength;
    this.numbers.begin(this.exports, this.lastRecord + this.recordLength);
    this.copier = this.exports;
    this.batch = (this.batch + 1) | 0;
    this.firstLine = line;
    const scannedEnd = this.exports.scannedEnd();
    this.isValidText = isUtf8(bytes.subarray(start, scannedEnd));
    return { end: scannedEnd, lines: this.exports.scannedLines() };
  }

  /** Moves to the batch's next record, if it has one. */
  next(): boolean {
    if (this.record >= this.lastRecord) return false;
    this.record += this.recordLength;
    return true;
  }

  dropBatch(): void {
    this.lastRecord = 0;
  }

  private load(): Exports | null {
    const { bytes, ints, memory } = this.window;
    let text = this.outputEnd;
    for (const name of this.names) {
      const length = bytes.write(spellingOf(name), text);
      const slots = [name.index * SLOT_SIZE, name.end * SLOT_SIZE];
      const flags = [name.spellings.size > 1, FOREIGN_LETTER.test([...name.spellings].join())].map(Number);
      const fields = [text, length, ...slots, TABLES + name.end * NAME_SIZE, ...flags];
      ints.set(fields, (TABLES + name.index * NAME_SIZE) / 4);
      text += length;
    }
    const exports = loadScanner<Exports>('json', memory);
    if (!exports) return null;
    const maxRecordSize = Math.min(this.maxRecordSize, MAX_INT32);
    exports.configure(TABLES, this.recordLength * 4, this.output, this.outputEnd, maxRecordSize);
    return exports;
  }
}

function spellingOf({ spellings }: WantedName): string {
  const [first = ''] = spellings;
  return first;
}
