// `maxTime`. JavaScript cannot be interrupted, so whatever may run long calls `checkTime` as it goes.
import { type ErrorKind, queryError, rowError, runError, type SqlxError } from './error.js';
import { option } from './option-names.js';

/** For work that cannot stop part way: how many simple steps a millisecond surely holds. */
const STEPS_PER_MS = 50_000;

const FAILURES = {
  query: [queryError, 'Compiling the query takes'],
  row: [rowError, 'The record takes'],
  run: [runError, 'What the query computes beyond its records takes'],
} as const;

let running: Stopwatch | undefined;

/** The time that one piece of work has left. It runs only during `spend`, so waiting costs nothing. */
export class Stopwatch {
  left: number;
  private deadline = 0;

  constructor(
    readonly maxTime: number,
    private readonly kind: ErrorKind,
  ) {
    this.left = maxTime;
  }

  spend<Result>(work: () => Result): Result {
    const outer = running;
    running = this;
    this.deadline = performance.now() + this.left;
    try {
      return work();
    } finally {
      this.left = this.deadline - performance.now();
      running = outer;
    }
  }

  /** During `spend`: the next piece of work begins. */
  restart(): void {
    this.deadline = performance.now() + this.maxTime;
  }

  check(milliseconds = 0): void {
    if (performance.now() + milliseconds > this.deadline) throw this.exceeded();
  }

  exceeded(): SqlxError {
    const [make, what] = FAILURES[this.kind];
    return make(
      'TIME_LIMIT_EXCEEDED',
      `${what} more than the ${this.maxTime} ms that ${option('maxTime')} allows.`,
    );
  }

  refusal(what: string): SqlxError {
    const [make] = FAILURES[this.kind];
    return make(
      'UNSUPPORTED_FEATURE',
      `${what} has no bound on its time, so ${option('maxTime')} forbids it.`,
    );
  }
}

export function withinTime<Result>(maxTime: number | undefined, kind: ErrorKind, work: () => Result): Result {
  return maxTime === undefined ? work() : new Stopwatch(maxTime, kind).spend(work);
}

/** Throws if the time is up, or would be after so many `steps` that no check can come between. */
export function checkTime(steps = 0): void {
  running?.check(steps / STEPS_PER_MS);
}

/** For work that can neither be stopped nor estimated. */
export function refuseUnderTimeLimit(what: () => string): void {
  if (running) throw running.refusal(what());
}
