import { Stopwatch } from '../../errors/time-limit.js';

/**
 * `maxTime` in one run. Each row has that long. A stage's rows may be any number, as a recursion's are, so
 * together they also have only that long for each record that has been read.
 */
export class TimeBudget {
  private credit: number;

  constructor(private readonly maxTime: number) {
    this.credit = maxTime;
  }

  timerFor(source: 'records' | 'rows'): RowTimer {
    const { maxTime } = this;
    const watch = new Stopwatch(maxTime, 'row');
    let lastRow = 0;
    const charge = (): void => {
      const now = performance.now();
      if (source === 'rows') this.credit -= Math.min(now - lastRow, maxTime);
      lastRow = now;
    };
    return {
      during(work) {
        lastRow = performance.now();
        try {
          return watch.spend(work);
        } finally {
          charge();
        }
      },
      nextRow: () => {
        charge();
        if (this.credit < 0) throw new Stopwatch(maxTime, 'run').exceeded();
        if (source === 'records') this.credit += maxTime;
        watch.restart();
      },
    };
  }
}

export interface RowTimer {
  during<Result>(work: () => Result): Result;
  nextRow(): void;
}
