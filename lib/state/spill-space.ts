import type { Page } from '../batch/page.js';
import { formatSize } from '../errors/display.js';
import { runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';

/** Temporary space, which is gone once it is closed. */
export interface SpillFile {
  write(bytes: Uint8Array, position: number): void;
  read(into: Uint8Array, position: number): number;
  close(): void;
}

/** Where a page's bytes lie in the file. */
export interface SpilledPage {
  readonly extents: readonly number[];
  readonly length: number;
}

/** One file for all that a run spills, in extents that are used again once they are freed. */
export class SpillSpace {
  /** How many bytes have been written, over the whole run. */
  written = 0;
  private file: SpillFile | undefined = undefined;
  private extentCount = 0;
  private held = 0;
  private readonly free: number[] = [];

  constructor(
    private readonly open: () => SpillFile,
    private readonly limit: number,
    private readonly extentSize: number,
  ) {}

  write({ bytes, length }: Page): SpilledPage {
    this.held += length;
    this.written += length;
    if (this.held > this.limit) {
      const reason = `The state needs more than the ${formatSize(this.limit)} that it may spill.`;
      throw runError('MEMORY_LIMIT_EXCEEDED', reason, {
        hint: `Raise ${option('maxSpill')} or ${option('maxMemory')}.`,
      });
    }
    this.file ??= this.open();
    const extents: number[] = [];
    for (let start = 0; start < length; start += this.extentSize) {
      const extent = this.free.pop() ?? this.extentCount++;
      this.file.write(
        bytes.subarray(start, Math.min(start + this.extentSize, length)),
        extent * this.extentSize,
      );
      extents.push(extent);
    }
    return { extents, length };
  }

  read({ extents, length }: SpilledPage, into: Page): Page {
    into.clear();
    into.reserve(length);
    for (const [index, extent] of extents.entries()) {
      const start = index * this.extentSize;
      this.file?.read(
        into.bytes.subarray(start, Math.min(start + this.extentSize, length)),
        extent * this.extentSize,
      );
    }
    into.length = length;
    return into;
  }

  release({ extents, length }: SpilledPage): void {
    for (const extent of extents) this.free.push(extent);
    this.held -= length;
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }
}
