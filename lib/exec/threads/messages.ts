import type { Table } from '../../analyzer/context.js';
import type { WantedField } from '../../formats/reader.js';
import type { Cutoff } from '../../state/cutoff.js';
import type { SharedKeys } from '../../state/key-table.js';
import type { RunOptions } from '../options.js';
import type { Split } from '../reading/split.js';
import type { Attempt } from '../reading/split-reader.js';

/** What a worker is started with. Kernels cannot be sent between threads, so it compiles the query again. */
export interface WorkerSetup extends Pick<RunOptions, 'writing' | 'tuning'> {
  readonly input: Table;
  readonly format: string;
  readonly writesInOrder: boolean;
}

/** Names the pipeline that the next splits are for. */
export interface Assignment {
  readonly kind: 'assignment';
  /** Its place among the plan's, and how many of its steps to run. */
  readonly pipeline: number;
  readonly steps: number;
  readonly fields: readonly WantedField[];
  /** By step, the table that it probes. */
  readonly tables: readonly (SharedKeys | undefined)[];
}

export type Request =
  | Assignment
  | {
      readonly kind: 'split';
      readonly split: Split;
      readonly buffer: ArrayBufferLike;
      readonly cutoff: Cutoff['key'];
    };

/** A worker answers once when it has started, and then once for each split, in order. */
export interface Reply {
  readonly attempt: Attempt | undefined;
}
