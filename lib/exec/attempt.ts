import { Batch, type Fault } from '../batch/batch.js';
import type { Page } from '../batch/page.js';
import {
  collectingWarnings,
  mergeSuspicions,
  type RaisedWarnings,
  type Suspicions,
  suspicionsIn,
  type Warning,
} from '../errors/warnings.js';
import type { Runner } from './pipeline/runner.js';

/** All that came of rows that were run out of turn. It is plain data. */
export interface Attempt {
  readonly buffer: ArrayBufferLike;
  readonly length: number;
  readonly faults: Fault[];
  readonly records: number;
  readonly rows: number;
  readonly warnings: readonly (readonly [key: string, warning: Warning])[];
  readonly suspicions: Suspicions;
}

/** An attempt that makes more than this is given up, and its rows are run in their turn, a batch at a time. */
export const MOST_OUTPUT = 8 * 1024 * 1024;
const MOST_FAULTS = 50_000;

/** Runs a pipeline into `buffer`, on all the rows that it has after each of `blocks`. Undefined says that it gave up. */
export function attempt(
  runner: Runner,
  blocks: Iterable<unknown>,
  buffer: ArrayBufferLike,
  mostOutput = MOST_OUTPUT,
): Attempt | undefined {
  const { batch } = runner;
  const output = batch.output as Page;
  const runWhole = (): boolean => {
    for (const _ of blocks)
      while (!runner.fill())
        if (output.length > mostOutput || batch.faults.length > MOST_FAULTS) return false;
    return true;
  };
  const raised: RaisedWarnings = new Map();
  const own = output.bytes.buffer;
  output.use(buffer);
  try {
    if (!collectingWarnings(raised, runWhole)) return undefined;
    return {
      buffer: output.bytes.buffer,
      length: output.length,
      faults: [...batch.faults],
      records: batch.records,
      rows: batch.rows,
      warnings: [...raised],
      suspicions: suspicionsIn(raised),
    };
  } finally {
    runner.reset();
    output.use(own);
  }
}

/** Now that its turn has come: raises an attempt's warnings, and gives its rows as a batch over `page`. */
export function adopt(made: Attempt, raised: RaisedWarnings, page: Page): Batch {
  for (const [key, warning] of made.warnings) if (!raised.has(key)) raised.set(key, warning);
  mergeSuspicions(raised, made.suspicions);
  page.use(made.buffer);
  page.length = made.length;
  return Object.assign(new Batch(page), { faults: made.faults, rows: made.rows });
}
