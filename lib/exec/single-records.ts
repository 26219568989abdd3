import { queryError } from '../errors/error.js';
import type { Plan } from '../tree/plan.js';
import type { RunOptions } from './options.js';
import type { Facts } from './pipeline/runner.js';
import type { Program } from './program.js';
import { RecordFeed } from './record-feed.js';
import type { Result } from './result.js';
import { Run } from './run.js';
import { performNow, type Task } from './task.js';

const CLAUSES: Partial<Record<Plan['kind'], string>> = {
  aggregate: 'An aggregate',
  window: 'A window function',
  sort: 'ORDER BY',
  distinct: 'DISTINCT',
  limit: 'LIMIT',
  union: 'UNION',
};

/** `use` says, for the message, what the query was to be used for. */
export function refuseState(program: Program, use: string): void {
  if (program.callsAsync)
    throw queryError('UNSUPPORTED_FEATURE', `A query that calls an async function cannot be used ${use}.`, {
      hint: 'run() and transform() can wait for one.',
    });
  refuseStateful(program, use);
}

export function refuseStateful({ statefulNode, passes }: Program, use: string): void {
  if (!statefulNode && passes === 1) return;
  const what = statefulNode
    ? (CLAUSES[statefulNode.kind] ?? 'A subquery over the input')
    : 'A query that reads no input';
  throw queryError(
    'STATEFUL_QUERY',
    `${what} depends on more than the one record, so it cannot be used ${use}.`,
  );
}

/** Runs one record at a time, for a caller that cannot wait. A bad record goes to `onError`, which may throw. */
export class SingleRecords {
  private readonly feed: RecordFeed;

  constructor(
    program: Program,
    options: RunOptions,
    result: Result,
    onRows: (chunk: unknown) => void,
    facts?: Facts,
  ) {
    const push = (chunk: unknown): boolean => {
      onRows(chunk);
      return true;
    };
    // Nothing would ever close a spill file, and the tables are in memory as it is.
    const lasting = { ...options, strict: false, maxErrors: Infinity, maxSpill: 0 };
    const run = new Run(program, lasting, result, { push, wanted: () => Promise.resolve() });
    this.feed = new RecordFeed(run, facts);
    this.do(this.feed.begin());
    run.lineShift = Number.NaN;
  }

  /** Takes an object, or the JSON of one as text or bytes. */
  push(record: unknown): void {
    const { feed } = this;
    if (typeof record === 'string') this.do(feed.pushJson(Buffer.from(record), record));
    else this.do(record instanceof Uint8Array ? feed.pushJson(record, record) : feed.push(record));
  }

  private do(task: Task | undefined): void {
    if (task) performNow(task, this.feed.run.warnings.raised);
  }
}
