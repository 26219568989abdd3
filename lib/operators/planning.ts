import type { Column } from '../tree/expression.js';
import {
  type Aggregate,
  outputOf,
  type Plan,
  type AggregateCall as PlannedCall,
  type Sort,
  type SortKey,
  type Window,
} from '../tree/plan.js';
import type {
  AggregateCall,
  AggregateSpec,
  Slot,
  SortSlot,
  SortSpec,
  WindowCall,
  WindowSpec,
} from './specs.js';
import { windowIsLive } from './window/index.js';

/** Finds columns in the rows that a node takes in. */
class Slots {
  private readonly inputs: readonly Column[];

  constructor(node: Aggregate | Sort | Window) {
    this.inputs = outputOf(node.children[0]);
  }

  readonly of = (column: Column): Slot => ({ index: this.inputs.indexOf(column), type: column.type });

  readonly sortKey = ({ column, descending, nullsFirst }: SortKey): SortSlot => ({
    ...this.of(column),
    descending,
    nullsFirst,
  });

  readonly call = ({ aggregator, args, skipsNull, distinct, filter }: PlannedCall): AggregateCall => ({
    aggregator,
    args: args.map(this.of),
    skipsNull,
    distinct,
    filter: filter && this.of(filter).index,
  });
}

export function sortSpec(sort: Sort): SortSpec {
  return { keys: sort.keys.map(new Slots(sort).sortKey), limit: sort.top };
}

export function aggregateSpec(aggregate: Aggregate): AggregateSpec {
  const { keys, calls, watermark } = aggregate;
  const slots = new Slots(aggregate);
  return {
    keys: keys.map(slots.of),
    aggregates: calls.map(slots.call),
    watermark: watermark && {
      windowKey: keys.indexOf(watermark.window),
      time: slots.of(watermark.time).index,
      delay: watermark.delay,
    },
  };
}

export function windowSpec(window: Window): WindowSpec {
  const slots = new Slots(window);
  const calls = window.calls.map(
    (call): WindowCall =>
      'kernel' in call
        ? { kind: 'window', kernel: call.kernel, args: call.args.map(slots.of), frame: call.frame }
        : { kind: 'aggregate', call: slots.call(call), frame: call.frame },
  );
  return { partitionBy: window.partitionBy.map(slots.of), orderBy: window.orderBy.map(slots.sortKey), calls };
}

/** Whether a node gives nothing until its input has ended. */
export function waits(plan: Plan): boolean {
  if (plan.kind === 'aggregate') return !plan.watermark;
  return plan.kind === 'sort' || (plan.kind === 'window' && !windowIsLive(windowSpec(plan)));
}

/** When a node's rows come out, in words. */
export function timingOf(plan: Plan): string {
  if (waits(plan)) return 'waits for the end';
  if (plan.kind === 'aggregate') return 'streams as each window closes';
  return plan.kind === 'join' ? 'waits for its second side, then streams its first' : 'streams';
}
