import type { SqlxError } from '../errors/error.js';
import { Pulse } from '../exec/long-runs/pulse.js';
import type { RunOptions } from '../exec/options.js';
import type { Program } from '../exec/program.js';
import { RecordFeed } from '../exec/record-feed.js';
import { Run } from '../exec/run.js';
import { refuseSpilledTables } from '../exec/saved-state.js';
import { performNow, type Task } from '../exec/task.js';
import type { Value } from '../values/value.js';
import type { KafkaMessage, Partition } from './client.js';
import { FACTS } from './facts.js';
import type { KafkaOptions } from './options.js';
import { messageResult, type Row } from './rows.js';

/** What a step of a stream has given. */
export interface Yield {
  readonly rows: Row[];
  readonly faults: SqlxError[];
}

/** One run of the query, on messages. */
export class Stream {
  readonly run: Run;
  private readonly feed: RecordFeed;
  private readonly pulse: Pulse | undefined;
  private readonly stopWatching: () => void;
  private given: Yield = { rows: [], faults: [] };
  private current!: readonly [KafkaMessage, Partition];

  constructor(program: Program, options: KafkaOptions, runOptions: RunOptions) {
    const onError = (error: SqlxError): void => void this.given.faults.push(error);
    const push = (row: unknown): boolean => this.given.rows.push(row as Row) > 0;
    const result = messageResult(program, options, runOptions);
    const run = new Run(program, { ...runOptions, onError }, result, {
      push,
      wanted: () => Promise.resolve(),
    });
    // The one other fact is the name of the input's file, and there is none.
    const fact = (name: string) => (): Value => (name in FACTS ? FACTS[name].read(...this.current) : '');
    this.feed = new RecordFeed(run, fact);
    this.run = run;
    this.pulse = Pulse.of(run);
    try {
      // A lookup table's bad record is no message, and cannot be set aside as one.
      const [fault] = this.step(() => this.feed.begin()).faults;
      if (fault) throw fault;
      refuseSpilledTables(run, 'Kafka');
    } catch (error) {
      run.close();
      throw error;
    }
    run.lineShift = Number.NaN;
    this.stopWatching = run.warnings.watch(
      () => run.stats.records > 0,
      () => this.feed.noteSightings(),
    );
  }

  /** `record` is an object, or the JSON of one as text or bytes. */
  push(record: unknown, message: KafkaMessage, from: Partition): Yield {
    return this.step(() => this.take(record, message, from));
  }

  /** As `push`, for a query that may call async functions. */
  pushAndWait(record: unknown, message: KafkaMessage, from: Partition): Promise<Yield> {
    return this.stepAndWait(() => this.take(record, message, from));
  }

  /** Gives the rows that event time has made ready, and the result so far if that is due. */
  tick(): Promise<Yield> {
    return this.stepAndWait(() => this.due());
  }

  close(): void {
    const { run } = this;
    this.stopWatching();
    run.close();
    if (run.stats.records === 0) return;
    this.feed.noteSightings();
    run.warnings.end();
  }

  private take(record: unknown, message: KafkaMessage, from: Partition): Task | undefined {
    const { feed } = this;
    this.current = [message, from];
    if (!feed.isWanted) return undefined;
    if (typeof record === 'string') return feed.pushJson(Buffer.from(record), record);
    return record instanceof Uint8Array ? feed.pushJson(record, record) : feed.push(record);
  }

  private *due(): Task {
    yield* this.run.tick();
    yield* this.pulse?.beat() ?? [];
  }

  private step(start: () => Task | undefined): Yield {
    this.given = { rows: [], faults: [] };
    const task = start();
    if (task) performNow(task, this.run.warnings.raised);
    return this.given;
  }

  /** No call is left open, so that each row is known to be its message's, and none is missing from a snapshot. */
  private async stepAndWait(start: () => Task | undefined): Promise<Yield> {
    const { run } = this;
    this.given = { rows: [], faults: [] };
    const task = start();
    if (task) await run.perform(task);
    for (let awaited = run.execution.awaited; awaited; awaited = run.execution.awaited) {
      await awaited;
      await run.perform(this.feed.giveReady());
    }
    return this.given;
  }
}
