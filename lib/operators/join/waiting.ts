import { HeldRow } from '../../batch/held-row.js';
import { Entries, type EntrySink } from '../../batch/page.js';
import type { Share } from '../../state/memory.js';
import { Partitions } from '../../state/partitions.js';
import type { Spool } from '../../state/spool.js';
import type { Operator } from '../operator.js';

/** The streamed side of a join whose table has spilled, shared out as the table is. Each row comes with its ordinal. */
export class WaitingRows implements Operator {
  readonly row: HeldRow;
  readonly partitions: Partitions;
  private entries = new Entries();

  constructor(width: number, share: Share) {
    this.row = new HeldRow(width, 1);
    this.partitions = new Partitions(share, 0);
  }

  take(entries: Entries): void {
    while (entries.next()) this.partitions.add(entries.page, entries.at);
  }

  /** Makes one partition's rows the next ones. */
  read(spool: Spool): void {
    this.entries = spool.entries();
  }

  end(): void {}

  next(): boolean {
    const { entries, row } = this;
    if (!entries.next()) return false;
    row.moveTo(entries.page, entries.at);
    row.computed[0] = row.ordinal;
    return true;
  }

  settle(): void {}

  save(sink: EntrySink): void {
    for (const spool of this.partitions.spools) spool.copyTo(sink);
  }

  clear(): void {
    this.partitions.clear();
  }
}
