import { OutputBuffer } from '../formats/output-buffer.js';
import { Job } from './job.js';
import { Pulse } from './long-runs/pulse.js';
import { jobOverNamedFiles } from './named-files.js';
import type { RunOptions } from './options.js';
import { PipeSource } from './reading/pipe-source.js';
import { RecordFeed } from './record-feed.js';
import type { Outlet } from './result.js';
import { Run } from './run.js';
import type { Statement } from './statement.js';
import type { Stats } from './stats.js';
import { countsOf, reportingDuring } from './stats.js';
import type { Task } from './task.js';

/** The writable side of a run, on which a host builds its kind of stream. */
export interface Inlet {
  /** Calls `done` when it is ready for more. Once the run is over it never does. */
  write(chunk: unknown, done: () => void): void;
  end(): void;
  cancel(): void;
  /** Settles once all output has gone to the outlet. With a LIMIT that can be before `end`. */
  readonly finished: Promise<void>;
  readonly stats: Stats;
}

/** The input is bytes where the options say how to read it, or the caller has seen that it is. */
export function inletFor(statement: Statement, options: RunOptions, outlet: Outlet, isBytes = false): Inlet {
  if (statement.parts.files.input !== undefined) return namedFilesInlet(statement, options, outlet);
  return isBytes || options.reading.input !== undefined
    ? byteInlet(statement, options, outlet)
    : new ObjectInlet(statement, options, outlet);
}

function byteInlet(statement: Statement, options: RunOptions, outlet: Outlet): Inlet {
  const inbox = new Inbox();
  const job = new Job(statement, [new PipeSource(undefined, inbox, options.encoding, options.host)], options);
  const stats = (): Stats => countsOf(job.run, job.bytesRead);
  return {
    write: (chunk, done) =>
      inbox.put(typeof chunk === 'string' ? Buffer.from(chunk) : (chunk as Uint8Array), done),
    end: () => inbox.destroy(),
    cancel: () => job.interrupt(),
    finished: reported(job.execute(keeping(outlet, options)), options, stats),
    get stats() {
      return stats();
    },
  };
}

/** For a query that names its own input. Whatever is written to it is dropped. */
function namedFilesInlet(statement: Statement, options: RunOptions, outlet: Outlet): Inlet {
  let job: Job | undefined;
  let isCancelled = false;
  const stats = (): Stats => countsOf(job?.run, job?.bytesRead ?? 0);
  const execute = async (): Promise<void> => {
    job = await jobOverNamedFiles(statement, options);
    if (!isCancelled) await job.execute(keeping(outlet, options));
  };
  return {
    write: (_, done) => done(),
    end() {},
    cancel() {
      isCancelled = true;
      job?.interrupt();
    },
    finished: reported(execute(), options, stats),
    get stats() {
      return stats();
    },
  };
}

/** The outlets here take chunks to keep, so bytes are copied. */
function keeping(outlet: Outlet, { output }: RunOptions): Outlet {
  if (output === 'objects') return outlet;
  return { push: (bytes) => outlet.push(Buffer.from(bytes as Uint8Array)), wanted: () => outlet.wanted() };
}

function reported(run: Promise<void>, { onStats }: RunOptions, stats: () => Stats): Promise<void> {
  return onStats ? reportingDuring(run, () => onStats(stats())) : run;
}

/** Hands over one chunk at a time. Its writer hears back when the next is asked for, so its bytes need no copy. */
class Inbox implements AsyncIterable<Uint8Array> {
  private waiting: { chunk: Uint8Array; done(): void } | undefined = undefined;
  private ended = false;
  private wake = (): void => undefined;

  put(chunk: Uint8Array, done: () => void): void {
    this.waiting = { chunk, done };
    this.wake();
  }

  destroy(): void {
    this.ended = true;
    this.wake();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    while (this.waiting || !this.ended) {
      const { waiting } = this;
      if (waiting) {
        this.waiting = undefined;
        yield waiting.chunk;
        waiting.done();
      } else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
  }
}

/** A source that never waits would starve timers and signals, so the run pauses when its turn is over. */
const RECORDS_PER_CLOCK_CHECK = 1024;
const CHUNK_BYTES = 64 * 1024;

/** Objects are handled as they are written, with no promise on the way unless the run must wait. */
export class ObjectInlet implements Inlet {
  readonly finished: Promise<void>;
  readonly run: Run;
  private readonly feed: RecordFeed;
  private readonly settle: (failure?: { error: unknown }) => void;
  /** From when a record is taken until all that it led to is settled, and for good once the run is over. */
  private isBusy = true;
  /** What waits for that, in order. */
  private readonly queue: (() => void)[] = [];
  /** Present where the output is bytes. Objects that come in one turn of the event loop leave in one chunk. */
  private readonly pending: OutputBuffer | undefined;
  private flushIsDue = false;
  private watchesCalls = false;

