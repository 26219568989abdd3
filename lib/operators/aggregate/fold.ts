import { heapSizeOf } from '../../batch/heap-size.js';
import { runError } from '../../errors/error.js';
import { isRetaining, type Retaining } from '../../functions/aggregate/retaining.js';
import type { Aggregator } from '../../tree/kernels.js';
import { joinKeys, type Key, keyFor } from '../../values/key.js';
import type { Value } from '../../values/value.js';
import type { Row } from '../operator.js';
import type { AggregateCall, Slot } from '../specs.js';

/** An aggregate call over whole rows, with its NULL rule, FILTER and DISTINCT. */
export interface Fold<State = unknown> extends Folding<State> {
  /** False for a row that fails the FILTER, or has a NULL where the aggregate takes none. It must not be added. */
  admits(row: Row): boolean;
  /** Whether a state keeps its arguments. */
  readonly grows: boolean;
  /** An estimate of a state's bytes on the heap. It takes constant time. */
  weigh(state: State): number;
}

interface Folding<State = unknown> {
  init(): State;
  add(state: State, row: Row): State;
  merge(state: State, later: State): State;
  finish(state: State): Value;
}

/** What an entry of a `Map` takes, besides its key and value. */
const ENTRY_BYTES = 48;
const EMPTY_COLLECTION_BYTES = 320;
/** V8 throws a RangeError for a `Map` of more than 2^24 entries. */
const MAX_ENTRIES = 2 ** 24 - 1;

export function foldFor(call: AggregateCall): Fold {
  const { aggregator, args, distinct } = call;
  const admits = admission(call);
  if (!distinct && !isRetaining(aggregator))
    return { ...plainFold(aggregator, args), admits, grows: false, weigh: heapSizeOf };
  const fold = distinct
    ? weighed(distinctFold(aggregator, args), args, DISTINCT_GROWTH)
    : weighed(plainFold(aggregator, args), args, aggregator as Retaining);
  return { ...fold, admits, grows: true, weigh: (state: WeighedState) => state.bytes };
}

function admission({ args, skipsNull, filter }: AggregateCall): Fold['admits'] {
  const required = args.filter((_, position) => skipsNull[position]).map(({ index }) => index);
  return (row) => {
    for (let position = 0; position < required.length; position++)
      if (row[required[position]] === null) return false;
    return filter === undefined || row[filter] === true;
  };
}

function plainFold({ init, update, merge, finish }: Aggregator, args: readonly Slot[]): Folding {
  const positions = args.map(({ index }) => index);
  const [first, second] = positions;
  // The usual arities need no array of arguments.
  const byArity: Folding['add'][] = [
    (state) => update(state),
    (state, row) => update(state, row[first]),
    (state, row) => update(state, row[first], row[second]),
  ];
  const add: Folding['add'] = (state, row) => update(state, ...positions.map((index) => row[index]));
  return { init, add: byArity[args.length] ?? add, merge, finish };
}

interface DistinctState {
  /** The arguments are kept, because a merge must replay those that are new. */
  readonly seen: Map<Key, Value[]>;
  inner: unknown;
}

type Growth = Pick<Retaining, 'entries' | 'entryBytes'>;

const DISTINCT_GROWTH: Growth = {
  entries: (state: DistinctState) => state.seen.size,
  entryBytes: (bytes) => 2 * (ENTRY_BYTES + bytes),
};

function distinctFold(aggregator: Aggregator, args: readonly Slot[]): Folding<DistinctState> {
  const keys = args.map(({ type }) => keyFor(type));
  const keyOf = (row: Row): Key => joinKeys(args.map(({ index }, position) => keys[position](row[index])));
  function admit(state: DistinctState, key: Key, values: Value[]): void {
    state.seen.set(key, values);
    state.inner = aggregator.update(state.inner, ...values);
  }
  return {
    init: () => ({ seen: new Map(), inner: aggregator.init() }),
    add(state, row) {
      const key = keyOf(row);
      if (state.seen.has(key)) return state;
      const values = args.map(({ index }) => row[index]);
      admit(state, key, values);
      return state;
    },
    merge(state, later) {
      for (const [key, values] of later.seen) if (!state.seen.has(key)) admit(state, key, values);
      return state;
    },
    finish: (state) => aggregator.finish(state.inner),
  };
}

interface WeighedState {
  inner: unknown;
  bytes: number;
}

function weighed(
  fold: Folding,
  args: readonly Slot[],
  { entries, entryBytes }: Growth,
): Folding<WeighedState> {
  return {
    init: () => ({ inner: fold.init(), bytes: EMPTY_COLLECTION_BYTES }),
    add(state, row) {
      const before = entries(state.inner);
      checkEntries(before + 1);
      state.inner = fold.add(state.inner, row);
      const added = entries(state.inner) - before;
      if (added !== 0) state.bytes += added * entryBytes(argumentBytes(args, row));
      return state;
    },
    merge(state, later) {
      const [before, offered] = [entries(state.inner), entries(later.inner)];
      checkEntries(before + offered);
      state.inner = fold.merge(state.inner, later.inner);
      if (offered > 0)
        state.bytes +=
          Math.ceil((later.bytes - EMPTY_COLLECTION_BYTES) / offered) * (entries(state.inner) - before);
      return state;
    },
    finish: (state) => fold.finish(state.inner),
  };
}

function argumentBytes(args: readonly Slot[], row: Row): number {
  let bytes = 0;
  for (const { index } of args) bytes += heapSizeOf(row[index]);
  return bytes;
}

function checkEntries(count: number): void {
  if (count <= MAX_ENTRIES) return;
  throw runError(
    'MEMORY_LIMIT_EXCEEDED',
    `An aggregate cannot hold more than ${MAX_ENTRIES} values for one group.`,
    {
      hint: 'Filter the input first, or use approx_count_distinct or approx_percentile.',
    },
  );
}
