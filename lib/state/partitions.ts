import { HASH, ORDINAL } from '../batch/entry.js';
import type { EntrySink, Page } from '../batch/page.js';
import { runError } from '../errors/error.js';
import type { Share } from './memory.js';
import { Spool } from './spool.js';

const BITS = 6;
/** Past this depth a hash has no bits left to tell keys apart. */
export const DEEPEST = Math.floor(32 / BITS) - 1;
const LAST_ORDINAL = 2 ** 32 - 1;

/** Entries on disk, shared out by the hashes of their keys, and numbered so that their order can be restored. */
export class Partitions implements EntrySink {
  readonly spools: readonly Spool[];
  private lastOrdinal = 0;

  /** `depth` says how often these entries have been shared out before. */
  constructor(
    share: Share,
    readonly depth: number,
  ) {
    share.spillSpace();
    this.spools = Array.from({ length: 1 << BITS }, () => new Spool(share, 'disk'));
  }

  add(page: Page, at: number): void {
    const { words } = page;
    if (words[at + ORDINAL] === 0) {
      if (this.lastOrdinal === LAST_ORDINAL)
        throw runError('MEMORY_LIMIT_EXCEEDED', `One operator can spill at most ${LAST_ORDINAL} rows.`);
      words[at + ORDINAL] = this.lastOrdinal + 1;
    }
    this.lastOrdinal = Math.max(this.lastOrdinal, words[at + ORDINAL] >>> 0);
    // A table uses the hash's low bits.
    this.spools[(words[at + HASH] << (BITS * this.depth)) >>> (32 - BITS)].add(page, at);
  }

  clear(): void {
    for (const spool of this.spools) spool.clear();
  }
}
