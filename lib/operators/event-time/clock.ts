import { exactSum } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';

/**
 * A run's event time, in microseconds, where its driver can reach it. Left alone it is the newest time of
 * any row. A change takes effect with the next row, or with `Run.tick`.
 */
export class EventClock {
  /** The newest time that has been accepted. */
  newest: Int64 = -Infinity;
  /** Event time goes no further than this on the strength of rows. */
  ceiling: Int64 = Infinity;
  /** Event time is at least this, whatever the rows say. */
  floor: Int64 = -Infinity;
  private recent: Int64 = -Infinity;
  private quietMs = 0;

  /** A row more than `maxFuture` ahead of event time is refused. */
  constructor(readonly maxFuture: Int64 = Infinity) {}

  note(time: Int64): void {
    this.quietMs = 0;
    if (time > this.recent) this.recent = time;
    if (time > this.newest) this.newest = time;
  }

  /** The newest time accepted since the last call, or -Infinity. */
  takeRecent(): Int64 {
    const { recent } = this;
    this.recent = -Infinity;
    return recent;
  }

  holdAt(time: Int64): void {
    this.ceiling = time;
  }

  advanceTo(time: Int64): void {
    if (time > this.floor) this.floor = time;
  }

  /** Counts time spent waiting for input. Once that is `idleMs` since the last row, event time keeps pace with it. */
  waited(ms: number, idleMs: number): void {
    this.quietMs += ms;
    if (this.quietMs >= idleMs && this.newest > -Infinity)
      this.advanceTo(exactSum(this.newest, Math.round(1000 * this.quietMs)));
  }
}
