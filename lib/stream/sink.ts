import { type OutputFormat, writerNamed } from '../formats/index.js';
import { type HostOptions, rowToHost } from '../formats/objects/to-host.js';
import { OutputBuffer } from '../formats/output-buffer.js';
import type { OutputRow, ResultShape, RowWriter, WriterOptions } from '../formats/writer.js';
import type { Row } from '../operators/operator.js';

/** Where a run's output goes: a Transform's readable side, or standard output. */
export interface Outlet {
  /** Gives false when it wants no more for now. */
  push(chunk: unknown): boolean;
  /** Resolves when it wants more. */
  wanted(): Promise<void>;
}

/** Takes a result's rows. */
export interface Sink {
  /** The kind of cursor whose `verbatim` values it takes. */
  readonly copiesFrom: 'json' | 'csv' | 'objects' | undefined;
  /** Whether it should be flushed before it gets more. */
  readonly full: boolean;
  readonly rows: number;
  begin(): void;
  write(row: Row): void;
  /** Hands on what it has, and with `idle` even what it would rather hold. The promise is backpressure. */
  flush(idle: boolean): Promise<void> | undefined;
  end(): void;
}

const FLUSH_BYTES = 64 * 1024;

export class ByteSink implements Sink {
  readonly buffer = new OutputBuffer();
  readonly writer: RowWriter;
  readonly copiesFrom: Sink['copiesFrom'];
  rows = 0;

  constructor(
    readonly format: OutputFormat,
    options: Omit<WriterOptions, 'output'>,
    private readonly outlet: Outlet,
  ) {
    this.writer = writerNamed(format)({ ...options, output: this.buffer });
    this.copiesFrom = this.writer.copiesFrom;
  }

  get full(): boolean {
    return this.buffer.length >= FLUSH_BYTES;
  }

  begin(): void {
    this.writer.begin();
  }

  write(row: OutputRow): void {
    this.writer.write(row);
    this.rows++;
  }

  flush(idle: boolean): Promise<void> | undefined {
    if (idle) this.writer.idle?.();
    return this.buffer.length > 0 ? this.send(this.buffer.take()) : undefined;
  }

  /** Hands on rows that were written elsewhere. */
  send(bytes: Uint8Array): Promise<void> | undefined {
    return bytes.length === 0 || this.outlet.push(bytes) ? undefined : this.outlet.wanted();
  }

  end(): void {
    for (const _ of this.writer.finish?.() ?? []);
    this.writer.end();
  }
}

export class ObjectSink implements Sink {
  readonly copiesFrom = 'objects';
  full = false;
  rows = 0;
  private readonly toObject: (row: Row) => unknown;

  constructor(
    shape: ResultShape,
    options: HostOptions,
    private readonly outlet: Outlet,
  ) {
    this.toObject = rowToHost(shape, options);
  }

  begin(): void {}

  write(row: Row): void {
    this.full = !this.outlet.push(this.toObject(row));
    this.rows++;
  }

  flush(): Promise<void> | undefined {
    if (!this.full) return undefined;
    this.full = false;
    return this.outlet.wanted();
  }

  end(): void {}
}
