import type { WindowSpec } from '../operators/specs.js';
import { Spilling } from '../operators/spilling.js';
import { TopPerKey } from '../operators/top-per-key.js';
import { LiveWindow, reachOf } from '../operators/window/live.js';
import { WaitingWindow, WINDOW_HOLDER } from '../operators/window/waiting.js';
import { Share } from '../state/memory.js';
import type { Column } from '../tree/expression.js';
import { outputOf, type Window } from '../tree/plan.js';
import { BIGINT } from '../types/types.js';
import { callSpec, inputsOf, slotIn } from './aggregates.js';
import type { Stage } from './plan.js';
import { ascending, firstSeen, sorted, through } from './stages.js';
import { type Feed, helperColumn, unique } from './tail.js';

/** Each new row walks its key's list of kept ones, so a longer list is better sorted with the rest. */
const MOST_RANKED = 100;

/** Whether each row's values are known as soon as it comes. */
export function isLive({ orderBy, calls }: Window): boolean {
  return orderBy.length === 0 && calls.every((call) => reachOf(call) !== undefined);
}

export function windowed(feed: Feed, node: Window): Feed {
  if (isLive(node)) return live(feed, node);
  const { top = Infinity } = node;
  return top > 0 && top <= MOST_RANKED ? ranked(feed, node, top) : waiting(feed, node);
}

function specOf({ partitionBy, orderBy, calls }: Window, values: readonly Column[]): WindowSpec {
  const slotOf = slotIn(values);
  return {
    width: values.length,
    isPartitioned: partitionBy.length > 0,
    orderBy: orderBy.map(({ column, ...direction }) => ({ ...slotOf(column), ...direction })),
    calls: calls.map((call) => ({
      ...('kernel' in call ? { kernel: call.kernel, args: call.args.map(slotOf) } : callSpec(call, values)),
      frame: call.frame,
    })),
  };
}

function resultsOf({ calls }: Window): Column[] {
  return calls.map(({ column }) => column);
}

function live(feed: Feed, node: Window): Feed {
  return (tail) => {
    const values = unique([...tail.neededOf(outputOf(node.children[0])), ...node.calls.flatMap(inputsOf)]);
    const create: Stage['create'] = ({ memory, settings }) =>
      new Spilling(new LiveWindow(specOf(node, values), new Share(memory, WINDOW_HOLDER), settings));
    const key = { purpose: 'equality', parts: node.partitionBy } as const;
    const columns = [...values, ...resultsOf(node)];
    return through({ name: 'Running window', key, values, columns, timing: 'refuses', create }, feed, tail);
  };
}

function ranked(feed: Feed, node: Window, top: number): Feed {
  return (tail) => {
    const values = tail.neededOf(outputOf(node.children[0]));
    const create: Stage['create'] = ({ memory }) =>
      new Spilling(new TopPerKey(1 + values.length, top, new Share(memory, WINDOW_HOLDER)));
    const key = { purpose: 'equality', parts: node.partitionBy } as const;
    const columns = [undefined, ...values, ...resultsOf(node)];
    const name = `Top ${top} of each key`;
    return through({ name, key, order: node.orderBy, values, columns, timing: 'waits', create }, feed, tail);
  };
}

/** Partitions come out in order of first appearance. With no ORDER BY, the rows come out as they came. */
function waiting(feed: Feed, node: Window): Feed {
  const { partitionBy, orderBy } = node;
  const inputs = outputOf(node.children[0]);
  const [partition, arrival] = [helperColumn('partition', BIGINT), helperColumn('arrival', BIGINT)];
  const isPartitioned = partitionBy.length > 0;
  const numbered = isPartitioned
    ? firstSeen(feed, inputs, {
        keys: partitionBy,
        repeats: 'number',
        added: partition,
        holder: WINDOW_HOLDER,
      })
    : feed;
  const computed: Feed = (tail) => {
    const read = [...node.calls.flatMap(inputsOf), ...orderBy.map(({ column }) => column)];
    const values = unique([...tail.neededOf(inputs), ...read]);
    const create: Stage['create'] = ({ memory, settings }) =>
      new WaitingWindow(specOf(node, values), memory, settings);
    const key = {
      purpose: 'order',
      parts: [...(isPartitioned ? [ascending(partition)] : []), ...orderBy],
    } as const;
    const columns = [...values, ...resultsOf(node), arrival];
    return through({ name: 'Window', key, values, columns, timing: 'waits', create }, numbered, tail);
  };
  return isPartitioned && orderBy.length === 0
    ? sorted(computed, outputOf(node), [ascending(arrival)], WINDOW_HOLDER)
    : computed;
}
