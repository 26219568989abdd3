import { hasFlag, STATE } from '../../batch/entry.js';
import { HeldRow, savedValues } from '../../batch/held-row.js';
import { Entries, type EntrySink, type Page } from '../../batch/page.js';
import type { Share } from '../../state/memory.js';
import type { Int64, List, Value } from '../../values/value.js';
import { type Grouping, Groups } from '../aggregate/groups.js';
import type { Operator } from '../operator.js';
import type { WatermarkSpec } from '../specs.js';
import type { Watermark } from './watermark.js';
import { isSavedWatermark } from './watermark.js';

/** Groups by event time, and gives a window's groups when the newest time less the delay reaches its end. */
export class WatermarkedGroups implements Operator {
  readonly row: HeldRow;
  private readonly input: HeldRow;
  private readonly windows = new Map<Int64, Groups>();
  /** The ends of the open windows in order, so that only the first need be looked at. */
  private readonly ends: Int64[] = [];
  private closing: Groups | undefined = undefined;
  private entries = new Entries();

  constructor(
    private readonly grouping: Grouping,
    private readonly spec: WatermarkSpec,
    private readonly share: Share,
    readonly watermark: Watermark,
  ) {
    this.row = grouping.row;
    this.input = new HeldRow(grouping.spec.width);
  }

  take(entries: Entries): void {
    this.entries = entries;
    this.watermark.update();
  }

  end(): void {
    this.watermark.reach(Infinity);
  }

  next(): boolean {
    const { entries, ends } = this;
    while (!this.closing?.next()) {
      this.closing?.clear();
      this.closing =
        ends.length > 0 && ends[0] <= this.watermark.value ? this.close(ends.shift() as Int64) : undefined;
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
    this.watermark.save(sink);
    for (const end of this.ends) this.windows.get(end)?.save(sink);
  }

  clear(): void {
    for (const groups of this.windows.values()) groups.clear();
    this.closing?.clear();
    this.windows.clear();
    this.ends.length = 0;
    this.closing = undefined;
    this.entries = new Entries();
    this.watermark.clear();
  }

  private add(page: Page, at: number): void {
    const { spec, watermark, input } = this;
    input.moveTo(page, at);
    const end = endOf(input.value(spec.window));
    const time = input.value(spec.time) as Int64;
    if (end <= watermark.value || watermark.isFuture(time)) {
      // The last of a row's sliding windows speaks for them all.
      if (input.value(spec.isLast) !== true) return;
      this.row.moveTo(page, at);
      throw end <= watermark.value ? watermark.lateRow(time, 'its window closed') : watermark.futureRow(time);
    }
    this.groupsOf(end).add(page, at);
    watermark.accept(time);
  }

  private restore(page: Page, at: number): void {
    if (isSavedWatermark(page, at)) this.watermark.restore(page, at);
    else this.groupsOf(endOf(savedValues(page, at)[this.spec.window] as Value)).add(page, at);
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

function endOf(window: Value): Int64 {
  return (window as List)[1] as Int64;
}
