import type { Run } from '../run.js';
import type { Task } from '../task.js';
import type { TableReader } from './editions.js';

/** Work that is done now and then, between batches, if the run has moved on since the last time. */
export interface Chore {
  /** How long to pause after a turn that took `tookMs`. */
  pauseMs(tookMs: number): number;
  do(): Task;
}

interface Scheduled {
  readonly chore: Chore;
  dueAt: number;
  /** How far the run had come at its last turn. */
  progress?: string;
}

const LONGEST_BEAT_MS = 100;

/** Does what goes by the wall clock, whether rows pour in or none come: idleness, results so far and checkpoints. */
export class Pulse {
  readonly beatMs: number;
  private readonly schedule: Scheduled[];
  private nextBeat = 0;

  private constructor(
    private readonly run: Run,
    chores: readonly Chore[],
  ) {
    const pauses = chores.map((chore) => chore.pauseMs(0));
    this.schedule = chores.map((chore, index) => ({ chore, dueAt: performance.now() + pauses[index] }));
    this.beatMs = Math.min(LONGEST_BEAT_MS, ...pauses);
  }

  /** Undefined where there is nothing to do. */
  static of(run: Run, others: readonly Chore[] = [], readTable?: TableReader): Pulse | undefined {
    const { editions, options } = run;
    const chores = [...others];
    // A result that takes long to make must leave time to read the input.
    const pauseMs = (tookMs: number): number => Math.max(options.every as number, tookMs);
    if (editions) chores.push({ pauseMs, do: () => editions.giveSoFar(readTable) });
    return chores.length > 0 || options.idle !== undefined ? new Pulse(run, chores) : undefined;
  }

  get isDue(): boolean {
    return performance.now() >= this.nextBeat;
  }

  /** Only time in which input could have come counts as idle, so a slow reader of the output closes no window. */
  waited(ms: number): void {
    const { clock, options } = this.run;
    if (options.idle !== undefined) clock.waited(ms, options.idle);
  }

  *beat(): Task {
    const { run } = this;
    if (run.options.idle !== undefined) yield* this.tick();
    for (const scheduled of this.schedule) {
      const [started, progress] = [performance.now(), `${run.stats.records} ${run.clock.floor}`];
      if (started < scheduled.dueAt || progress === scheduled.progress) continue;
      yield* scheduled.chore.do();
      scheduled.progress = progress;
      scheduled.dueAt = performance.now() + scheduled.chore.pauseMs(performance.now() - started);
    }
    yield* run.editions?.refresh() ?? [];
    this.nextBeat = performance.now() + this.beatMs;
  }

  /** Keeps beating until the input has come. `Promise.race` would leave a listener on it for each beat. */
  async during<Value>(input: Promise<Value>): Promise<Value> {
    let hasCome = false;
    let wake = (): void => undefined;
    const arrive = (): void => {
      hasCome = true;
      wake();
    };
    input.then(arrive, arrive);
    while (!hasCome) {
      const started = performance.now();
      const timer = setTimeout(() => wake(), Math.max(0, this.nextBeat - started));
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      clearTimeout(timer);
      this.waited(performance.now() - started);
      if (!hasCome) await this.run.perform(this.beat());
    }
    return input;
  }

  /** The same items, with beats while each is waited for. */
  through<Item>(items: AsyncGenerator<Item, void>): AsyncIterable<Item> {
    const iterator = { next: () => this.during(items.next()), return: () => items.return() };
    return { [Symbol.asyncIterator]: () => iterator };
  }

  private *tick(): Task {
    const { run } = this;
    const { rows } = run.stats;
    yield* run.tick();
    if (run.stats.rows > rows) yield* run.idle();
  }
}
