import { isRetaining, type Retaining } from '../../functions/aggregate/retaining.js';
import type { Aggregator } from '../../tree/kernels.js';
import type { Key } from '../../values/key.js';
import type { Value } from '../../values/value.js';
import { checkEntries, ENTRY_BYTES } from '../ledger.js';
import { sizeOf } from '../memory.js';
import type { Row } from '../operator.js';
import { rowKeyFor } from '../row-key.js';
import type { AggregateCall, Slot } from '../specs.js';

/** An aggregate call over whole rows, with its NULL rule, FILTER and DISTINCT. */
export interface Fold<State = unknown> {
  init(): State;
  add(state: State, row: Row): State;
  merge(state: State, later: State): State;
  finish(state: State): Value;
  /** The bytes of the arguments that a state keeps. Absent where states do not grow. */
  weigh?(state: State): number;
}

export function foldFor(call: AggregateCall): Fold {
  const { aggregator, args } = call;
  const fold = call.distinct ? distinctFold(aggregator, args) : plainFold(aggregator, args);
  if (call.distinct) return guarded(weighed(fold, args, DISTINCT_GROWTH), call);
  return guarded(isRetaining(aggregator) ? weighed(fold, args, aggregator) : fold, call);
}

export function argumentBytes(args: readonly Slot[], row: Row): number {
  let bytes = 0;
  for (const { index } of args) bytes += sizeOf(row[index]);
  return bytes;
}

function plainFold({ init, update, merge, finish }: Aggregator, args: readonly Slot[]): Fold {
  const positions = args.map(({ index }) => index);
  const [first, second] = positions;
  // The usual arities need no array of arguments.
  const byArity: Fold['add'][] = [
    (state) => update(state),
    (state, row) => update(state, row[first]),
    (state, row) => update(state, row[first], row[second]),
  ];
  const add: Fold['add'] = (state, row) => update(state, ...positions.map((index) => row[index]));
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

function distinctFold(aggregator: Aggregator, args: readonly Slot[]): Fold<DistinctState> {
  const keyOf = rowKeyFor(args);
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

function weighed(fold: Fold, args: readonly Slot[], { entries, entryBytes }: Growth): Fold<WeighedState> {
  return {
    init: () => ({ inner: fold.init(), bytes: 0 }),
    add(state, row) {
      const before = entries(state.inner);
      checkEntries(before + 1, 'An aggregate');
      state.inner = fold.add(state.inner, row);
      const added = entries(state.inner) - before;
      if (added !== 0) state.bytes += added * entryBytes(argumentBytes(args, row));
      return state;
    },
    merge(state, later) {
      const [before, offered] = [entries(state.inner), entries(later.inner)];
      checkEntries(before + offered, 'An aggregate');
      state.inner = fold.merge(state.inner, later.inner);
      if (offered > 0) state.bytes += Math.ceil(later.bytes / offered) * (entries(state.inner) - before);
      return state;
    },
    finish: (state) => fold.finish(state.inner),
    weigh: (state) => state.bytes,
  };
}

/** Passes over the rows that fail the FILTER, or have a NULL where the aggregate takes none. */
function guarded(fold: Fold, { args, skipsNull, filter }: AggregateCall): Fold {
  const required = args.filter((_, position) => skipsNull[position]).map(({ index }) => index);
  if (required.length === 0 && filter === undefined) return fold;
  const { add } = fold;
  return {
    ...fold,
    add(state, row) {
      if (filter !== undefined && row[filter] !== true) return state;
      for (const index of required) if (row[index] === null) return state;
      return add(state, row);
    },
  };
}
