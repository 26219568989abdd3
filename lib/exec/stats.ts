import type { Run } from './run.js';

/** What a run has done so far. */
export interface Stats {
  /** The records of the input that it has read. */
  readonly records: number;
  /** The rows that it has given. */
  readonly rows: number;
  /** The bad records that it has gone on past. */
  readonly skipped: number;
  /** The rows that came after their window had closed, or were further ahead than `maxFuture` allows. */
  readonly late: number;
  /** The bytes of input that it has read, which is 0 for objects. */
  readonly bytes: number;
  /** The bytes of state that it has written to the temporary folder. */
  readonly spilled: number;
}

const REPORT_MS = 1000;

/** @internal */
export function countsOf(run: Run | undefined, bytes: number): Stats {
  return {
    records: run?.stats.records ?? 0,
    rows: run?.stats.rows ?? 0,
    skipped: run?.faults.rejected.count ?? 0,
    late: run ? run.faults.late.count + run.faults.future.count : 0,
    bytes,
    spilled: run?.memory.spillSpace?.written ?? 0,
  };
}

/**
 * Calls `report` each second while `work` lasts, and once more at its end. What that throws is the outcome.
 * @internal
 */
export function reportingDuring(work: Promise<void>, report: () => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      try {
        report();
      } catch (error) {
        clearInterval(timer);
        reject(error);
      }
    }, REPORT_MS);
    // Only Node's timers keep a process alive.
    timer.unref?.();
    work
      .finally(() => {
        clearInterval(timer);
        report();
      })
      .then(resolve, reject);
  });
}
