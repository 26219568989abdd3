import type { List, Value } from '../values/value.js';

/** A lambda, as a higher-order function's kernel receives it. */
export type Callback = (...args: Value[]) => Value;

/** What computes a call. Its definition checked its argument types; here they are erased. */
export type Kernel = (...args: (Value | Callback)[]) => Value;

/** What computes a generator: the rows that one input row gives. Very many should not be an array. */
export type RowsKernel = (...args: Value[]) => Iterable<List>;

/**
 * What computes an aggregate, in groups, in windows and across threads. A state is plain data that
 * `structuredClone` keeps whole. `update` and `merge` never throw, so a rejected row changes nothing.
 */
export interface Aggregator<State = unknown, Args extends unknown[] = Value[]> {
  init(): State;
  /** May change `state` in place. A state that is a number, or an object of numbers, is kept packed. */
  update(state: State, ...args: Args): State;
  /** `later` covers rows that came after those of `state`, and is left unchanged. */
  merge(state: State, later: State): State;
  /** Leaves `state` fit for more updates. */
  finish(state: State): Value;
  /** Whether the state keeps its arguments, and so counts against the memory limit. */
  readonly retains?: boolean;
}

/** What a window function can ask about the current row. Positions count from 0 in the partition. */
export interface WindowRow {
  readonly position: number;
  readonly partitionSize: number;
  /** The rows that tie with this one in the window's order; the end is exclusive. */
  readonly peersStart: number;
  readonly peersEnd: number;
  /** How many groups of ties come before this row's. */
  readonly peerGroup: number;
  readonly frameStart: number;
  readonly frameEnd: number;
  /** The function's argument `index` at another row of the partition. */
  argument(index: number, position: number): Value;
}

/** What computes a window function that is no aggregate. */
export interface WindowKernel<State = unknown> {
  /** Starts a partition. A state is plain data. */
  init(): State;
  /** Is called for each of the partition's rows in order, and may change `state` in place. */
  compute(row: WindowRow, state: State): Value;
  /** How many earlier rows it reads, where it reads no later one. Such a function can run live. */
  readonly looksBack?: number;
  /** Whether it means nothing without ORDER BY. */
  readonly needsOrder?: boolean;
}
