import { LINE_FEED } from '../../values/json/characters.js';
import type { InputWindow } from '../input-window.js';
import { loadScanner } from '../scanner/load.js';
import type { LineSpans } from './spans.js';

interface Exports {
  scanAccessLog(start: number, end: number, entries: number, limit: number, maxSize: number): number;
}

// The entries that scanner/assembly/access-log.ts fills, in 32-bit integers. The module's own data lies below them.
const FIRST_ENTRY = 512;
const LINE_END = 22;
const ENTRY_LENGTH = 23;
const BATCH_SIZE = 256;
const MAX_SIZE = 2 ** 31 - 1;

/** The bytes that a window must leave to it. */
export const SCANNER_SIZE = 4 * (FIRST_ENTRY + BATCH_SIZE * ENTRY_LENGTH);

/** Runs the WebAssembly scanner on a batch of an access log's lines at a time, and steps through what it found. */
export class LogScanner {
  private readonly exports: Exports | undefined;
  private entry = 0;
  private lastEntry = 0;

  constructor(
    private readonly window: InputWindow,
    private readonly maxRecordSize: number,
  ) {
    this.exports = loadScanner<Exports>('csv', window.memory);
  }

  /** Points `line` at the columns of the window's first line, and gives its end, or 0 if it declines that line. */
  next(line: LineSpans): number {
    if (this.entry < this.lastEntry) this.entry += ENTRY_LENGTH;
    else if (!this.scan()) return 0;
    line.beginScanned(this.window, this.window.ints, this.entry);
    return this.window.ints[this.entry + LINE_END];
  }

  dropBatch(): void {
    this.lastEntry = 0;
  }

  private scan(): boolean {
    const { bytes, start, end } = this.window;
    bytes[end] = LINE_FEED;
    const maxSize = Math.min(this.maxRecordSize, MAX_SIZE);
    const count = this.exports?.scanAccessLog(start, end, 4 * FIRST_ENTRY, BATCH_SIZE, maxSize) ?? 0;
    this.entry = FIRST_ENTRY;
    this.lastEntry = FIRST_ENTRY + (count - 1) * ENTRY_LENGTH;
    return count > 0;
  }
}
