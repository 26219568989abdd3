// What the operators are told: their plan nodes, with positions in place of columns.

import type { Aggregator, WindowKernel } from '../tree/kernels.js';
import type { FrameOffset } from '../tree/plan.js';
import type { Frame, SortDirection } from '../tree/query.js';
import type { SqlType } from '../types/types.js';

/** A position among an entry's values. */
export interface Slot {
  readonly index: number;
  readonly type: SqlType;
}

export interface SortSlot extends Slot, SortDirection {}

export interface AggregateCall {
  readonly aggregator: Aggregator;
  readonly args: readonly Slot[];
  /** By argument: whether a NULL there makes the aggregate pass over the row. */
  readonly skipsNull: readonly boolean[];
  readonly distinct: boolean;
  /** The position of the FILTER condition's value. */
  readonly filter: number | undefined;
}

/** Its rows hold an entry's first `shown` values, which are keys, and then the aggregates. */
export interface AggregateSpec {
  readonly width: number;
  readonly shown: number;
  readonly hasKeys: boolean;
  readonly calls: readonly AggregateCall[];
}

export interface WatermarkSpec {
  /** The position of the window, a struct of its start and end. It is among those shown. */
  readonly window: number;
  /** The position of whether that is the last of the row's windows. */
  readonly isLast: number;
  /** The position of the row's event time. */
  readonly time: number;
}

export type WindowCall = { readonly frame: Frame<FrameOffset> } & (
  | AggregateCall
  | { readonly kernel: WindowKernel; readonly args: readonly Slot[] }
);

/** Its rows hold an entry's values, and then the calls'. */
export interface WindowSpec {
  readonly width: number;
  readonly isPartitioned: boolean;
  readonly orderBy: readonly SortSlot[];
  readonly calls: readonly WindowCall[];
}

/** The positions that the calls read. */
export function positionsRead(calls: readonly (AggregateCall | WindowCall)[]): number[] {
  const positions = calls.flatMap((call) => [
    ...call.args.map(({ index }) => index),
    ...('filter' in call && call.filter !== undefined ? [call.filter] : []),
  ]);
  return [...new Set(positions)];
}
