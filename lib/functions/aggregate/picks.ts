import type { Aggregator } from '../../tree/kernels.js';
import { BOOLEAN } from '../../types/types.js';
import type { Present, Value } from '../../values/value.js';
import {
  type AggregateBinding,
  aggregating,
  type CallSite,
  requirePresent,
  type Signature,
} from '../definition.js';
import { ANY, nullable, ORDERABLE, optional } from '../parameters.js';
import { aggregate, overColumn } from './define.js';
import { valueOrder } from './row-order.js';

// Aggregates that give one of their rows' values, as it came.

const SAME_TYPE = "the value's type";

interface Best {
  value: Value;
  /** Prepared for comparison. It is null before the first row. */
  key: Present | null;
}

/** `replaces` is given the order of a later key against the best so far. */
function best(
  call: CallSite,
  replaces: (order: number) => boolean,
): AggregateBinding<[value: Value, key?: Present]> {
  const { prepare, compare } = valueOrder(call.types[call.types.length - 1], call.settings);
  function offer(state: Best, value: Value, key: Present): Best {
    if (state.key === null || replaces(compare(key, state.key))) {
      state.value = value;
      state.key = key;
    }
    return state;
  }
  const aggregator: Aggregator<Best, [Value, Present?]> = {
    init: () => ({ value: null, key: null }),
    update: (state, value, key = value as Present) => offer(state, value, prepare(key)),
    merge: (state, { value, key }) => (key === null ? state : offer(state, value, key)),
    finish: (state) => state.value,
  };
  return { returns: call.types[0], aggregator };
}

/** Undefined before the first row, which NULL cannot say. */
type Picked = Value | undefined;

function positional(end: 'first' | 'last'): Signature<AggregateBinding>[] {
  const merge = (state: Picked, later: Picked): Picked =>
    later === undefined || (end === 'first' && state !== undefined) ? state : later;
  return [
    aggregating([nullable(ANY), optional(BOOLEAN)], SAME_TYPE, (call) => {
      const ignoresNulls = call.ignoreNulls || (call.types.length > 1 && requirePresent(call, 1) === true);
      const aggregator: Aggregator<Picked, [Value, boolean?]> = {
        init: () => undefined,
        update: (state, value) => (ignoresNulls && value === null ? state : merge(state, value)),
        merge,
        finish: (state) => state ?? null,
      };
      return { returns: call.types[0], aggregator };
    }),
  ];
}

const SCORES = "FROM VALUES ('ann', 7), ('bo', 9) AS t(name, score)";

export const picks = [
  aggregate({
    name: 'min',
    parameters: ['value'],
    summary: 'The least value.',
    examples: overColumn('min(x)', [3, 1, 'NULL'], '1'),
    signatures: [aggregating([ORDERABLE], SAME_TYPE, (call) => best(call, (order) => order < 0))],
  }),
  aggregate({
    name: 'max',
    parameters: ['value'],
    summary: 'The greatest value.',
    examples: overColumn('max(x)', [3, 1, 'NULL'], '3'),
    signatures: [aggregating([ORDERABLE], SAME_TYPE, (call) => best(call, (order) => order > 0))],
  }),
  aggregate({
    name: 'min_by',
    parameters: ['value', 'key'],
    summary: 'The value in the row with the least key. Of rows that tie, the last counts.',
    examples: [[`min_by(name, score) ${SCORES}`, '"ann"']],
    signatures: [
      aggregating([nullable(ANY), ORDERABLE], SAME_TYPE, (call) => best(call, (order) => order <= 0)),
    ],
  }),
  aggregate({
    name: 'max_by',
    parameters: ['value', 'key'],
    summary: 'The value in the row with the greatest key. Of rows that tie, the last counts.',
    examples: [[`max_by(name, score) ${SCORES}`, '"bo"']],
    signatures: [
      aggregating([nullable(ANY), ORDERABLE], SAME_TYPE, (call) => best(call, (order) => order >= 0)),
    ],
  }),
  aggregate({
    name: 'first',
    aliases: ['first_value', 'any_value'],
    parameters: ['value', 'ignoreNulls'],
    summary: 'The value in the first row; with the flag or IGNORE NULLS, the first that is not NULL.',
    examples: overColumn('first(x), first(x, true)', ['NULL', 2, 3], 'null, 2'),
    signatures: positional('first'),
  }),
  aggregate({
    name: 'last',
    aliases: ['last_value'],
    parameters: ['value', 'ignoreNulls'],
    summary: 'The value in the last row; with the flag or IGNORE NULLS, the last that is not NULL.',
    examples: overColumn('last(x), last(x) IGNORE NULLS', [1, 2, 'NULL'], 'null, 2'),
    signatures: positional('last'),
  }),
];
