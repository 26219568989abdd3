import { queryError } from '../../errors/error.js';
import type { Aggregator } from '../../tree/kernels.js';
import { innerTypes, isOrderable } from '../../types/traits.js';
import { BIGINT, DOUBLE, type SqlType, STRING } from '../../types/types.js';
import { keyFor } from '../../values/key.js';
import type { Int64, Present } from '../../values/value.js';
import {
  type AggregateBinding,
  aggregating,
  type CallSite,
  mismatch,
  requirePresent,
} from '../definition.js';
import { foldAll, SEED } from '../hash/fold.js';
import { xxHash64 } from '../hash/xxhash64.js';
import { ANY, INTEGRAL, optional } from '../parameters.js';
import { aggregate, overColumn } from './define.js';
import { FRACTION_TYPES, fractionsAt } from './fractions.js';
import {
  addHash,
  addRegisters,
  estimate,
  indexBitsFor,
  MAX_INDEX_BITS,
  MIN_INDEX_BITS,
} from './hyperloglog.js';
import { fromDouble, MEASURE, toDouble } from './measures.js';
import {
  addSketch,
  addValue,
  emptySketch,
  type QuantileSketch,
  quantile,
  summarise,
} from './quantile-sketch.js';
import type { Retaining } from './retaining.js';

const DEFAULT_DEVIATION = 0.05;
const DEFAULT_ACCURACY = 10_000;

function hasVariant(type: SqlType): boolean {
  return type.kind === 'variant' || innerTypes(type).some(hasVariant);
}

/** Spark's hash. Maps and VARIANTs hash by their keys, so that `1` and `1.0` count once. */
function hasherFor(type: SqlType): (value: Present) => bigint {
  if (isOrderable(type) && !hasVariant(type)) {
    const [fold, seed] = [foldAll([type], xxHash64), BigInt(SEED)];
    return (value) => fold([value], seed);
  }
  const keyOf = keyFor(type);
  const [hashText, hashWhole] = [hasherFor(STRING), hasherFor(BIGINT)];
  return (value) => {
    const key = keyOf(value);
    if (typeof key === 'string') return hashText(key);
    return Number.isSafeInteger(key) ? hashWhole(key as number) : hashText(`\0${key}`);
  };
}

function bindCountDistinct(call: CallSite): AggregateBinding<[Present, number?]> {
  const deviation = call.types.length > 1 ? (requirePresent(call, 1) as number) : DEFAULT_DEVIATION;
  const indexBits = indexBitsFor(deviation);
  if (!(indexBits >= MIN_INDEX_BITS && indexBits <= MAX_INDEX_BITS)) {
    const reason = `${call.name} needs a deviation from 0.0003 to 0.39, but got ${deviation}.`;
    throw queryError('FAILED_FUNCTION_CALL', reason);
  }
  const hash = hasherFor(call.types[0]);
  const aggregator: Aggregator<Uint8Array, [Present, number?]> = {
    init: () => new Uint8Array(2 ** indexBits),
    update: (registers, value) => addHash(registers, indexBits, hash(value)),
    merge: addRegisters,
    finish: estimate,
  };
  return { returns: BIGINT, aggregator };
}

function bindPercentile(call: CallSite): AggregateBinding<[Int64, Present, Int64?]> {
  const [type] = call.types;
  const fractions = fractionsAt(call, 1);
  const accuracy = call.types.length > 2 ? Number(requirePresent(call, 2)) : DEFAULT_ACCURACY;
  if (accuracy < 1 || accuracy >= 2 ** 31) throw mismatch(call, 'an accuracy from 1 to 2147483647');
  const error = 1 / accuracy;

  const aggregator: Retaining<QuantileSketch, [Int64, Present, Int64?]> = {
    retains: true,
    // A sample takes about as much as four pending numbers.
    entries: ({ summary, pending }) => 4 * summary.samples.length + pending.length,
    entryBytes: () => 16,
    init: emptySketch,
    update: (sketch, value) => addValue(sketch, toDouble(value, type), error),
    merge: (sketch, later) => addSketch(sketch, later, error),
    finish(sketch) {
      const summary = summarise(sketch, error);
      if (summary.count === 0) return null;
      return fractions.answer((fraction) => fromDouble(quantile(summary, fraction, error), type));
    },
  };
  return { returns: fractions.returns(type), aggregator };
}

export const approximate = [
  aggregate({
    name: 'approx_count_distinct',
    parameters: ['value', 'deviation'],
    summary:
      'An estimate of the number of distinct values, in fixed memory. Its relative standard deviation is 0.05 unless given.',
    examples: overColumn('approx_count_distinct(x)', [1, 1, 2, 3], '3'),
    signatures: [aggregating([ANY, optional(DOUBLE)], BIGINT, bindCountDistinct)],
  }),
  aggregate({
    name: 'approx_percentile',
    aliases: ['percentile_approx'],
    parameters: ['value', 'fraction', 'accuracy'],
    summary:
      'A value whose rank is within 1/accuracy of a fraction of the rows, in bounded memory. The accuracy is 10000 unless given.',
    examples: overColumn('approx_percentile(x, array(0.5, 0.9))', [1, 2, 3, 10], '[2,10]'),
    signatures: FRACTION_TYPES.map((fraction) =>
      aggregating(
        [MEASURE, fraction, optional(INTEGRAL)],
        "the value's type, or an ARRAY of it",
        bindPercentile,
      ),
    ),
  }),
];
