import { isRowError, type SqlxError } from '../../errors/error.js';
import type { WindowRow } from '../../tree/kernels.js';
import type { Value } from '../../values/value.js';
import { foldFor } from '../aggregate/fold.js';
import type { Ledger } from '../ledger.js';
import type { OperatorContext, Row } from '../operator.js';
import type { Slot, WindowCall, WindowSpec } from '../specs.js';
import { type Edge, edgesFor, type Place } from './frame.js';
import { MovingAggregate } from './moving-aggregate.js';

/** The current row, as kernels see it. One serves all the calls of a partition. */
export class Cursor implements WindowRow, Place {
  position = -1;
  partitionSize = 0;
  peersStart = 0;
  peersEnd = 0;
  peerGroup = -1;
  frameStart = 0;
  frameEnd = 0;
  args: readonly Slot[] = [];

  constructor(readonly rowAt: (position: number) => Row) {}

  argument(index: number, position: number): Value {
    return this.rowAt(position)[this.args[index].index];
  }
}

/** Starts a partition. What it gives computes the output row at the cursor, once for each row in order. */
export type PartitionStarter = (cursor: Cursor, ledger: Ledger) => (row: Row) => Row | SqlxError;

export function partitionStarter(spec: WindowSpec, context: OperatorContext): PartitionStarter {
  const starters = spec.calls.map((call) =>
    callStarter(call, edgesFor(call.frame, spec.orderBy, context.settings)),
  );
  return (cursor, ledger) => {
    const calls = starters.map((start) => start(cursor, ledger));
    return (row) => {
      const output = row.slice();
      let failure: SqlxError | undefined;
      // A call keeps state, so it must see the row even when another has failed on it.
      for (const call of calls) {
        try {
          output.push(call());
        } catch (error) {
          if (!isRowError(error)) throw error;
          failure ??= error;
        }
      }
      return failure ?? output;
    };
  };
}

type CallStarter = (cursor: Cursor, ledger: Ledger) => () => Value;

function callStarter(call: WindowCall, [startEdge, endEdge]: readonly [Edge, Edge]): CallStarter {
  const startKernel = kernelStarter(call);
  return (cursor, ledger) => {
    const compute = startKernel(cursor, ledger);
    let start = 0;
    let end = 0;
    return () => {
      start = startEdge(cursor, start);
      end = endEdge(cursor, end);
      cursor.frameStart = start;
      cursor.frameEnd = Math.max(start, end);
      return compute();
    };
  };
}

function kernelStarter(call: WindowCall): CallStarter {
  if (call.kind === 'aggregate') {
    const fold = foldFor(call.call);
    return (cursor, ledger) => {
      const aggregate = new MovingAggregate(fold, cursor.rowAt, ledger);
      return () => aggregate.over(cursor.frameStart, cursor.frameEnd);
    };
  }
  return (cursor) => {
    const kernel = call.kernel.start();
    return () => {
      cursor.args = call.args;
      return kernel(cursor);
    };
  };
}

/** An estimate of a started partition's closures and states. */
export function partitionBytes(spec: WindowSpec): number {
  return 500 + 500 * spec.calls.length;
}
