import type { OnError } from '../errors/error.js';
import type { Warning } from '../errors/warnings.js';
import type { Backend } from '../evaluate/index.js';
import type { OutputFormat } from '../formats/index.js';
import type { BigintForm } from '../formats/names.js';
import type { InputOptions } from '../formats/options.js';
import type { WriterOptions } from '../formats/writer.js';
import type { Int64 } from '../values/value.js';
import type { Host } from './host.js';
import type { Stats } from './stats.js';

/** How one run goes, with every default filled in. */
export interface RunOptions {
  readonly reading: InputOptions;
  readonly encoding: string | undefined;
  /** `same` follows the input's format. */
  readonly output: OutputFormat | 'same' | 'objects';
  readonly writing: Pick<WriterOptions, 'flatten' | 'allColumns' | 'width' | 'color'>;
  readonly bigint: BigintForm;
  readonly onError: OnError;
  readonly onWarning: (warning: Warning) => void;
  readonly onStats?: ((stats: Stats) => void) | undefined;
  readonly strict: boolean;
  readonly maxErrors: number;
  readonly maxMemory: number;
  readonly maxSpill: number;
  /** In microseconds. */
  readonly maxFuture: Int64 | undefined;
  /** These two are in milliseconds. */
  readonly idle: number | undefined;
  readonly every: number | undefined;
  readonly outputMode: 'complete' | 'update';
  readonly threads: number;
  readonly tuning: Tuning;
  readonly host: Host;
}

/** Switches between each fast path and its plain twin, and the sizes at which paths change. Only the tests set them. */
export interface Tuning {
  readonly backend: Backend;
  readonly scanner: boolean;
  readonly optimized: boolean;
  /** Threads take a file in splits of about this many bytes. */
  readonly splitSize: number;
  /** An input of fewer bytes is done before a thread could start. */
  readonly bytesForThreads: number;
  /** Whether to wait for the threads to start. Without that a small file never reaches one. */
  readonly awaitThreads: boolean;
  /** State smaller than this is not worth a trip to the disk. */
  readonly leastSpill: number;
  /** A sort ends in slices of about this many bytes. */
  readonly sliceSize: number;
}

export const DEFAULT_TUNING: Tuning = {
  backend: 'generated',
  scanner: true,
  optimized: true,
  splitSize: 2 * 1024 * 1024,
  bytesForThreads: 16 * 1024 * 1024,
  awaitThreads: false,
  sliceSize: 512 * 1024,
  leastSpill: 256 * 1024,
};
