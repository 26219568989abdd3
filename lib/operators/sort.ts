import { rowOrder, sortedPositions } from '../functions/aggregate/row-order.js';
import { Ledger } from './ledger.js';
import { sizeOf } from './memory.js';
import type { Operator, OperatorContext, Row } from './operator.js';
import type { SortSpec } from './specs.js';

interface Entry {
  readonly row: Row;
  readonly prepared: Row;
  readonly bytes: number;
}

const ENTRY_BYTES = 64;

/**
 * A stable sort. With a limit it holds at most twice that many rows: when they fill up it keeps the
 * better half, whose last row then turns most newcomers away with one comparison.
 */
export function sortOperator({ keys, limit = Infinity }: SortSpec, context: OperatorContext): Operator {
  const order = rowOrder(keys, context.settings);
  const { prepare, compare } = order;
  const ledger = new Ledger(context.memory, 'ORDER BY');
  let entries: Entry[] = [];
  let toBeat: Row | undefined;

  function keepBest(): void {
    const rows = entries.map(({ prepared }) => prepared);
    entries = sortedPositions(rows, order).map((position) => entries[position]);
    for (const { bytes } of entries.splice(limit)) ledger.add(-bytes);
    toBeat = entries.at(-1)?.prepared;
  }

  return {
    push(lent) {
      const prepared = prepare(lent);
      if (toBeat !== undefined && compare(prepared, toBeat) >= 0) return;
      const row = lent.slice();
      const bytes = ENTRY_BYTES + sizeOf(row);
      ledger.add(bytes);
      entries.push({ row, prepared: prepared === lent ? row : prepared, bytes });
      if (entries.length >= 2 * limit) keepBest();
    },

    *flush() {
      keepBest();
      const worstFirst = entries.reverse();
      entries = [];
      for (let entry = worstFirst.pop(); entry; entry = worstFirst.pop()) {
        ledger.add(-entry.bytes);
        yield entry.row;
      }
    },
  };
}
