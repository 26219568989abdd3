import { Page } from '../../batch/page.js';
import { cutAt, pipelinesOf } from '../../physical/plan.js';
import { Cutoff } from '../../state/cutoff.js';
import { KeyIndex, type SharedKeys } from '../../state/key-table.js';
import type { Attempt } from '../attempt.js';
import type { Files } from '../host.js';
import { Runner, type RunnerContext } from '../pipeline/runner.js';
import { SplitReader } from '../reading/split-reader.js';
import { byteResult } from '../result.js';
import type { Statement } from '../statement.js';
import type { Assignment, Reply, Request, WorkerSetup } from './messages.js';
import { SliceReader } from './slices.js';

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

  function readerFor({ pipeline: index, steps, tables, source }: Assignment): SplitReader | SliceReader {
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
    if (source.kind === 'sort') {
      const sorted = { pages: source.pages.map((buffer) => new Page(buffer)), usualSize: source.usualSize };
      return new SliceReader(pipeline, sorted, (rows) => new Runner(pipeline, rows, context));
    }
    return new SplitReader({
      fields: source.fields,
      settings,
      files,
      scanner: tuning.scanner,
      slices: true,
      runnerFor: (rows, facts) => new Runner(pipeline, rows, context, facts),
    });
  }

  let reader: SplitReader | SliceReader;
  async function attempt(request: Exclude<Request, Assignment>): Promise<Attempt | undefined> {
    cutoff.key = request.kind === 'split' ? request.cutoff : undefined;
    return request.kind === 'split'
      ? (reader as SplitReader).attempt(request.split, request.buffer)
      : (reader as SliceReader).attempt(request.refs, request.buffer);
  }

  async function handle(request: Request): Promise<void> {
    if (request.kind === 'assignment') reader = readerFor(request);
    // The main thread does work that fails, and so meets the error in its turn.
    else reply({ attempt: await attempt(request).catch(() => undefined) });
  }

  let handled = Promise.resolve();
  reply({ attempt: undefined });
  return (request) => {
    handled = handled.then(() => handle(request));
  };
}
