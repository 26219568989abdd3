import { rowError } from '../../errors/error.js';
import { isInterval, isNumeric } from '../../types/traits.js';
import { DAY_TIME, DOUBLE, type SqlType, YEAR_MONTH } from '../../types/types.js';
import { saturated } from '../../values/int64.js';
import type { Int64, Present, Value } from '../../values/value.js';
import { type AggregateBinding, aggregating, type CallSite, type Signature } from '../definition.js';
import { INTEGRAL, optional, rest, typeClass } from '../parameters.js';
import { aggregate, countArguments, needsWithinGroup, overColumn } from './define.js';
import { FRACTION_TYPES, type Fractions, fractionsAt } from './fractions.js';
import {
  entriesOf,
  type Frequencies,
  mergeFrequencies,
  noFrequencies,
  type Ranking,
  ranked,
  record,
} from './frequencies.js';
import type { Retaining } from './retaining.js';

const QUANTITY = typeClass<Int64>('NUMERIC or INTERVAL', (type) => isNumeric(type) || isInterval(type), {
  fromNull: DOUBLE,
  fromString: DOUBLE,
  fromVariant: DOUBLE,
});

const RETURNS = 'DOUBLE or an interval, or an ARRAY of them';

type Method = (ranking: Ranking, fraction: number) => number;

function interpolated({ size, at }: Ranking, fraction: number): number {
  const position = (size - 1) * fraction;
  const [below, above] = [Math.floor(position), Math.ceil(position)];
  const [low, high] = [at(below), at(above)];
  return low === high ? low : (above - position) * low + (position - below) * high;
}

function discrete({ size, at }: Ranking, fraction: number): number {
  return at(Math.max(0, Math.ceil(size * fraction) - 1));
}

interface Percentile<Args extends unknown[]> {
  /** The position of the value among the arguments. */
  readonly index: number;
  readonly fractions: Fractions;
  readonly method: Method;
  update(frequencies: Frequencies, ...args: Args): Frequencies;
}

function bindPercentile<Args extends unknown[]>(
  call: CallSite,
  { index, fractions, method, update }: Percentile<Args>,
): AggregateBinding<Args> {
  const type = resultType(call.types[index]);
  const descending = call.withinGroup[0]?.descending ?? false;

  function finish(frequencies: Frequencies): Value {
    const { negative } = frequencies;
    if (negative !== undefined) {
      const reason = `${call.name} needs frequencies of 0 or more, but got ${negative}.`;
      throw rowError('NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION', reason);
    }
    const ranking = ranked(frequencies, descending);
    if (ranking.size === 0) return null;
    return fractions.answer((fraction) => {
      const value = method(ranking, fraction);
      return type === DOUBLE ? value : saturated(value);
    });
  }

  const aggregator: Retaining<Frequencies, Args> = {
    retains: true,
    entries: entriesOf,
    entryBytes: () => 24,
    init: noFrequencies,
    update,
    merge: mergeFrequencies,
    finish,
  };
  const casts = call.types.map((_, position) => (position === index && type === DOUBLE ? DOUBLE : undefined));
  return { returns: fractions.returns(type), casts, aggregator };
}

function resultType(type: SqlType): SqlType {
  if (!isInterval(type)) return DOUBLE;
  return type.kind === 'dayTime' ? DAY_TIME : YEAR_MONTH;
}

function withinGroup(method: Method): Signature<AggregateBinding>[] {
  return FRACTION_TYPES.map((fraction) =>
    aggregating([fraction, rest(QUANTITY)], RETURNS, (call) => {
      countArguments(call, 1, 1);
      if (call.withinGroup.length !== 1) throw needsWithinGroup(`${call.name}(0.5)`);
      return bindPercentile<[Present, ...Int64[]]>(call, {
        index: 1,
        fractions: fractionsAt(call, 0),
        method,
        update: (frequencies, _fraction, value) => record(frequencies, value, 1),
      });
    }),
  );
}

export const percentiles = [
  aggregate({
    name: 'percentile',
    parameters: ['value', 'fraction', 'frequency'],
    summary:
      'The exact value at a fraction of the way through the sorted values, interpolated. Each row counts `frequency` times.',
    examples: overColumn('percentile(x, 0.25), percentile(x, array(0.5, 1))', [0, 10], '2.5, [5,10]'),
    signatures: FRACTION_TYPES.map((fraction) =>
      aggregating([QUANTITY, fraction, optional(INTEGRAL)], RETURNS, (call) =>
        bindPercentile<[Int64, Present, Int64?]>(call, {
          index: 0,
          fractions: fractionsAt(call, 1),
          method: interpolated,
          update: (frequencies, value, _fraction, frequency = 1) => record(frequencies, value, frequency),
        }),
      ),
    ),
  }),
  aggregate({
    name: 'median',
    parameters: ['value'],
    summary: 'The middle value, or the mean of the middle two.',
    examples: overColumn('median(x)', [1, 2, 3, 10], '2.5'),
    signatures: [
      aggregating([QUANTITY], 'DOUBLE or an interval', (call) =>
        bindPercentile<[Int64]>(call, {
          index: 0,
          fractions: { returns: (type) => type, answer: (valueAt) => valueAt(0.5) },
          method: interpolated,
          update: (frequencies, value) => record(frequencies, value, 1),
        }),
      ),
    ],
  }),
  aggregate({
    name: 'percentile_cont',
    parameters: ['fraction', 'value'],
    summary: 'The interpolated percentile of the value that WITHIN GROUP orders.',
    examples: overColumn('percentile_cont(0.25) WITHIN GROUP (ORDER BY x)', [0, 10], '2.5'),
    signatures: withinGroup(interpolated),
  }),
  aggregate({
    name: 'percentile_disc',
    parameters: ['fraction', 'value'],
    summary: 'The first value, in the order of WITHIN GROUP, that covers a fraction of the rows.',
    examples: overColumn('percentile_disc(0.75) WITHIN GROUP (ORDER BY x)', [0, 10], '10'),
    signatures: withinGroup(discrete),
  }),
];
