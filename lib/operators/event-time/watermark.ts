import { keySizeOf } from '../../batch/entry.js';
import { savedValues, saveValues } from '../../batch/held-row.js';
import type { EntrySink, Page } from '../../batch/page.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { TIMESTAMP } from '../../types/types.js';
import { exactDifference } from '../../values/int64.js';
import { isoTextFor } from '../../values/time/iso.js';
import type { Int64, Settings } from '../../values/value.js';
import type { EventClock } from './clock.js';

/**
 * One operator's event time less the delay. It never goes back. Each operator has its own, since one
 * that is earlier in the plan is up to a batch ahead.
 */
export class Watermark {
  value: Int64 = -Infinity;
  /** The event time that `value` was worked out from. */
  private reached: Int64 = -Infinity;
  private newest: Int64 = -Infinity;

  constructor(
    private readonly delay: Int64,
    private readonly clock: EventClock,
    private readonly settings: Settings,
  ) {}

  accept(time: Int64): void {
    this.clock.note(time);
    if (time <= this.newest) return;
    this.newest = time;
    this.update();
  }

  /** Takes in what the driver has done to the clock. */
  update(): void {
    const { newest, clock } = this;
    if (newest < clock.ceiling) this.reach(newest);
    else this.reach(clock.ceiling);
    this.reach(clock.floor);
  }

  reach(time: Int64): void {
    if (time <= this.reached) return;
    this.reached = time;
    this.value = time === Infinity ? time : exactDifference(time, this.delay);
  }

  isFuture(time: Int64): boolean {
    const { maxFuture } = this.clock;
    if (maxFuture === Infinity || this.newest === -Infinity) return false;
    return exactDifference(time, this.present) > maxFuture;
  }

  futureRow(time: Int64): SqlxError {
    return rowError(
      'FUTURE_ROW',
      `The row's time is ${this.text(time)}, too far ahead of the newest so far, ${this.text(this.present)}.`,
      {
        hint: `If the input can pause for that long, raise ${option('maxFuture')} or set ${option('idle')}.`,
      },
    );
  }

  /** `loss` says what the row has missed, as in `its window closed`. */
  lateRow(time: Int64, loss: string): SqlxError {
    return rowError(
      'LATE_ROW',
      `The row's time is ${this.text(time)}, and ${loss} when the watermark reached ${this.text(this.value)}.`,
      { hint: 'A longer delay in the watermark waits for such rows.' },
    );
  }

  /** It comes before the operator's other entries. */
  save(sink: EntrySink): void {
    saveValues(sink, [this.newest, this.reached]);
  }

  restore(page: Page, at: number): void {
    const [newest, reached] = savedValues(page, at);
    this.newest = newest as Int64;
    this.clock.note(this.newest);
    this.clock.takeRecent();
    this.reach(reached as Int64);
  }

  clear(): void {
    this.value = this.reached = this.newest = -Infinity;
  }

  private get present(): Int64 {
    if (this.newest > this.reached) return this.newest;
    return this.reached;
  }

  private text(time: Int64): string {
    return isoTextFor(TIMESTAMP, this.settings)(time);
  }
}

/** Of an operator's saved entries, only its watermark has no key and two values. */
export function isSavedWatermark(page: Page, at: number): boolean {
  return keySizeOf(page.words, at) === 0 && savedValues(page, at).length === 2;
}
