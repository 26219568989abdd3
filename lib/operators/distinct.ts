import type { Key } from '../values/key.js';
import { checkEntries, ENTRY_BYTES } from './ledger.js';
import { sizeOf } from './memory.js';
import type { Emit, Operator, OperatorContext } from './operator.js';
import { rowKeyFor } from './row-key.js';
import type { Slot } from './specs.js';

/** Passes on, at once, each row that differs in `slots` from all before it. */
export function distinctOperator(slots: readonly Slot[], { memory }: OperatorContext, emit: Emit): Operator {
  const keyOf = rowKeyFor(slots);
  const seen = new Set<Key>();
  return {
    push(row) {
      const key = keyOf(row);
      if (seen.has(key)) return;
      checkEntries(seen.size + 1, 'DISTINCT');
      memory.hold(ENTRY_BYTES + sizeOf(key), 'DISTINCT');
      seen.add(key);
      emit(row);
    },
  };
}
