import type { Key } from '../../values/key.js';
import { checkEntries, Ledger } from '../ledger.js';
import { sizeOf } from '../memory.js';
import type { Emit, Operator, OperatorContext, Row } from '../operator.js';
import { rowKeyFor } from '../row-key.js';
import type { WindowCall, WindowSpec } from '../specs.js';
import { rowsAhead } from './frame.js';
import { Cursor, partitionBytes, partitionStarter } from './partition.js';

/** How many earlier rows a call reads, or undefined where it may read a later one. */
export function reachOf(call: WindowCall): number | undefined {
  if (call.kind === 'window' && (call.kernel.looksBack !== undefined || call.kernel.needsOrder)) {
    return call.kernel.looksBack;
  }
  const { unit, start, end } = call.frame;
  if (unit !== 'rows' || end.kind === 'unbounded' || rowsAhead(end) > 0) return undefined;
  // A frame that starts at the first row only grows. Any other may read the row that has just left it.
  return start.kind === 'unbounded' ? -rowsAhead(end) : Math.max(0, 1 - rowsAhead(start));
}

/** Computes each row as it comes, keeping for each partition only the rows that a call can reach. */
export function liveWindow(spec: WindowSpec, context: OperatorContext, emit: Emit): Operator {
  const keyOf = rowKeyFor(spec.partitionBy);
  const startPartition = partitionStarter(spec, context);
  const ledger = new Ledger(context.memory, 'A window function');
  const partitions = new Map<Key, (row: Row) => Row | Error>();
  const reach = spec.calls.reduce((most, call) => Math.max(most, reachOf(call) ?? 0), 0);
  const read = new Set(spec.calls.flatMap(positionsRead));

  function open(key: Key): (row: Row) => Row | Error {
    checkEntries(partitions.size + 1, ledger.holder);
    ledger.add(partitionBytes(spec) + sizeOf(key));
    const ring: Row[] = [];
    const cursor = new Cursor((position) => ring[position % (reach + 1)]);
    const compute = startPartition(cursor, ledger);

    function advance(row: Row): Row | Error {
      const place = ++cursor.position % (reach + 1);
      const kept = row.map((value, index) => (read.has(index) ? value : null));
      ledger.add(sizeOf(kept) - (place < ring.length ? sizeOf(ring[place]) : 0));
      ring[place] = kept;
      cursor.partitionSize = cursor.position + 1;
      return compute(row);
    }
    partitions.set(key, advance);
    return advance;
  }

  return {
    push(row) {
      const key = keyOf(row);
      const output = (partitions.get(key) ?? open(key))(row);
      if (output instanceof Error) throw output;
      emit(output);
    },
  };
}

function positionsRead(call: WindowCall): number[] {
  const { args, filter } = call.kind === 'aggregate' ? call.call : { args: call.args, filter: undefined };
  const positions = args.map(({ index }) => index);
  return filter === undefined ? positions : [...positions, filter];
}
