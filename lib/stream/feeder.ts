import { setImmediate as nextTurn } from 'node:timers/promises';
import { ObjectCursor } from '../formats/objects/cursor.js';
import { fromHost } from '../formats/objects/from-host.js';
import { PipeSource } from '../hosts/node/source.js';
import { sizeOf } from '../operators/memory.js';
import type { ReadStep } from '../operators/pipeline.js';
import { ByteJob, sinkFor } from './byte-job.js';
import { objectRecords } from './lookup.js';
import { sightingsOf } from './observer.js';
import type { RunOptions } from './options.js';
import { located } from './records.js';
import { Run } from './run.js';
import type { Outlet } from './sink.js';
import type { Statement } from './statement.js';

/** A run whose input is pushed to it. */
export interface Feeder {
  /** Calls `done` when it is ready for more. Once the run is over it never does. */
  write(chunk: unknown, done: () => void): void;
  end(): void;
  cancel(): void;
  /** Settles once all output has gone to the outlet. With a LIMIT that can be before `end`. */
  readonly finished: Promise<void>;
}

export function byteFeeder(statement: Statement, options: RunOptions, outlet: Outlet): Feeder {
  const inbox = new Inbox();
  const job = new ByteJob(statement, [new PipeSource(undefined, inbox, options.encoding)], options);
  return {
    write: (chunk, done) =>
      inbox.put(typeof chunk === 'string' ? Buffer.from(chunk) : (chunk as Uint8Array), done),
    end: () => inbox.destroy(),
    cancel: () => job.interrupt(),
    finished: job.execute(outlet),
  };
}

/** Hands over one chunk at a time. Its writer hears back when the next is asked for, so its bytes need no copy. */
class Inbox implements AsyncIterable<Uint8Array> {
  private waiting: { chunk: Uint8Array; done(): void } | undefined;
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

/** The pass that objects are being written into. */
interface OpenPass {
  readonly step: ReadStep;
  readonly cursor: ObjectCursor;
  readonly handle: () => void;
  /** Whether a later pass needs these records too. */
  readonly keeps: boolean;
  close(): void;
  fail(error: unknown): void;
}

/** Objects are handled as they are written, with no promise on the way unless one is bad or the output is full. */
export class ObjectFeeder implements Feeder {
  readonly finished: Promise<void>;
  private readonly run: Run;
  private readonly kept: unknown[] = [];
  private readonly writesBytes: boolean;
  private pass: OpenPass | undefined;
  /** From when a record is taken until all that it led to is settled. */
  private busy = false;
  /** What waits for that, or for the pass to open. */
  private next: (() => void) | undefined;
  private ended = false;
  private flushIsDue = false;

  constructor(statement: Statement, options: RunOptions, outlet: Outlet) {
    const program = statement.programFor();
    const format = options.output === 'same' ? 'objects' : options.output;
    this.writesBytes = format !== 'objects';
    this.run = new Run(statement, program, options, sinkFor(program, format, options, outlet));
    this.finished = this.run.execute((step, last) => this.read(step, last), []);
  }

  /** Whether `take` may be called. */
  get isIdle(): boolean {
    return this.pass !== undefined && !this.busy;
  }

  write(record: unknown, done: () => void): void {
    this.whenIdle(() => {
      this.take(record);
      if (this.busy) this.next = done;
      else done();
    });
  }

  take(record: unknown): void {
    const { run } = this;
    const pass = this.pass as OpenPass;
    this.busy = true;
    run.tally.records++;
    if (this.writesBytes && !this.flushIsDue) this.flushWhenIdle().catch(pass.fail);
    try {
      if (pass.keeps) this.keep(record);
      pass.cursor.moveTo(record);
      pass.handle();
    } catch (error) {
      void this.settle(pass, error);
      return;
    }
    const hasHadItsTurn = run.tally.records % RECORDS_PER_CLOCK_CHECK === 0 && run.turnIsOver;
    if (run.sink.full || run.hasStrays || pass.step.demand.met || hasHadItsTurn || this.next)
      void this.settle(pass);
    else this.busy = false;
  }

  end(): void {
    this.ended = true;
    if (this.busy) this.next = () => this.end();
    else this.pass?.close();
  }

  cancel(): void {
    this.run.interrupted = true;
    this.ended = true;
    this.pass?.close();
  }

  private whenIdle(action: () => void): void {
    if (this.isIdle) action();
    else this.next = () => this.whenIdle(action);
  }

  private goOn(): void {
    const { next } = this;
    this.busy = false;
    this.next = undefined;
    next?.();
  }

  private keep(record: unknown): void {
    this.run.memory.hold(sizeOf(fromHost(record)), 'The input, which this query reads twice,');
    this.kept.push(record);
  }

  /** Objects that come in one turn of the event loop leave in one chunk of bytes. */
  private async flushWhenIdle(): Promise<void> {
    this.flushIsDue = true;
    await nextTurn();
    const flush = (): Promise<void> | undefined => this.pass && this.run.sink.flush(true);
    for (let stalled = flush(); stalled; stalled = flush()) await stalled;
    this.flushIsDue = false;
  }

  private async settle(pass: OpenPass, ...thrown: unknown[]): Promise<void> {
    try {
      await this.run.settle(
        ...thrown.map((error) => located(error, { source: undefined, cursor: pass.cursor })),
      );
    } catch (error) {
      return pass.fail(error);
    }
    if (pass.step.demand.met) pass.close();
    this.goOn();
  }

  private async read(step: ReadStep, last: boolean): Promise<void> {
    const { run } = this;
    const fields = run.observer.fieldsFor(step.scan);
    const cursor = new ObjectCursor(fields, run.program.settings, run.options.engine.backend);
    const handle = run.attach(step, cursor, 'objects');
    if (this.kept.length > 0) await run.consume(objectRecords(this.kept, cursor, undefined), handle, step);
    const written = (): Promise<void> =>
      new Promise((resolve, reject) => {
        const leaving = (leave: (error?: unknown) => void) => (error?: unknown) => {
          this.pass = undefined;
          leave(error);
        };
        this.pass = {
          step,
          cursor,
          handle,
          keeps: !last,
          close: leaving(() => resolve()),
          fail: leaving(reject),
        };
        this.goOn();
      });
    if (!this.ended && !step.demand.met) await run.watching(() => sightingsOf(cursor, fields), written);
    if (cursor.line > 0) run.observer.note(undefined, sightingsOf(cursor, fields));
  }
}
