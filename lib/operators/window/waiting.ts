import { rowOrder, sortedRows } from '../../functions/aggregate/row-order.js';
import type { Key } from '../../values/key.js';
import { checkEntries, ENTRY_BYTES, Ledger } from '../ledger.js';
import { sizeOf } from '../memory.js';
import type { Operator, OperatorContext, Row } from '../operator.js';
import { rowKeyFor } from '../row-key.js';
import type { WindowSpec } from '../specs.js';
import { Cursor, partitionBytes, partitionStarter } from './partition.js';

const HOLDER = 'A window function';

interface Partition {
  readonly rows: Row[];
  readonly ledger: Ledger;
  /** Gives its next output row. It is there from the first of them to the last. */
  next: (() => Row | Error) | undefined;
}

/** Holds every row. Rows come out partition by partition in order, or with no ORDER BY as they came. */
export function waitingWindow(spec: WindowSpec, context: OperatorContext): Operator {
  const keyOf = rowKeyFor(spec.partitionBy);
  const order = rowOrder(spec.orderBy, context.settings);
  const ordered = spec.orderBy.length > 0;
  const startPartition = partitionStarter(spec, context);
  const partitions = new Map<Key, Partition>();
  /** With no ORDER BY, the partition of each row. */
  const arrivals: Partition[] = [];

  function open(key: Key): Partition {
    checkEntries(partitions.size + 1, HOLDER);
    const partition = { rows: [], ledger: new Ledger(context.memory, HOLDER), next: undefined };
    partition.ledger.add(4 * ENTRY_BYTES + sizeOf(key));
    partitions.set(key, partition);
    return partition;
  }

  function endOfPeers(rows: readonly Row[], start: number): number {
    const first = order.prepare(rows[start]);
    let end = start + 1;
    while (end < rows.length && order.compare(first, order.prepare(rows[end])) === 0) end++;
    return end;
  }

  function begin(partition: Partition): () => Row | Error {
    const arrived = partition.rows.splice(0);
    const rows = ordered ? sortedRows(arrived, order) : arrived;
    const cursor = new Cursor((position) => rows[position]);
    cursor.partitionSize = rows.length;
    partition.ledger.add(partitionBytes(spec));
    const compute = startPartition(cursor, partition.ledger);

    return () => {
      const position = ++cursor.position;
      if (position === cursor.peersEnd) {
        cursor.peersStart = position;
        cursor.peersEnd = endOfPeers(rows, position);
        cursor.peerGroup++;
      }
      const output = compute(rows[position]);
      if (position === rows.length - 1) {
        partition.next = undefined;
        partition.ledger.clear();
      }
      return output;
    };
  }

  function nextOf(partition: Partition): Row | Error {
    partition.next ??= begin(partition);
    return partition.next();
  }

  return {
    push(row) {
      const key = keyOf(row);
      const partition = partitions.get(key) ?? open(key);
      partition.ledger.add(ENTRY_BYTES + sizeOf(row));
      partition.rows.push(row.slice());
      if (!ordered) arrivals.push(partition);
    },

    *flush() {
      for (const partition of arrivals.splice(0)) yield nextOf(partition);
      for (const partition of partitions.values()) {
        for (let left = partition.rows.length; left > 0; left--) yield nextOf(partition);
      }
      partitions.clear();
    },
  };
}
