import { runError } from '../errors/error.js';
import type { MemoryBudget } from './memory.js';

/** What an entry of a `Map` or `Set` takes, besides its key and value. */
export const ENTRY_BYTES = 48;

/** V8 throws a RangeError for a `Map` or `Set` of more than 2^24 entries. */
const MAX_ENTRIES = 2 ** 24 - 1;

export function checkEntries(count: number, holder: string): void {
  if (count <= MAX_ENTRIES) return;
  throw runError('MEMORY_LIMIT_EXCEEDED', `${holder} cannot hold more than ${MAX_ENTRIES} values.`, {
    hint: 'Filter the input first, or use approx_count_distinct or approx_percentile.',
  });
}

/** One holder's share of the memory budget, which it can give back all at once. */
export class Ledger {
  private held = 0;

  constructor(
    private readonly memory: MemoryBudget,
    readonly holder: string,
  ) {}

  /** A negative number releases. */
  add(bytes: number): void {
    this.held += bytes;
    if (bytes > 0) this.memory.hold(bytes, this.holder);
    else this.memory.release(-bytes);
  }

  clear(): void {
    this.add(-this.held);
  }
}
