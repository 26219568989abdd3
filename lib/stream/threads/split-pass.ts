import { closeSync, openSync } from 'node:fs';
import { rowError } from '../../errors/error.js';
import type { ReadStep } from '../../operators/pipeline.js';
import { type Dialect, startOf } from '../dialect.js';
import type { Run } from '../run.js';
import type { ByteSink } from '../sink.js';
import type { Pool } from './pool.js';
import { type FileTask, type SplitResult, SplitRunner } from './split-runner.js';

/**
 * One step's pass over one file, on several threads. Each split is run on the guess that its first
 * line starts a record. Results are taken in order, and one that does not start where the last
 * ended, as after a quoted line break, is run again from the right place.
 */
export class SplitPass {
  /** Where the next result must start. */
  position: number;
  private line: number;
  private resumable = false;
  /** The first split that no thread has been given. */
  private unclaimed = 0;
  private readonly splitSize: number;
  private readonly lastSplit: number;

  constructor(
    private readonly run: Run,
    private readonly step: ReadStep,
    private readonly sink: ByteSink,
    private readonly pool: Pool,
    private readonly file: { readonly path: string; readonly size: number },
    private readonly dialect: Dialect,
  ) {
    ({ offset: this.position, line: this.line } = startOf(dialect));
    this.splitSize = run.options.engine.splitSize;
    this.lastSplit = Math.floor(file.size / this.splitSize);
  }

  async read(): Promise<void> {
    const { run, pool } = this;
    const { input, csv, maxRecordSize, maxMemory, engine, onError } = run.options;
    const task: FileTask = {
      descriptor: openSync(this.file.path, 'r'),
      name: this.file.path,
      dialect: this.dialect,
      fields: run.observer.fieldsFor(this.step.scan),
      format: this.sink.format,
      options: { input, csv, maxRecordSize, engine },
      maxMemory,
      failFast: onError === 'fail',
    };
    try {
      pool.begin(task);
      // Groups may stop being split, and this thread's records must then reach the run's own total.
      const local = new SplitRunner(run.program, task, this.step.groups && this.step);
      if (engine.awaitThreads) await pool.started();
      await this.sink.flush(false);
      while (this.position !== Infinity && !run.interrupted) await this.accept(await this.nextResult(local));
    } finally {
      await pool.settle();
      closeSync(task.descriptor);
    }
  }

  private async nextResult(local: SplitRunner): Promise<SplitResult> {
    const { pool } = this;
    const split = Math.min(Math.floor(this.position / this.splitSize), this.lastSplit);
    const claimed = split < this.unclaimed;
    this.unclaimed = Math.max(this.unclaimed, split + 1);
    await pool.poll();
    // Inside a JSON array only this thread's reader knows where it is, and it must not be moved.
    const shares = this.resumable && (this.step.groups?.splitting ?? true);
    if (shares) this.share(split);
    while (shares && claimed && !pool.results.has(split)) {
      if (!this.hasMore(split)) await pool.reply();
      else pool.results.set(this.unclaimed, local.guess(...this.boundsOf(this.unclaimed++)));
      await pool.poll();
      this.share(split);
    }
    const guessed = shares ? pool.results.get(split) : undefined;
    for (const done of pool.results.keys()) if (done <= split) pool.results.delete(done);
    return guessed?.start === this.position && guessed.resumable
      ? guessed
      : local.run(this.position, this.boundsOf(split)[1]);
  }

  private share(current: number): void {
    while (this.hasMore(current) && this.pool.offer(this.unclaimed, ...this.boundsOf(this.unclaimed)))
      this.unclaimed++;
  }

  /** Threads work only so far ahead of the output, so that memory stays flat behind a slow reader. */
  private hasMore(current: number): boolean {
    return this.unclaimed <= Math.min(this.lastSplit, current + this.pool.capacity);
  }

  private boundsOf(split: number): [from: number, stop: number] {
    return [split * this.splitSize, split === this.lastSplit ? Infinity : (split + 1) * this.splitSize];
  }

  private async accept(result: SplitResult): Promise<void> {
    const { run, sink } = this;
    let sent = 0;
    for (const { outputLength, code, reason, details } of result.faults) {
      await sink.send(result.output.subarray(sent, outputLength));
      sent = outputLength;
      await run.faults.settle(
        rowError(code, reason, { ...details, line: this.line + (details.line as number) }),
      );
    }
    await sink.send(result.output.subarray(sent));
    if (result.groups) this.step.groups?.merge(result.groups);
    if (result.records > 0) run.observer.note(undefined, result.sightings);
    run.tally.records += result.records;
    sink.rows += result.rows;
    this.line += result.lines;
    this.position = result.end;
    this.resumable = result.resumable;
  }
}
