import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SqlxError } from '../errors/error.js';
import { ObjectCursor } from '../formats/objects/cursor.js';
import { fromHost } from '../formats/objects/from-host.js';
import { sizeOf } from '../operators/memory.js';
import type { ReadStep } from '../operators/pipeline.js';
import { ByteJob, sinkFor } from './byte-job.js';
import { objectRecords } from './lookup.js';
import { sightingsOf } from './observer.js';
import type { RunOptions } from './options.js';
import { located } from './records.js';
import { Run } from './run.js';
import type { Outlet } from './sink.js';
import { PipeSource } from './source.js';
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

/** A source that never waits would starve timers and signals, so the run pauses after this many objects. */
const RECORDS_PER_PAUSE = 1024;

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
  private early: (() => void) | undefined;
  private ended = false;
  private flushIsDue = false;

  constructor(statement: Statement, options: RunOptions, outlet: Outlet) {
    const program = statement.programFor();
    const format = options.output === 'same' ? 'objects' : options.output;
    this.writesBytes = format !== 'objects';
    this.run = new Run(statement, program, options, sinkFor(program, format, options, outlet));
    this.finished = this.run.execute((step, last) => this.read(step, last), []);
  }

  write(record: unknown, done: () => void): void {
    const { pass, run } = this;
    if (!pass) {
      this.early = () => this.write(record, done);
      return;
    }
    run.tally.records++;
    if (this.writesBytes && !this.flushIsDue) this.flushWhenIdle().catch(pass.fail);
    try {
      if (pass.keeps) this.keep(record);
      pass.cursor.moveTo(record);
      pass.handle();
    } catch (error) {
      void this.settle(pass, done, () => located(error, { source: undefined, cursor: pass.cursor }));
      return;
    }
    if (run.sink.full || run.hasStrays || pass.step.demand.met || run.tally.records % RECORDS_PER_PAUSE === 0)
      void this.settle(pass, done, () => undefined);
    else done();
  }

  end(): void {
    this.ended = true;
    this.pass?.close();
  }

  cancel(): void {
    this.run.interrupted = true;
    this.end();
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

  private async settle(pass: OpenPass, done: () => void, fault: () => SqlxError | undefined): Promise<void> {
    try {
      await this.run.settle(fault());
    } catch (error) {
      return pass.fail(error);
    }
    if (pass.step.demand.met) pass.close();
    done();
  }

  private async read(step: ReadStep, last: boolean): Promise<void> {
    const { run } = this;
    const fields = run.observer.fieldsFor(step.scan);
    const cursor = new ObjectCursor(fields, run.program.settings);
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
        const { early } = this;
        this.early = undefined;
        early?.();
      });
    if (!this.ended && !step.demand.met) await run.watching(() => sightingsOf(cursor, fields), written);
    if (cursor.line > 0) run.observer.note(undefined, sightingsOf(cursor, fields));
  }
}
