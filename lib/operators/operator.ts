import type { HeldRow } from '../batch/held-row.js';
import type { Entries, EntrySink } from '../batch/page.js';
import type { Backend } from '../evaluate/index.js';
import type { Cutoff } from '../state/cutoff.js';
import type { Memory, Share } from '../state/memory.js';
import type { Settings, Value } from '../values/value.js';
import type { EventClock } from './event-time/clock.js';
import type { Watermark } from './event-time/watermark.js';

export type Row = readonly Value[];

/**
 * A step that holds state. It takes entries in, a batch at a time and in order, and gives rows out
 * through a cursor. It evaluates no expression: the pipelines before and after it do.
 */
export interface Operator {
  /** Where `next` has moved to. After a row error, it has the origin to blame. */
  readonly row: HeldRow;
  /** Whether no later entry could add a row. */
  readonly isSatisfied?: boolean;
  /** Present while its next row waits for an async function. It resolves once `next` can go on. */
  readonly awaited?: Promise<void> | undefined;
  /** Whether so many rows wait that it should be given no more. */
  readonly isFull?: boolean;
  /** Says which entries it would drop, so that they need not be written. */
  readonly cutoff?: Cutoff | undefined;
  /** Present where event time makes rows ready. Taking no entries then gives those that the clock has. */
  readonly watermark?: Watermark;

  /** The entries stay valid until `next` has given false. */
  take(entries: Entries): void;
  /** Says that no more will come, so that `next` gives the rows that have waited. */
  end(): void;
  /** Moves to the next row that is ready. For one that cannot be computed it moves, then throws a row error. */
  next(): boolean;
  /** Called between batches: spills, or fails, where the state has grown too large. */
  settle(): void;
  /** Gives entries which, taken by a new operator, put it in the same state and make it give no row. */
  save(sink: EntrySink): void;
  /** Frees its state, and is as new. */
  clear(): void;
}

/** An operator whose work for one key needs no entry of another. Each row has the ordinal of the entry that it stems from. */
export interface KeyedOperator extends Omit<Operator, 'settle'> {
  readonly share: Share;
  readonly keyCount: number;
}

export interface OperatorContext {
  readonly settings: Settings;
  readonly memory: Memory;
  readonly backend: Backend;
  readonly clock: EventClock;
}
