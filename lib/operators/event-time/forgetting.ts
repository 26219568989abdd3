import { HASH, hasFlag, STATE } from '../../batch/entry.js';
import { HeldRow, valuesOf } from '../../batch/held-row.js';
import { Entries, type EntrySink, Page, PagedEntries } from '../../batch/page.js';
import { readValue, writeValue } from '../../batch/values.js';
import { pageOf, positionOf } from '../../state/arena.js';
import { KeyTable } from '../../state/key-table.js';
import type { Share } from '../../state/memory.js';
import type { Int64 } from '../../values/value.js';
import type { Operator } from '../operator.js';
import type { Watermark } from './watermark.js';
import { isSavedWatermark } from './watermark.js';

/** Forgotten keys are cleared away each time that the table has doubled, from this size on. */
const LEAST_SWEPT = 4096;

/** Passes each key's first row, and remembers the key until the watermark has passed that row's time. */
export class ForgettingDistinct implements Operator {
  readonly row: HeldRow;
  /** An entry is a key, and the time of its row. */
  private table: KeyTable;
  private added = 0;
  private sweepAt = LEAST_SWEPT;
  private readonly scratch = new Page();
  private entries = new Entries();

  /** `time` is the position of the event time among an entry's values. */
  constructor(
    width: number,
    private readonly time: number,
    private readonly share: Share,
    readonly watermark: Watermark,
  ) {
    this.row = new HeldRow(width);
    this.table = new KeyTable(share);
  }

  take(entries: Entries): void {
    this.entries = entries;
    this.watermark.update();
  }

  end(): void {}

  next(): boolean {
    const { entries, table, row, watermark } = this;
    while (entries.next()) {
      const { page, at } = entries;
      if (hasFlag(page.words, at, STATE)) {
        this.restore(page, at);
        continue;
      }
      row.moveTo(page, at);
      const time = row.value(this.time) as Int64 | null;
      if (time !== null && watermark.isFuture(time)) throw watermark.futureRow(time);
      const ref = table.find(page.words, at);
      const isRepeat = ref !== 0 && this.isRemembered(pageOf(table.pages, ref), positionOf(ref));
      if (!isRepeat && time !== null && time < watermark.value)
        throw watermark.lateRow(time, 'keys of that time were forgotten');
      if (!isRepeat) this.remember(page, at, time, ref !== 0);
      if (time !== null) watermark.accept(time);
      if (!isRepeat) return true;
    }
    return false;
  }

  settle(): void {
    if (this.added >= this.sweepAt || this.share.isOver) this.sweep();
    this.share.check();
  }

  save(sink: EntrySink): void {
    this.watermark.save(sink);
    for (const keys = new PagedEntries(this.table.pages); keys.next(); )
      if (this.isRemembered(keys.page, keys.at)) sink.add(keys.page, keys.at);
  }

  clear(): void {
    this.table.clear();
    this.watermark.clear();
    this.entries = new Entries();
    this.added = 0;
    this.sweepAt = LEAST_SWEPT;
  }

  /** A row with no time is never behind the watermark. */
  private isRemembered(page: Page, at: number): boolean {
    const time = readValue(page, valuesOf(page.words, at), at) as Int64 | null;
    return time === null || time >= this.watermark.value;
  }

  private remember(page: Page, at: number, time: Int64 | null, wasForgotten: boolean): void {
    const { scratch, table } = this;
    scratch.clear();
    scratch.openLike(page, at, STATE);
    writeValue(scratch, time);
    scratch.close();
    const ref = table.arena.add(scratch, 0);
    if (wasForgotten) table.replace(ref);
    else table.insert(page.words[at + HASH], ref);
    this.added++;
  }

  private restore(page: Page, at: number): void {
    if (isSavedWatermark(page, at)) this.watermark.restore(page, at);
    else this.keep(page, at);
  }

  private keep(page: Page, at: number): void {
    const { table } = this;
    table.find(page.words, at);
    table.insert(page.words[at + HASH], table.arena.add(page, at));
    this.added++;
  }

  private sweep(): void {
    const old = this.table;
    this.table = new KeyTable(this.share);
    this.added = 0;
    for (const keys = new PagedEntries(old.pages); keys.next(); )
      if (this.isRemembered(keys.page, keys.at)) this.keep(keys.page, keys.at);
    old.clear();
    this.sweepAt = Math.max(LEAST_SWEPT, 2 * this.added);
  }
}
