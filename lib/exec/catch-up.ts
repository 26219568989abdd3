import type { WaitingRows } from '../operators/join/waiting.js';
import type { Held, Probe } from '../physical/plan.js';
import { Partitions } from '../state/partitions.js';
import type { Execution, Outcome } from './execution.js';

/** Ends a join whose table has spilled: it joins each partition by itself, then passes the rows on in their first order. */
export function* catchUp(execution: Execution, probe: Probe): Generator<Outcome, void> {
  const table = execution.tableOf(probe.table);
  if (!table.partitions) return;
  const { waiting, matching, unmatched, rest } = probe.detour();
  const rows = execution.operatorOf(waiting) as WaitingRows;

  function* join(held: Partitions, streamed: Partitions): Generator<Outcome, void> {
    for (const [index, spool] of streamed.spools.entries()) {
      if (spool.count === 0 && !unmatched) continue;
      const deeper = table.load(held.spools[index], held.depth);
      if (deeper) {
        const split = new Partitions(table.share, deeper.depth);
        spool.copyTo(split);
        yield* join(deeper, split);
        deeper.clear();
      } else {
        rows.read(spool);
        yield* execution.finish(matching, matching);
        if (unmatched) yield* execution.finish(unmatched);
      }
      spool.clear();
    }
  }

  if (execution.wants(rest.sink)) {
    yield* join(table.partitions, rows.partitions);
    table.keys.clear();
    yield* execution.finish(rest);
  }
  rows.clear();
  execution.operatorOf((rest.source as Held).stage).clear();
}
