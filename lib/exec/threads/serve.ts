import { cutAt, pipelinesOf } from '../../physical/plan.js';
import { Cutoff } from '../../state/cutoff.js';
import { KeyIndex, type SharedKeys } from '../../state/key-table.js';
import type { Files } from '../host.js';
import { Runner, type RunnerContext } from '../pipeline/runner.js';
import { SplitReader } from '../reading/split-reader.js';
import { byteResult } from '../result.js';
import type { Statement } from '../statement.js';
import type { Assignment, Reply, Request, WorkerSetup } from './messages.js';

/** The body of a worker thread. It gives what takes each request. */
export function serve(
  statement: Statement,
  setup: WorkerSetup,
  files: Files,
  reply: (reply: Reply) => void,
): (request: Request) => void {
  const { input, format, writesInOrder, writing, tuning } = setup;
  const program = statement.programFor(input);
  const { shape, settings } = program;
  const pipelines = pipelinesOf(program.physical(writesInOrder));
  const result = byteResult(writesInOrder ? 'ndjson' : format, { ...writing, shape, settings });

  const cutoff = new Cutoff();

  function readerFor({ pipeline: index, steps, fields, tables }: Assignment): SplitReader {
    const planned = pipelines[index];
    const pipeline = steps < planned.steps.length ? cutAt(planned, steps) : planned;
    const context: RunnerContext = {
      settings,
      result,
      backend: tuning.backend,
      failsFast: false,
      cutoffOf: () => cutoff,
      tableOf: (stage) =>
        KeyIndex.over(
          tables[
            pipeline.steps.findIndex((step) => step.kind === 'probe' && step.table === stage)
          ] as SharedKeys,
        ),
    };
    return new SplitReader({
      fields,
      settings,
      files,
      scanner: tuning.scanner,
      slices: true,
      runnerFor: (rows, facts) => new Runner(pipeline, rows, context, facts),
    });
  }

  let reader: SplitReader;
  async function handle(request: Request): Promise<void> {
    cutoff.key = request.kind === 'split' ? request.cutoff : undefined;
    if (request.kind === 'assignment') reader = readerFor(request);
    // The main thread reads a split that fails, and so meets the error in its turn.
    else reply({ attempt: await reader.attempt(request.split, request.buffer).catch(() => undefined) });
  }

  let handled = Promise.resolve();
  reply({ attempt: undefined });
  return (request) => {
    handled = handled.then(() => handle(request));
  };
}
