// The stages that need no more than a key: limits, sorts and DISTINCT.
import { FirstSeen, type Repeats } from '../operators/first-seen.js';
import { Limit } from '../operators/limit.js';
import type { Operator } from '../operators/operator.js';
import { Sort } from '../operators/sort.js';
import { Spilling } from '../operators/spilling.js';
import { Share } from '../state/memory.js';
import type { Column } from '../tree/expression.js';
import type { Instruction, OrderKey, Stage } from './plan.js';
import { type Feed, Tail } from './tail.js';

export interface StageSpec
  extends Pick<Stage, 'name' | 'key' | 'order' | 'values' | 'isSliced' | 'followsWindows' | 'create'> {
  /** The columns of its rows, by position. By default they are its `values`. */
  readonly columns?: readonly (Column | undefined)[];
  /** `refuses` is live, and may itself refuse a row. */
  readonly timing: 'waits' | 'live' | 'refuses';
}

export function stageOf({ columns, timing, ...spec }: StageSpec, tail: Tail): [Stage, Instruction[]] {
  const keepsOrigin = timing === 'refuses' || (timing === 'live' && tail.mayFail);
  const stage: Stage = { kind: 'stage', ...spec, keepsOrigin, consumer: tail.sink };
  const pipeline = tail.from(stage, columns ?? spec.values);
  if (timing !== 'waits') stage.live = pipeline;
  return [
    stage,
    [
      { kind: 'run', pipeline },
      { kind: 'free', stage },
    ],
  ];
}

/** Feeds a stage, and sends its rows down the tail. */
export function through(spec: StageSpec, feed: Feed, tail: Tail): Instruction[] {
  const [stage, finishing] = stageOf(spec, tail);
  return [...feed(Tail.of(stage)), ...finishing];
}

export function limited(feed: Feed, columns: readonly Column[], count: number, offset: number): Feed {
  return (tail) => {
    const values = tail.neededOf(columns);
    const name = count === Infinity && offset === 0 ? 'Relay' : 'Limit';
    return through(
      { name, values, timing: 'live', create: () => new Limit(values.length, count, offset) },
      feed,
      tail,
    );
  };
}

/** Brings rows to one pipeline on the main thread, in order. */
export function relayed(feed: Feed, columns: readonly Column[]): Feed {
  return limited(feed, columns, Infinity, 0);
}

export function sortSpec(
  values: readonly Column[],
  parts: readonly OrderKey[],
  holder: string,
  top?: number,
): StageSpec {
  return {
    name: top === undefined ? 'Sort' : `Top ${top}`,
    key: { purpose: 'order', parts },
    values,
    timing: 'waits',
    isSliced: top === undefined,
    create: ({ memory }) => new Sort(values.length, new Share(memory, holder), top),
  };
}

export function sorted(
  feed: Feed,
  columns: readonly Column[],
  parts: readonly OrderKey[],
  holder: string,
  top?: number,
): Feed {
  return (tail) => through(sortSpec(tail.neededOf(columns), parts, holder, top), feed, tail);
}

export function ascending(column: Column): OrderKey {
  return { column, descending: false, nullsFirst: true };
}

export interface Sighting {
  readonly keys: readonly Column[];
  readonly repeats: Repeats;
  /** The column that `mark` and `number` add. */
  readonly added?: Column;
  readonly holder: string;
  /** Whether its rows must never wait, so that it fails where it would spill. */
  readonly staysLive?: boolean;
}

const SIGHTING_NAMES = { drop: 'Distinct', mark: 'Mark first', number: 'Number keys' };

export function firstSeen(feed: Feed, columns: readonly Column[], sighting: Sighting): Feed {
  const { keys, repeats, added, holder, staysLive } = sighting;
  return (tail) => {
    const values = tail.neededOf(columns);
    const create: Stage['create'] = ({ memory }): Operator => {
      const inner = new FirstSeen(values.length, repeats, new Share(memory, holder));
      return staysLive ? Object.assign(inner, { settle: () => inner.share.check() }) : new Spilling(inner);
    };
    const key = { purpose: 'equality', parts: keys } as const;
    return through(
      { name: SIGHTING_NAMES[repeats], key, values, columns: [...values, added], timing: 'live', create },
      feed,
      tail,
    );
  };
}
