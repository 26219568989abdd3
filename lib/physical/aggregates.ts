import { Grouping, Groups } from '../operators/aggregate/groups.js';
import { Watermark } from '../operators/event-time/watermark.js';
import { WatermarkedGroups } from '../operators/event-time/windows.js';
import type { AggregateCall as CallSpec, Slot } from '../operators/specs.js';
import { Spilling } from '../operators/spilling.js';
import { Share } from '../state/memory.js';
import { type Column, chain } from '../tree/expression.js';
import { type Aggregate, type AggregateCall, outputOf } from '../tree/plan.js';
import { BOOLEAN } from '../types/types.js';
import type { Stage } from './plan.js';
import { firstSeen, through } from './stages.js';
import { type Feed, helperColumn, unique } from './tail.js';

export function slotIn(values: readonly Column[]): (column: Column) => Slot {
  return ({ id, type }) => ({ index: values.findIndex((value) => value.id === id), type });
}

export function callSpec(
  { aggregator, args, skipsNull, distinct, filter }: AggregateCall,
  values: readonly Column[],
): CallSpec {
  const slotOf = slotIn(values);
  return { aggregator, args: args.map(slotOf), skipsNull, distinct, filter: filter && slotOf(filter).index };
}

export function inputsOf(call: {
  readonly args: readonly Column[];
  readonly filter?: Column | undefined;
}): Column[] {
  return [...call.args, ...(call.filter ? [call.filter] : [])];
}

export function aggregated(given: Feed, node: Aggregate): Feed {
  const { keys, watermark } = node;
  // A window that closes frees its groups, so there each group keeps its own distinct values.
  const [feed, calls] = watermark ? [given, node.calls] : withoutRepeats(given, node);
  return (tail) => {
    const shown = unique([...tail.neededOf(keys), ...(watermark ? [watermark.window] : [])]);
    const values = unique([
      ...shown,
      ...calls.flatMap(inputsOf),
      ...(watermark ? [watermark.time, watermark.isLast] : []),
    ]);
    const spec = {
      width: values.length,
      shown: shown.length,
      hasKeys: keys.length > 0,
      calls: calls.map((call) => callSpec(call, values)),
    };
    const create: Stage['create'] = ({ memory, backend, settings, clock }) => {
      const [grouping, share] = [
        new Grouping(spec, backend),
        new Share(memory, spec.hasKeys ? 'GROUP BY' : 'An aggregate'),
      ];
      if (!watermark) return new Spilling(new Groups(grouping, share));
      const [window, time, isLast] = [watermark.window, watermark.time, watermark.isLast].map(
        (column) => slotIn(values)(column).index,
      );
      return new WatermarkedGroups(
        grouping,
        { window, time, isLast },
        share,
        new Watermark(watermark.delay, clock, settings),
      );
    };
    const columns = [...shown, ...calls.map(({ column }) => column)];
    const key = { purpose: 'equality', parts: keys } as const;
    const name = watermark ? 'Group by window' : 'Group';
    return through(
      { name, key, values, columns, timing: watermark ? 'refuses' : 'waits', create },
      feed,
      tail,
    );
  };
}

/** Finds the repeats for DISTINCT calls beforehand, in tables that are packed and can spill. */
function withoutRepeats(given: Feed, { keys, calls, children }: Aggregate): [Feed, AggregateCall[]] {
  const idsOf = (call: AggregateCall): string =>
    inputsOf(call)
      .map(({ id }) => id)
      .join();
  const holder = 'An aggregate with DISTINCT';
  let [feed, columns] = [given, outputOf(children[0])];
  if (calls.length > 0 && calls.every((call) => call.distinct && idsOf(call) === idsOf(calls[0]))) {
    feed = firstSeen(feed, columns, { keys: [...keys, ...inputsOf(calls[0])], repeats: 'drop', holder });
    return [feed, calls.map((call) => ({ ...call, distinct: false }))];
  }
  const marks = new Map<string, Column>();
  const plain = calls.map((call): AggregateCall => {
    if (!call.distinct) return call;
    const mark = marks.get(idsOf(call)) ?? helperColumn('first', BOOLEAN);
    if (!marks.has(idsOf(call))) {
      marks.set(idsOf(call), mark);
      feed = firstSeen(feed, columns, {
        keys: [...keys, ...inputsOf(call)],
        repeats: 'mark',
        added: mark,
        holder,
      });
      columns = [...columns, mark];
    }
    if (!call.filter) return { ...call, distinct: false, filter: mark };
    const [marked, filter, expr] = [feed, helperColumn('counts', BOOLEAN), chain('and', [mark, call.filter])];
    feed = (tail) => marked(tail.afterComputing([{ column: filter, expr }]));
    columns = [...columns, filter];
    return { ...call, distinct: false, filter };
  });
  return [feed, plain];
}
