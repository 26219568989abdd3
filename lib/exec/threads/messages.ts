import type { Table } from '../../analyzer/context.js';
import type { WantedField } from '../../formats/reader.js';
import { type Pipeline, pipelinesOf } from '../../physical/plan.js';
import type { Cutoff } from '../../state/cutoff.js';
import type { SharedKeys } from '../../state/key-table.js';
import type { Attempt } from '../attempt.js';
import type { RunOptions } from '../options.js';
import type { Split } from '../reading/split.js';
import type { Run } from '../run.js';

/** What a worker is started with. Kernels cannot be sent between threads, so it compiles the query again. */
export interface WorkerSetup extends Pick<RunOptions, 'writing' | 'tuning'> {
  readonly input: Table;
  readonly format: string;
  readonly writesInOrder: boolean;
}

/** Names the pipeline that the next work is for. */
export interface Assignment {
  readonly kind: 'assignment';
  /** Its place among the plan's, and how many of its steps to run. */
  readonly pipeline: number;
  readonly steps: number;
  /** By step, the table that it probes. */
  readonly tables: readonly (SharedKeys | undefined)[];
  readonly source:
    | { readonly kind: 'scan'; readonly fields: readonly WantedField[] }
    | { readonly kind: 'sort'; readonly pages: readonly ArrayBufferLike[]; readonly usualSize: number };
}

/** `routed` is as much of the `planned` pipeline as can run for now. */
export function assignmentOf(
  { plan, execution }: Run,
  planned: Pipeline,
  routed: Pipeline,
  source: Assignment['source'],
): Assignment {
  const { steps } = routed;
  const tables = steps.map((step) =>
    step.kind === 'probe' ? execution.tableOf(step.table).keys.shared() : undefined,
  );
  return {
    kind: 'assignment',
    pipeline: pipelinesOf(plan).indexOf(planned),
    steps: steps.length,
    tables,
    source,
  };
}

export type Work =
  | { readonly kind: 'split'; readonly split: Split; readonly cutoff: Cutoff['key'] }
  | { readonly kind: 'slice'; readonly refs: Int32Array };

/** Work comes with the buffer for its output. */
export type Request = Assignment | (Work & { readonly buffer: ArrayBufferLike });

/** A worker answers once when it has started, and then once for each piece of work, in order. */
export interface Reply {
  readonly attempt: Attempt | undefined;
}
