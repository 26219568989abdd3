import { keyOrder } from '../../functions/aggregate/row-order.js';
import type { WindowRow } from '../../tree/kernels.js';
import type { FrameOffset } from '../../tree/plan.js';
import type { Frame, FrameBound } from '../../tree/query.js';
import type { Present, Settings } from '../../values/value.js';
import type { Row } from '../operator.js';
import type { SortSlot } from '../specs.js';

export interface FramedRow extends Pick<WindowRow, 'position' | 'partitionSize' | 'peersStart' | 'peersEnd'> {
  rowAt(position: number): Row;
}

/** Finds one edge of the current row's frame, from where it was for the row before. It never moves back. */
export type Edge = (row: FramedRow, previous: number) => number;

type Side = 'start' | 'end';

/** The start, and the end, which is exclusive. */
export function edgesFor(
  { unit, start, end }: Frame<FrameOffset>,
  orderBy: readonly SortSlot[],
  settings: Settings,
): [Edge, Edge] {
  function edge(bound: FrameBound<FrameOffset>, side: Side): Edge {
    if (bound.kind === 'unbounded') return side === 'start' ? () => 0 : (row) => row.partitionSize;
    if (unit === 'rows') return rowsEdge(rowsAhead(bound) + (side === 'start' ? 0 : 1));
    if ('offset' in bound && typeof bound.offset === 'function') {
      return rangeEdge(bound.offset, side, orderBy[0], settings);
    }
    return side === 'start' ? (row) => row.peersStart : (row) => row.peersEnd;
  }
  return [edge(start, 'start'), edge(end, 'end')];
}

/** How far a ROWS bound is after the current row; 0 for one with no offset. */
export function rowsAhead(bound: FrameBound<FrameOffset>): number {
  if (!('offset' in bound)) return 0;
  return bound.kind === 'following' ? (bound.offset as number) : -(bound.offset as number);
}

function rowsEdge(ahead: number): Edge {
  return ({ position, partitionSize }) => Math.max(0, Math.min(position + ahead, partitionSize));
}

/** A NULL key has no distance from any other, so its edges are those of the NULLs. */
function rangeEdge(move: (key: Present) => Present, side: Side, slot: SortSlot, settings: Settings): Edge {
  const { prepare, compare } = keyOrder(slot, settings);
  return (row, previous) => {
    const key = row.rowAt(row.position)[slot.index];
    const limit = prepare(key === null ? null : move(key));
    let edge = previous;
    for (; edge < row.partitionSize; edge++) {
      const order = compare(prepare(row.rowAt(edge)[slot.index]), limit);
      if (order > 0 || (order === 0 && side === 'start')) break;
    }
    return edge;
  };
}
