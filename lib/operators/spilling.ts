import { errorOf, type FaultData } from '../batch/batch.js';
import { FAULT, hasFlag, ORDINAL } from '../batch/entry.js';
import { type HeldRow, savedValues } from '../batch/held-row.js';
import { Entries, type EntryCursor, type EntrySink, Page } from '../batch/page.js';
import { writeValue } from '../batch/values.js';
import { isRowError, type SqlxError } from '../errors/error.js';
import { Share } from '../state/memory.js';
import { DEEPEST, Partitions } from '../state/partitions.js';
import { Sorter } from '../state/sorter.js';
import type { Spool } from '../state/spool.js';
import type { KeyedOperator, Operator } from './operator.js';

/**
 * Lets a keyed operator outgrow memory. Once it has, its saved state and all later entries are shared
 * out on disk by key. At the end it runs on one partition at a time, and its rows are put back in the
 * order in which they would have come.
 */
export class Spilling implements Operator {
  readonly row: HeldRow;
  private partitions: Partitions | undefined = undefined;
  private readonly results: Sorter;
  private replay: EntryCursor | undefined = undefined;
  private readonly scratch = new Page();

  constructor(private readonly inner: KeyedOperator) {
    this.row = inner.row;
    this.results = new Sorter(new Share(inner.share.memory, inner.share.holder));
  }

  take(entries: Entries): void {
    // Entries that come with ordinals were saved after a spill.
    if (entries.page.words[entries.following + ORDINAL] !== 0)
      this.partitions ??= new Partitions(this.inner.share, 0);
    if (this.partitions) while (entries.next()) this.partitions.add(entries.page, entries.at);
    else this.inner.take(entries);
  }

  end(): void {
    if (!this.partitions) {
      this.inner.end();
      return;
    }
    this.resolve(this.partitions);
    this.replay = this.results.sorted();
  }

  next(): boolean {
    const { replay, row } = this;
    if (!replay) return !this.partitions && this.inner.next();
    if (!replay.next()) return false;
    const { page, at } = replay;
    if (hasFlag(page.words, at, FAULT)) {
      row.moveToNulls();
      throw errorOf(savedValues(page, at)[0] as FaultData);
    }
    row.restore(page, at);
    return true;
  }

  settle(): void {
    this.partitions ??= this.spillIfOver(0);
  }

  save(sink: EntrySink): void {
    if (this.partitions) for (const spool of this.partitions.spools) spool.copyTo(sink);
    else this.inner.save(sink);
  }

  clear(): void {
    this.inner.clear();
    this.partitions?.clear();
    this.results.clear();
    this.partitions = undefined;
    this.replay = undefined;
  }

  private spillIfOver(depth: number): Partitions | undefined {
    const { inner } = this;
    if (!inner.share.isOver) return undefined;
    if (inner.keyCount < 2 || depth > DEEPEST) {
      inner.share.check();
      return undefined;
    }
    const partitions = new Partitions(inner.share, depth);
    inner.save(partitions);
    inner.clear();
    return partitions;
  }

  private resolve({ spools, depth }: Partitions): void {
    for (const spool of spools) {
      const deeper = this.run(spool, depth);
      spool.clear();
      if (deeper) this.resolve(deeper);
    }
  }

  /** Gives the partition shared out further, if it is too large itself. */
  private run(spool: Spool, depth: number): Partitions | undefined {
    const { inner } = this;
    let deeper: Partitions | undefined;
    for (const page of spool.pages()) {
      const entries = new Entries().over(page);
      if (deeper) {
        while (entries.next()) deeper.add(page, entries.at);
        continue;
      }
      inner.take(entries);
      this.collect();
      deeper = this.spillIfOver(depth + 1);
    }
    inner.end();
    this.collect();
    inner.clear();
    return deeper;
  }

  private collect(): void {
    const { scratch, row, results } = this;
    for (let outcome = this.advance(), count = 1; outcome; outcome = this.advance(), count++) {
      scratch.clear();
      scratch.open();
      scratch.word(row.ordinal);
      scratch.closeKey(outcome === true ? 0 : FAULT);
      if (outcome === true) row.saveTo(scratch);
      else
        writeValue(scratch, { code: outcome.code, reason: outcome.reason, details: { hint: outcome.hint } });
      scratch.close();
      results.add(scratch, 0);
      if (count % 1024 === 0) results.settle();
    }
    results.settle();
  }

  private advance(): boolean | SqlxError {
    try {
      return this.inner.next();
    } catch (error) {
      if (isRowError(error)) return error;
      throw error;
    }
  }
}
