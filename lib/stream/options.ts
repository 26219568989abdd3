import type { SqlxError } from '../errors/error.js';
import type { Warning } from '../errors/warnings.js';
import type { Backend } from '../evaluate/index.js';
import type { InputFormat, OutputFormat } from '../formats/index.js';
import type { BigintForm } from '../formats/objects/to-host.js';
import type { FormatOptions } from '../formats/options.js';

export type { Warning };

/** What to do about a bad record. A function is awaited, and the run goes on unless it throws. */
export type OnError = 'fail' | 'skip' | ((error: SqlxError) => unknown);

/** How one run goes, with every default filled in. */
export interface RunOptions {
  /** Undefined finds the format from each source's name or first characters. */
  readonly input: InputFormat | undefined;
  /** `same` follows the input's format. */
  readonly output: OutputFormat | 'same' | 'objects';
  readonly csv: FormatOptions;
  readonly encoding: string | undefined;
  readonly bigint: BigintForm;
  readonly onError: OnError;
  readonly onWarning: (warning: Warning) => void;
  readonly strict: boolean;
  readonly maxErrors: number;
  readonly maxRecordSize: number;
  readonly maxMemory: number;
  readonly threads: number;
  /** For a table. */
  readonly width?: number | undefined;
  readonly color?: boolean | undefined;
  readonly engine: Engine;
}

/** Switches between each fast path and its plain twin. Only the tests change them. */
export interface Engine {
  readonly backend: Backend;
  readonly scanner: boolean;
  readonly optimized: boolean;
  /** Threads take the input in splits of this many bytes, and sums are merged split by split. */
  readonly splitSize: number;
  /** After a split whose groups are larger than this, the rest of the input is grouped in one piece. */
  readonly mostPartialBytes: number;
  /** A file of fewer splits is done before a thread could start. */
  readonly splitsForThreads: number;
  /** Whether to wait for the threads to start. Without that a small file never reaches one. */
  readonly awaitThreads: boolean;
}

export const DEFAULT_ENGINE: Engine = {
  backend: 'generated',
  scanner: true,
  optimized: true,
  splitSize: 4 * 1024 * 1024,
  mostPartialBytes: 1024 * 1024,
  splitsForThreads: 8,
  awaitThreads: false,
};
