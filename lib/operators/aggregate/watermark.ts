import { hasFlag, keySizeOf, STATE } from '../../batch/entry.js';
import { type HeldRow, savedValues, saveValues } from '../../batch/held-row.js';
import { Entries, type EntrySink, type Page } from '../../batch/page.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import type { Share } from '../../state/memory.js';
import { TIMESTAMP } from '../../types/types.js';
import { exactDifference } from '../../values/int64.js';
import { isoTextFor } from '../../values/time/iso.js';
import type { Int64, List, Settings, Value } from '../../values/value.js';
import type { Operator } from '../operator.js';
import type { WatermarkSpec } from '../specs.js';
import { type Grouping, Groups } from './groups.js';

/** Groups by event time, and gives a window's groups when the newest time less the delay reaches its end. */
export class WatermarkedGroups implements Operator {
  readonly row: HeldRow;
  private watermark: Int64 = -Infinity;
  private readonly windows = new Map<Int64, Groups>();
  /** The ends of the open windows in order, so that only the first need be looked at. */
  private readonly ends: Int64[] = [];
  private closing: Groups | undefined;
  private entries = new Entries();

  constructor(
    private readonly grouping: Grouping,
    private readonly spec: WatermarkSpec,
    private readonly share: Share,
    private readonly settings: Settings,
  ) {
    this.row = grouping.row;
  }

  take(entries: Entries): void {
    this.entries = entries;
  }

  end(): void {
    this.watermark = Infinity;
  }

  next(): boolean {
    const { entries, ends } = this;
    while (!this.closing?.next()) {
      this.closing?.clear();
      this.closing =
        ends.length > 0 && ends[0] <= this.watermark ? this.close(ends.shift() as Int64) : undefined;
      if (this.closing) continue;
      if (!entries.next()) return false;
      if (hasFlag(entries.page.words, entries.at, STATE)) this.restore(entries.page, entries.at);
      else this.add(entries.page, entries.at);
    }
    return true;
  }

  settle(): void {
    this.share.check();
  }

  save(sink: EntrySink): void {
    saveValues(sink, [this.watermark]);
    for (const end of this.ends) this.windows.get(end)?.save(sink);
  }

  clear(): void {
    for (const groups of this.windows.values()) groups.clear();
    this.closing?.clear();
    this.windows.clear();
    this.ends.length = 0;
    this.closing = undefined;
    this.entries = new Entries();
    this.watermark = -Infinity;
  }

  private add(page: Page, at: number): void {
    const { spec, watermark } = this;
    const { input } = this.grouping;
    input.moveTo(page, at);
    const end = endOf(input.value(spec.window));
    const time = input.value(spec.time) as Int64 | null;
    if (time !== null && end <= watermark) {
      // The row may yet count in a later one of its sliding windows.
      if (input.value(spec.isLast) !== true) return;
      this.row.moveTo(page, at);
      throw lateRow(time, watermark, this.settings);
    }
    this.groupsOf(end).add(page, at);
    const reached = time === null ? watermark : exactDifference(time, spec.delay);
    if (reached > watermark) this.watermark = reached;
  }

  private restore(page: Page, at: number): void {
    const values = savedValues(page, at);
    if (keySizeOf(page.words, at) === 0) this.watermark = values[0] as Int64;
    else this.groupsOf(endOf(values[this.spec.window] as Value)).add(page, at);
  }

  private groupsOf(end: Int64): Groups {
    const { windows, ends } = this;
    let groups = windows.get(end);
    if (!groups) {
      groups = new Groups(this.grouping, this.share);
      windows.set(end, groups);
      ends.splice(ends.findLastIndex((other) => other < end) + 1, 0, end);
    }
    return groups;
  }

  private close(end: Int64): Groups {
    const groups = this.windows.get(end) as Groups;
    this.windows.delete(end);
    groups.end();
    return groups;
  }
}

/** A row with no time has no window, and its group waits for the end of the input. */
function endOf(window: Value): Int64 {
  return window === null ? Infinity : ((window as List)[1] as Int64);
}

function lateRow(time: Int64, watermark: Int64, settings: Settings): SqlxError {
  const text = isoTextFor(TIMESTAMP, settings);
  return rowError(
    'LATE_ROW',
    `The row's time is ${text(time)}, and its window closed when the watermark reached ${text(watermark)}.`,
    { hint: `A longer delay in ${option('watermark')} waits for such rows.` },
  );
}
