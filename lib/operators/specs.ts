import type { Aggregator, WindowKernel } from '../tree/kernels.js';
import type { FrameOffset } from '../tree/plan.js';
import type { Frame, SortDirection } from '../tree/query.js';
import type { SqlType } from '../types/types.js';
import type { Int64 } from '../values/value.js';

// What the stateful operators are told: their plan nodes, with positions in place of columns.

/** A position in the input row. */
export interface Slot {
  readonly index: number;
  readonly type: SqlType;
}

export interface SortSlot extends Slot, SortDirection {}

export interface SortSpec {
  readonly keys: readonly SortSlot[];
  /** How many leading rows are wanted. */
  readonly limit: number | undefined;
}

export interface AggregateCall {
  readonly aggregator: Aggregator;
  readonly args: readonly Slot[];
  /** By argument: whether a NULL there makes the aggregate pass over the row. */
  readonly skipsNull: readonly boolean[];
  readonly distinct: boolean;
  /** The position of the FILTER condition's value. */
  readonly filter: number | undefined;
}

/** Its output rows hold the keys, then the aggregates. */
export interface AggregateSpec {
  readonly keys: readonly Slot[];
  readonly aggregates: readonly AggregateCall[];
  readonly watermark: WatermarkSpec | undefined;
}

export interface WatermarkSpec {
  /** Which of the keys is the window: a struct of its start and end. */
  readonly windowKey: number;
  /** The position of the row's event time. */
  readonly time: number;
  /** In microseconds. */
  readonly delay: Int64;
}

export type WindowCall = { readonly frame: Frame<FrameOffset> } & (
  | { readonly kind: 'aggregate'; readonly call: AggregateCall }
  | { readonly kind: 'window'; readonly kernel: WindowKernel; readonly args: readonly Slot[] }
);

/** Its output rows hold the input row, then the calls' values. */
export interface WindowSpec {
  readonly partitionBy: readonly Slot[];
  readonly orderBy: readonly SortSlot[];
  readonly calls: readonly WindowCall[];
}