  constructor(
    statement: Statement,
    options: RunOptions,
    private readonly outlet: Outlet,
  ) {
    const format = options.output === 'same' ? 'objects' : options.output;
    const pending = format === 'objects' ? undefined : new OutputBuffer();
    const gather = (bytes: unknown): boolean => {
      pending?.append(bytes as Uint8Array);
      return (pending?.length ?? 0) < CHUNK_BYTES || this.sendPending();
    };
    this.pending = pending;
    this.run = new Run(
      statement.programFor(),
      options,
      format,
      pending ? { push: gather, wanted: () => outlet.wanted() } : outlet,
    );
    this.feed = new RecordFeed(this.run);

    const stopWatching = this.run.warnings.watch(
      () => this.run.stats.records > 0,
      () => this.feed.noteSightings(),
    );
    const stopPulse = this.startPulse();
    let settle!: ObjectInlet['settle'];
    const ended = new Promise<void>((resolve, reject) => {
      settle = (failure) => (failure ? reject(failure.error) : resolve());
    }).finally(() => {
      stopWatching();
      stopPulse();
      this.run.close();
    });
    this.settle = settle;
    this.finished = reported(ended, options, () => this.stats);
    // The caller may still be attaching its listeners.
    queueMicrotask(() => this.work(this.thenFlush(this.feed.begin())));
  }

  get stats(): Stats {
    return countsOf(this.run, 0);
  }

  /** Whether `take` may be called. */
  get isIdle(): boolean {
    return !this.isBusy && this.queue.length === 0;
  }

  write(record: unknown, done: () => void): void {
    this.whenIdle(() => {
      this.take(record);
      if (this.isBusy) this.queue.unshift(done);
      else done();
    });
  }

  take(record: unknown): void {
    const { run } = this;
    this.isBusy = true;
    if (this.pending && !this.flushIsDue) this.flushSoon();
    let task: Task | undefined;
    try {
      task = this.feed.push(record);
    } catch (error) {
      void this.fail(error);
      return;
    }
    const isTimeToShare = run.stats.records % RECORDS_PER_CLOCK_CHECK === 0;
    if (task || isTimeToShare || this.queue.length > 0)
      this.work(isTimeToShare ? this.thenShare(task) : task);
    else this.isBusy = false;
  }

  end(): void {
    this.whenIdle(() => this.finish());
  }

  cancel(): void {
    this.run.interrupted = true;
    this.isBusy = true;
    this.queue.length = 0;
    this.settle();
  }

  /** Gives the way to stop. A beat waits for its turn among the records. */
  private startPulse(): () => void {
    const pulse = Pulse.of(this.run);
    if (!pulse) return () => undefined;
    let isQueued = false;
    const timer = setInterval(() => {
      const wasQuiet = this.run.clock.takeRecent() === -Infinity;
      if (wasQuiet && this.isIdle) pulse.waited(pulse.beatMs);
      if (isQueued) return;
      isQueued = true;
      this.whenIdle(() => {
        isQueued = false;
        this.work(this.thenFlush(pulse.beat()));
      });
    }, pulse.beatMs);
    return () => clearInterval(timer);
  }

  private whenIdle(action: () => void): void {
    if (this.isBusy) this.queue.push(action);
    else action();
  }

  private work(task: Task | undefined, then = (): void => this.goOn()): void {
    this.isBusy = true;
    try {
      const waiting = task && this.run.perform(task);
      if (waiting) waiting.then(then).catch((error) => this.fail(error));
      else then();
    } catch (error) {
      void this.fail(error);
    }
  }

  private goOn(): void {
    if (this.run.interrupted) return;
    if (!this.feed.isWanted) {
      if (this.feed.isOver) this.finish();
      else this.work(this.thenFlush(this.feed.moveOn()));
      return;
    }
    this.isBusy = false;
    if (!this.watchesCalls) this.watchCalls();
    while (!this.isBusy && this.queue.length > 0) this.queue.shift()?.();
  }

  /** A row whose async function answers comes out then, though no further record has come. */
  private watchCalls(): void {
    const { awaited } = this.run.execution;
    if (!awaited) return;
    this.watchesCalls = true;
    void awaited.then(() =>
      this.whenIdle(() => {
        this.watchesCalls = false;
        this.work(this.thenFlush(this.feed.giveReady()));
      }),
    );
  }

  private finish(): void {
    this.work(this.thenFlush(this.feed.end()), () => this.settle());
  }

  /** Every row before an error is delivered first. */
  private async fail(error: unknown): Promise<void> {
    try {
      await this.run.perform(this.thenFlush(this.run.idle()));
    } catch {
      // The first failure is the one to report.
    }
    this.settle({ error });
  }

  private flushSoon(): void {
    this.flushIsDue = true;
    void this.run.options.host.nextTurn().then(() =>
      this.whenIdle(() => {
        this.flushIsDue = false;
        this.work(this.thenFlush(this.run.idle()));
      }),
    );
  }

  private *thenShare(task: Task | undefined): Task {
    yield* task ?? [];
    yield* this.run.shareTime();
  }

  private *thenFlush(task: Task): Task {
    yield* task;
    if (!this.sendPending()) yield this.outlet.wanted();
  }

  private sendPending(): boolean {
    return !this.pending?.length || this.outlet.push(this.pending.take());
  }
}
