import { closeSync, openSync, readSync } from 'node:fs';
import type { ByteSource, Use } from '../exec/source.js';
import type { ByteReader } from '../formats/reader.js';
import type { ReadStep } from '../operators/pipeline.js';
import { type Dialect, give, readerFor, startOf } from './dialect.js';
import { type Sightings, sightingsOf } from './observer.js';
import { type Records, recordsOf } from './records.js';
import type { Run } from './run.js';

/** Small enough that a block and its spans stay in the processor's cache. */
export const BLOCK_SIZE = 256 * 1024;

/** Reads a block of a file straight into the reader's memory, and gives its length. At the file's end it ends the reader. */
export function readBlock(
  reader: ByteReader,
  descriptor: number,
  position: number,
  size = BLOCK_SIZE,
): number {
  const length = readSync(descriptor, reader.reserve(size), 0, size, position);
  reader.commit(length);
  if (length === 0) reader.end();
  return length;
}

/** One step's pass over one source, in order and on this thread. */
export class BytePass {
  /** How far into a file it has read. */
  position: number;
  private readonly reader: ByteReader;
  private readonly records: Records;
  private readonly handle: () => void;
  private readonly sightings: () => Sightings;

  constructor(
    private readonly run: Run,
    private readonly step: ReadStep,
    private readonly source: ByteSource,
    dialect: Dialect,
  ) {
    const fields = run.observer.fieldsFor(step.scan);
    this.position = startOf(dialect).offset;
    this.reader = readerFor(dialect, fields, run.program.settings, run.options);
    this.records = recordsOf(this.reader, source.name);
    this.handle = run.attach(step, this.reader, dialect.kind === 'csv' ? 'csv' : 'json', source.name);
    this.sightings = () => sightingsOf(this.reader, fields);
    this.aimPast(this.position);
  }

  async read(use: Use): Promise<void> {
    const { run, source } = this;
    const before = run.tally.records;
    if (source.seekable) await this.readFile(source.seekable.path);
    else if (source.live) await run.watching(this.sightings, () => this.readChunks(use));
    else await this.readChunks(use);
    this.closeSplit();
    if (run.tally.records > before) run.observer.note(undefined, this.sightings());
  }

  private get wanted(): boolean {
    return !this.step.demand.met && !this.run.interrupted;
  }

  private async readFile(path: string): Promise<void> {
    const descriptor = openSync(path, 'r');
    try {
      for (let length = 1; length > 0 && this.wanted; this.position += length) {
        length = readBlock(this.reader, descriptor, this.position);
        await this.consume();
      }
    } finally {
      closeSync(descriptor);
    }
  }

  private async readChunks(use: Use): Promise<void> {
    let header = this.position;
    for await (const chunk of this.source.read(use)) {
      for (let start = header; start < chunk.length && this.wanted; start += BLOCK_SIZE) {
        give(this.reader, chunk.subarray(start, start + BLOCK_SIZE));
        await this.consume();
      }
      header = Math.max(0, header - chunk.length);
      if (!this.wanted) return;
      await this.run.sink.flush(this.source.live);
    }
    // After an interruption the last line may be cut short, and is no record.
    if (!this.wanted) return;
    this.reader.end();
    await this.consume();
  }

  private async consume(): Promise<void> {
    for (;;) {
      await this.run.consume(this.records, this.handle, this.step);
      if (this.step.demand.met || this.reader.offset < this.reader.stopAt) return;
      this.closeSplit();
      this.aimPast(this.reader.offset);
    }
  }

  /** Groups are merged at the same offsets as threads would merge them, so that sums round the same. */
  private aimPast(offset: number): void {
    const { splitSize } = this.run.options.engine;
    if (this.step.groups) this.reader.stopAt = (Math.floor(offset / splitSize) + 1) * splitSize;
  }

  private closeSplit(): void {
    this.step.groups?.merge(this.step.groups.take());
  }
}
