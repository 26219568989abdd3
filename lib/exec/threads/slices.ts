import { Page } from '../../batch/page.js';
import { type Sort, SortedRows } from '../../operators/sort.js';
import { isParallel } from '../../physical/explain.js';
import { type Held, type Pipeline, pipelinesOf } from '../../physical/plan.js';
import { SliceCursor, type Slices } from '../../state/slices.js';
import { type Attempt, adopt, attempt } from '../attempt.js';
import type { Outcome } from '../execution.js';
import type { Rows, Runner } from '../pipeline/runner.js';
import type { Run } from '../run.js';
import { assignmentOf } from './messages.js';
import { type Pool, QUEUE_DEPTH, type Ticket } from './pool.js';

/** Runs the pipeline that follows a sort on one slice of it after another. The main thread and each worker have one. */
export class SliceReader {
  readonly runner: Runner;
  private readonly entries: SliceCursor;

  constructor(
    { source }: Pipeline,
    { pages, usualSize }: Omit<Slices, 'slices'>,
    runnerFor: (rows: Rows) => Runner,
  ) {
    this.entries = new SliceCursor(pages, usualSize);
    const rows = new SortedRows((source as Held).stage.values.length, this.entries);
    this.runner = runnerFor({ cursor: rows.row, next: () => rows.next() });
  }

  moveTo(slice: Int32Array): void {
    this.entries.over([slice]);
  }

  attempt(slice: Int32Array, buffer: ArrayBufferLike): Attempt | undefined {
    this.moveTo(slice);
    try {
      return attempt(this.runner, [slice], buffer);
    } catch {
      // The slice is run again in its turn, so that the rows before the error come first.
      return undefined;
    }
  }
}

/** Ends a sort on several threads, unless they are busy or it has spilled. */
export function sortOnThreads(run: Run, pool: Pool, pipeline: Pipeline): Iterable<Outcome> | undefined {
  const { execution, plan } = run;
  const canShare =
    isParallel(pipeline) && execution.route(pipeline) === pipeline && pipelinesOf(plan).includes(pipeline);
  if (!canShare || !pool.isFree) return undefined;
  const sorted = (execution.operatorOf((pipeline.source as Held).stage) as Sort).slices();
  return sorted && sorted.slices.length > 1 ? shareSlices(run, pool, pipeline, sorted) : undefined;
}

/** Each thread sorts some slices and runs the pipeline on them. All are then taken in order. */
function* shareSlices(run: Run, pool: Pool, pipeline: Pipeline, sorted: Slices): Generator<Outcome, void> {
  const { execution, warnings, options } = run;
  const { slices, pages, usualSize } = sorted;
  const reader = new SliceReader(pipeline, sorted, (rows) => execution.runnerFor(pipeline, rows));
  const queue = slices.map((slice): Ticket & { slice: Int32Array } => ({ slice, state: 'new' }));
  const accepted = new Page();

  const buffers = pages.map(({ bytes }) => bytes.buffer);
  pool.assign(assignmentOf(run, pipeline, pipeline, { kind: 'sort', pages: buffers, usualSize }));
  while (queue.length > 0 && execution.wants(pipeline.sink)) {
    // Threads work only so far ahead of the output, so that memory stays flat behind a slow reader.
    const waiting = queue.slice(0, 2 * (pool.size + 1) * QUEUE_DEPTH).filter(({ state }) => state === 'new');
    // A message would carry all the memory that a slice is a view of.
    const later = waiting.find(
      (ticket) => !pool.offer(ticket, () => ({ kind: 'slice', refs: ticket.slice.slice() })),
    );
    const [next] = queue;
    if (next.state === 'out') {
      if (later)
        Object.assign(later, { state: 'back', attempt: reader.attempt(later.slice, pool.takeBuffer()) });
      yield { kind: 'wait', until: later ? options.host.nextTurn() : pool.change() };
      continue;
    }
    queue.shift();
    if (next.attempt) {
      yield* execution.accept(pipeline.sink, adopt(next.attempt, warnings.raised, accepted));
      pool.giveBack(next.attempt.buffer);
    } else {
      reader.moveTo(next.slice);
      yield* execution.pump(reader.runner);
    }
  }
  yield { kind: 'wait', until: pool.release() };
}
