import { rowError, type SqlxError } from '../../errors/error.js';
import { TIMESTAMP } from '../../types/types.js';
import { exactDifference } from '../../values/int64.js';
import { isoTextFor } from '../../values/time/iso.js';
import type { Int64, List, Settings, Value } from '../../values/value.js';
import type { Emit, OperatorContext } from '../operator.js';
import { rowKeyFor } from '../row-key.js';
import type { WatermarkSpec } from '../specs.js';
import { type Grouping, GroupTable } from './groups.js';
import type { AggregateOperator } from './partial.js';

interface OpenWindow {
  readonly end: Int64;
  readonly table: GroupTable;
}

/** Groups by event time, and emits a window's groups when the newest time less the delay reaches its end. */
export function watermarkedOperator(
  grouping: Grouping,
  { windowKey, time, delay }: WatermarkSpec,
  { memory, settings }: OperatorContext,
  emit: Emit,
): AggregateOperator {
  const windowIndex = grouping.keys[windowKey].index;
  // Each window has a table of its own, so only the other keys tell its groups apart.
  const keyOf = rowKeyFor(grouping.keys.filter((_, position) => position !== windowKey));
  const inWindow: Grouping = { ...grouping, keyOf };
  const tables = new Map<Int64, GroupTable>();
  /** In order of their ends, so that only the first need be looked at. */
  const open: OpenWindow[] = [];
  let watermark: Int64 = -Infinity;

  function tableFor(end: Int64): GroupTable {
    let table = tables.get(end);
    if (!table) {
      table = new GroupTable(inWindow, memory);
      tables.set(end, table);
      open.splice(open.findLastIndex((window) => window.end < end) + 1, 0, { end, table });
    }
    return table;
  }

  // Where a group fails, those after it stay in their table, and come out with the next row.
  function emitDue(): void {
    while (open.length > 0 && open[0].end <= watermark) {
      for (const row of open[0].table.drain()) {
        if (row instanceof Error) throw row;
        emit(row);
      }
      tables.delete(open[0].end);
      open.shift();
    }
  }

  return {
    push(row) {
      const end = endOf(row[windowIndex]);
      const eventTime = row[time] as Int64 | null;
      if (eventTime !== null && end <= watermark) throw lateRow(eventTime, watermark, settings);
      tableFor(end).add(row);
      const reached = eventTime === null ? watermark : exactDifference(eventTime, delay);
      if (reached > watermark) watermark = reached;
      emitDue();
    },
    takePartial: () => open.flatMap(({ table }) => table.take()),
    mergePartial: (partial) =>
      partial.reduce((bytes, group) => bytes + tableFor(endOf(group.keyValues[windowKey])).merge(group), 0),
    *flush() {
      for (const { table } of open) yield* table.drain();
    },
  };
}

/** A row with no time has no window, and its group waits for the end of the input. */
function endOf(window: Value): Int64 {
  return window === null ? Infinity : ((window as List)[1] as Int64);
}

function lateRow(time: Int64, watermark: Int64, settings: Settings): SqlxError {
  const text = isoTextFor(TIMESTAMP, settings);
  return rowError(
    'LATE_ROW',
    `The row's time is ${text(time)}, and its window closed when the watermark reached ${text(watermark)}.`,
    { hint: 'A longer --watermark waits for such rows.' },
  );
}
