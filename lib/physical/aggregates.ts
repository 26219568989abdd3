import { Grouping, Groups } from '../operators/aggregate/groups.js';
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
  const { keys } = node;
  const [feed, calls] = withoutRepeats(given, node);
  return (tail) => {
    const shown = tail.neededOf(keys);
    const values = unique([...shown, ...calls.flatMap(inputsOf)]);
    const spec = {
      width: values.length,
      shown: shown.length,
      hasKeys: keys.length > 0,
      calls: calls.map((call) => callSpec(call, values)),
    };
    const create: Stage['create'] = ({ memory, backend }) =>
      new Spilling(
        new Groups(
          new Grouping(spec, backend),
          new Share(memory, spec.hasKeys ? 'GROUP BY' : 'An aggregate'),
        ),
      );
    const columns = [...shown, ...calls.map(({ column }) => column)];
    const key = { purpose: 'equality', parts: keys } as const;
    return through({ name: 'Group', key, values, columns, timing: 'waits', create }, feed, tail);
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
