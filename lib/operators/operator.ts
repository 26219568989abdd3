import type { Settings, Value } from '../values/value.js';
import type { MemoryBudget } from './memory.js';

/** A row is lent, and its array is used again for the next. An operator that keeps one copies it. */
export type Row = readonly Value[];

export type Emit = (row: Row) => void;

/** One step of a running query. It passes rows on at once, with `emit`, or holds them for `flush`. */
export interface Operator {
  push(row: Row): void;
  /**
   * Gives what was held until the end of the input, lazily, so that backpressure holds.
   * A row that cannot be computed is given as its error, so that the rows after it survive.
   */
  flush?(): Iterable<Row | Error>;
}

export interface OperatorContext {
  readonly settings: Settings;
  readonly memory: MemoryBudget;
}
