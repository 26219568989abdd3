import { HeldRow } from '../batch/held-row.js';
import { Entries, type EntrySink } from '../batch/page.js';
import type { Share } from '../state/memory.js';
import { Spool } from '../state/spool.js';
import type { Operator } from './operator.js';

/** Keeps rows in order, and gives them all again after each `end`. */
export class Kept implements Operator {
  readonly row: HeldRow;
  spool: Spool;
  protected entries = new Entries();

  constructor(width: number, share: Share) {
    this.row = new HeldRow(width);
    this.spool = new Spool(share, 'memory');
  }

  take(entries: Entries): void {
    while (entries.next()) this.spool.add(entries.page, entries.at);
  }

  end(): void {
    this.entries = this.spool.entries();
  }

  next(): boolean {
    const { entries } = this;
    if (!entries.next()) return false;
    this.row.moveTo(entries.page, entries.at);
    return true;
  }

  settle(): void {}

  save(sink: EntrySink): void {
    this.spool.copyTo(sink);
  }

  clear(): void {
    this.spool.clear();
    this.entries = new Entries();
  }
}
