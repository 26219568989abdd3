import type { Entries } from '../batch/page.js';
import { runError } from '../errors/error.js';
import type { Share } from '../state/memory.js';
import { Kept } from './kept.js';

export interface RecursionLimits {
  readonly maxLevels: number;
  readonly maxRows: number;
}

/** Passes on the rows of a recursion, and keeps each round's for the next. */
export class Rounds extends Kept {
  private level = 1;
  private rows = 0;

  constructor(
    width: number,
    private readonly limits: RecursionLimits,
    share: Share,
  ) {
    super(width, share);
  }

  override take(entries: Entries): void {
    if (this.level > this.limits.maxLevels) {
      throw runError(
        'RECURSION_LEVEL_LIMIT_EXCEEDED',
        `The recursion goes on past ${this.limits.maxLevels} levels.`,
        {
          hint: 'Give its step a condition that ends it, or raise the limit with MAX RECURSION LEVEL n.',
        },
      );
    }
    this.entries = entries;
  }

  override end(): void {}

  override next(): boolean {
    if (!super.next()) return false;
    this.spool.add(this.entries.page, this.entries.at);
    if (++this.rows <= this.limits.maxRows) return true;
    throw runError(
      'RECURSION_ROW_LIMIT_EXCEEDED',
      `The recursion gives more than ${this.limits.maxRows} rows.`,
      {
        hint: 'Give its step a condition that ends it, or give the query a LIMIT.',
      },
    );
  }

  /** Starts a round, whose step reads the last one's rows from `previous`. False says that there were none. */
  advance(previous: Kept): boolean {
    previous.clear();
    [previous.spool, this.spool] = [this.spool, previous.spool];
    this.level++;
    return previous.spool.count > 0;
  }

  override clear(): void {
    super.clear();
    this.level = 1;
    this.rows = 0;
  }
}
