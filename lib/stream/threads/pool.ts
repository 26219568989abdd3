import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Schema } from '../../types/types.js';
import type { FileTask, SplitResult } from './split-runner.js';

/** How to start a worker: its script, and the plain data from which that compiles the same statement. */
export interface WorkerRecipe {
  readonly script: URL;
  readonly data: unknown;
}

export interface WorkerData {
  readonly recipe: unknown;
  readonly input: Schema;
}

export type Request =
  { readonly task: FileTask } | { readonly split: number; readonly from: number; readonly stop: number };
export type Reply = 'ready' | { readonly split: number; readonly result: SplitResult | undefined };

/** Enough that a worker never waits for the main thread to hand it more. */
const QUEUE_DEPTH = 3;
/** A worker's garbage is short-lived, and its young generation would otherwise grow to 48 MB. */
const YOUNG_GENERATION_MB = 4;

interface Member {
  readonly worker: Worker;
  ready: boolean;
  readonly queue: Set<number>;
}

/** Worker threads that run splits. If one dies its splits come back with no result, and the main thread runs them. */
export class Pool {
  /** By split. Undefined where the guess at its start found nothing. */
  readonly results = new Map<number, SplitResult | undefined>();
  private readonly members = new Set<Member>();
  private wake: () => void = () => undefined;

  constructor(size: number, { script, data }: WorkerRecipe, input: Schema) {
    const workerData: WorkerData = { recipe: data, input };
    for (let index = 0; index < size; index++) {
      const worker = new Worker(script, {
        workerData,
        // A worker runs only sqlx, and would start far later behind the process's own loaders.
        execArgv: [],
        env: {},
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
      });
      const member = { worker, ready: false, queue: new Set<number>() };
      worker
        .on('message', (reply: Reply) => this.receive(member, reply))
        .on('error', () => this.lose(member));
      this.members.add(member);
    }
  }

  get capacity(): number {
    return (this.members.size + 1) * QUEUE_DEPTH;
  }

  async started(): Promise<void> {
    while ([...this.members].some(({ ready }) => !ready)) await this.reply();
  }

  begin(task: FileTask): void {
    for (const { worker } of this.members) worker.postMessage({ task } satisfies Request);
  }

  /** Gives a split to the least busy worker, if one has room for it. */
  offer(split: number, from: number, stop: number): boolean {
    const free = [...this.members].filter(({ ready, queue }) => ready && queue.size < QUEUE_DEPTH);
    const [member] = free.sort((one, other) => one.queue.size - other.queue.size);
    member?.queue.add(split);
    member?.worker.postMessage({ split, from, stop } satisfies Request);
    return member !== undefined;
  }

  /** Takes in the replies that have come. */
  async poll(): Promise<void> {
    await nextTurn();
  }

  reply(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  /** Waits until no worker is using the file, and forgets its results. */
  async settle(): Promise<void> {
    while ([...this.members].some(({ queue }) => queue.size > 0)) await this.reply();
    this.results.clear();
  }

  close(): void {
    for (const { worker } of this.members) void worker.terminate();
  }

  private receive(member: Member, reply: Reply): void {
    member.ready = true;
    if (reply !== 'ready') {
      member.queue.delete(reply.split);
      this.results.set(reply.split, reply.result);
    }
    this.wake();
  }

  private lose(member: Member): void {
    for (const split of member.queue) this.results.set(split, undefined);
    this.members.delete(member);
    this.wake();
  }
}
