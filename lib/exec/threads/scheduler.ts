import type { StreamLayout } from '../../formats/format.js';
import { LineCutter } from '../reading/cut.js';
import type { Pass } from '../reading/pass.js';
import type { Split } from '../reading/split.js';
import type { SplitAttempt } from '../reading/split-reader.js';
import { assignmentOf } from './messages.js';
import { type Pool, QUEUE_DEPTH, type Ticket } from './pool.js';

interface SplitTicket extends Ticket<SplitAttempt> {
  readonly split: Split;
}

/** Row groups are few and large, and a long queue of them would leave the other threads idle at the end. */
const PARTS_DEPTH = 2;
/** An input buffer has this much to spare, so that it can serve again. */
const SLACK = 128 * 1024;
/** Where splits make too much output to be attempted, they shrink to this part of their usual size. */
const SMALLEST_PART = 1 / 64;

/**
 * Runs a pass on several threads. Later splits are attempted ahead of their turn, on the guess that they
 * start a record. All are then taken in order, so the output is that of one thread. One whose guess
 * was wrong, as after a quoted line break, is read again in its turn.
 */
export class Scheduler {
  private readonly queue: SplitTicket[] = [];
  private readonly spareInputs: ArrayBufferLike[] = [];
  private readonly cutter = new LineCutter((size) => this.inputBuffer(size));
  private splitSize: number;
  /** The bytes that are known to be there: those of files, and what pipes have given. */
  private bytes: number;
  private workers = 0;
  private ending: { error?: unknown } | undefined = undefined;
  private isOver = false;
  private makeRoom = (): void => undefined;

  constructor(
    private readonly pass: Pass,
    private readonly pool: Pool,
  ) {
    this.splitSize = pass.run.options.tuning.splitSize;
    this.bytes = pass.sources.reduce((sum, { source }) => sum + (source.size ?? 0), 0);
    this.workers = pool.size;
  }

  async run(): Promise<void> {
    const { pass, pool } = this;
    pool.assign(assignmentOf(pass.run, pass.planned, pass.pipeline, { kind: 'scan', fields: pass.fields }));
    void this.produce();
    try {
      while (pass.isWanted && (await this.step()));
    } finally {
      this.isOver = true;
      this.makeRoom();
      await pool.release();
    }
  }

  private async produce(): Promise<void> {
    try {
      for await (const split of this.pass.splits(() => this.splitSize)) {
        if (this.isOver) return;
        if (split.kind === 'bytes') this.bytes += split.bytes.length;
        this.queue.push({ split: split.kind === 'bytes' ? this.cutter.cut(split) : split, state: 'new' });
        this.pool.wake();
        // Threads work only so far ahead of the output, so that memory stays flat behind a slow reader.
        while (!this.isOver && this.queue.length > (this.pool.size + 1) * QUEUE_DEPTH)
          await new Promise<void>((resolve) => {
            this.makeRoom = resolve;
          });
        if (this.isOver) return;
      }
      this.ending = {};
    } catch (error) {
      this.ending = { error };
    }
    this.pool.wake();
  }

  /** Does the most useful thing that it can, and says whether there is more to do. */
  private async step(): Promise<boolean> {
    const { pass, queue } = this;
    await this.addWorkers();
    this.share();
    const [next] = queue;
    if (!next) return this.waitForInput();
    if (next.state === 'out') {
      const later = pass.isClean ? queue.find((ticket) => this.canAttempt(ticket)) : undefined;
      if (!later) await this.pool.change();
      else await this.attemptHere(later);
      return true;
    }
    const { split, attempt } = next;
    if (attempt && (pass.isClean || split.isFirst)) await pass.accept(split, attempt);
    else await pass.read(split);
    if (next.state === 'back' && !attempt && pass.isClean)
      this.splitSize = Math.ceil(
        Math.max(this.splitSize / 2, SMALLEST_PART * pass.run.options.tuning.splitSize),
      );
    if (attempt) this.pool.giveBack(attempt.buffer);
    if (split.kind === 'bytes' && split.bytes.buffer instanceof SharedArrayBuffer)
      this.spareInputs.push(split.bytes.buffer);
    queue.shift();
    this.makeRoom();
    if (this.pool.size > 0 && next.state === 'new') await pass.run.options.host.nextTurn();
    return true;
  }

  private async attemptHere(ticket: SplitTicket): Promise<void> {
    ticket.state = 'back';
    ticket.attempt = await this.pass.attempt(ticket.split, this.pool.takeBuffer());
    await this.pass.run.options.host.nextTurn();
  }

  private async waitForInput(): Promise<boolean> {
    const { pass, queue, cutter } = this;
    if (cutter.hasRest && !this.ending) await pass.run.options.host.nextTurn();
    if (queue.length > 0) return true;
    const rest = cutter.takeRest();
    if (rest) return queue.push({ split: rest, state: 'new' }) > 0;
    if (this.ending && 'error' in this.ending) throw this.ending.error;
    if (this.ending) return false;
    if (pass.sources.some(({ source }) => source.live)) await pass.run.perform(pass.run.idle());
    if (queue.length === 0 && !this.ending)
      await (pass.pulse?.during(this.pool.change()) ?? this.pool.change());
    return true;
  }

  /** A worker is started for each `bytesForThreads` of input. */
  private async addWorkers(): Promise<void> {
    const { threads, tuning } = this.pass.run.options;
    const wanted = Math.min(threads - 1, Math.floor(this.bytes / tuning.bytesForThreads));
    if (this.workers >= wanted) return;
    for (; this.workers < wanted; this.workers++) this.pool.addWorker();
    while (tuning.awaitThreads && this.pool.isStarting) await this.pool.change();
  }

  private share(): void {
    const { isClean, pipeline, run } = this.pass;
    if (!isClean) return;
    const cutoff =
      pipeline.sink.kind === 'stage' ? run.execution.operatorOf(pipeline.sink).cutoff : undefined;
    for (const ticket of this.queue) {
      if (!this.canAttempt(ticket)) continue;
      const { split } = ticket;
      const depth = split.kind === 'part' ? PARTS_DEPTH : QUEUE_DEPTH;
      if (!this.pool.offer(ticket, () => ({ kind: 'split', split, cutoff: cutoff?.key }), depth)) return;
    }
  }

  /** A few rows from a live pipe are quicker to read than to send. */
  private canAttempt({ split, state }: SplitTicket): boolean {
    if (state !== 'new' || split.kind === 'part') return state === 'new' && !split.source.copy;
    if (split.kind === 'bytes' && (split.isLast || split.bytes.length < SMALLEST_PART * this.splitSize))
      return false;
    return (split.source.layout as StreamLayout).splittable || (split.isFirst && split.isLast);
  }

  private inputBuffer(size: number): ArrayBufferLike {
    const spare = this.spareInputs.pop();
    return spare && spare.byteLength >= size ? spare : new SharedArrayBuffer(size + SLACK);
  }
}
