import { orNull, rowError } from '../../errors/error.js';
import { isIntegral, typeLabel } from '../../types/traits.js';
import {
  BIGINT,
  DAY_TIME,
  type DecimalType,
  DOUBLE,
  decimalType,
  MAX_PRECISION,
  NUMBER,
  type SqlType,
  TIMESTAMP,
  YEAR_MONTH,
} from '../../types/types.js';
import { divideRounded, fitsPrecision, formatDecimal, rescale } from '../../values/decimal.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import { type AggregateBinding, aggregating, type Signature } from '../definition.js';
import { ANY_DAY_TIME, ANY_YEAR_MONTH, exactly, NUMERIC } from '../parameters.js';
import { aggregate, overColumn } from './define.js';
import { checkedSum, doubleTotal, exactTotal, mixedTotal } from './totals.js';

type Bound = AggregateBinding<[Int64]>;

function widened({ precision, scale }: DecimalType, digits: number, fraction: number): DecimalType {
  return decimalType(Math.min(precision + digits, MAX_PRECISION), Math.min(scale + fraction, MAX_PRECISION));
}

function exactSumAs(returns: SqlType): Bound {
  return { returns, aggregator: exactTotal((sum) => checkedSum(sum, returns)) };
}

function sumOf(type: SqlType): Bound {
  if (type.kind === 'decimal') return exactSumAs(widened(type, 10, 0));
  return isIntegral(type) ? exactSumAs(BIGINT) : { returns: DOUBLE, aggregator: doubleTotal((sum) => sum) };
}

export function averageOf(type: SqlType): Bound {
  if (type.kind === 'decimal') return decimalAverage(type);
  return { returns: DOUBLE, aggregator: doubleTotal((sum, count) => sum / count) };
}

function decimalAverage(type: DecimalType): Bound {
  const returns = widened(type, 4, 4);
  function average(sum: Int64, count: number): bigint {
    const checked = BigInt(checkedSum(sum, widened(type, 10, 0)));
    const unscaled = divideRounded(rescale(checked, type.scale, returns.scale), BigInt(count));
    if (fitsPrecision(unscaled, returns.precision)) return unscaled;
    const reason = `The average ${formatDecimal(unscaled, returns.scale)} does not fit ${typeLabel(returns)}.`;
    throw rowError('NUMERIC_VALUE_OUT_OF_RANGE', reason, { hint: 'try_avg gives NULL instead.' });
  }
  return { returns, aggregator: exactTotal(average) };
}

function intervalAverage(returns: SqlType): Bound {
  const average = (sum: Int64, count: number): Int64 =>
    toInt64(divideRounded(BigInt(checkedSum(sum, returns)), BigInt(count)));
  return { returns, aggregator: exactTotal(average) };
}

const SUMS = [
  aggregating([NUMERIC], 'BIGINT, DOUBLE or a wider DECIMAL', ({ types }) => sumOf(types[0])),
  aggregating([NUMBER], NUMBER, () => ({ returns: NUMBER, aggregator: mixedTotal })),
  aggregating([ANY_DAY_TIME], "the argument's type", ({ types }) => exactSumAs(types[0])),
  aggregating([ANY_YEAR_MONTH], "the argument's type", ({ types }) => exactSumAs(types[0])),
  aggregating([exactly(TIMESTAMP)], DOUBLE, () => ({ ...sumOf(DOUBLE), casts: [DOUBLE] })),
];

const AVERAGES = [
  aggregating([NUMERIC], 'DOUBLE or a wider DECIMAL', ({ types }) => averageOf(types[0])),
  aggregating([ANY_DAY_TIME], DAY_TIME, () => intervalAverage(DAY_TIME)),
  aggregating([ANY_YEAR_MONTH], YEAR_MONTH, () => intervalAverage(YEAR_MONTH)),
  aggregating([exactly(TIMESTAMP)], DOUBLE, () => ({ ...averageOf(DOUBLE), casts: [DOUBLE] })),
];

function nullOnOverflow(signature: Signature<AggregateBinding>): Signature<AggregateBinding> {
  return {
    ...signature,
    bind(call) {
      const bound = signature.bind(call);
      return { ...bound, aggregator: { ...bound.aggregator, finish: orNull(bound.aggregator.finish) } };
    },
  };
}

export const sums = [
  aggregate({
    name: 'sum',
    parameters: ['value'],
    summary: 'The total. That of untyped numbers is exact while all are whole.',
    examples: overColumn('sum(x)', [1, 2, 'NULL'], '3'),
    signatures: SUMS,
  }),
  aggregate({
    name: 'try_sum',
    parameters: ['value'],
    summary: 'Like sum, but NULL where the total overflows.',
    examples: overColumn('try_sum(x)', ['9223372036854775807', 1], 'null'),
    signatures: SUMS.map(nullOnOverflow),
  }),
  aggregate({
    name: 'avg',
    aliases: ['mean'],
    parameters: ['value'],
    summary: 'The arithmetic mean.',
    examples: overColumn('avg(x)', [1, 2, 'NULL'], '1.5'),
    signatures: AVERAGES,
  }),
  aggregate({
    name: 'try_avg',
    parameters: ['value'],
    summary: 'Like avg, but NULL where the total overflows.',
    examples: overColumn('try_avg(x)', ['INTERVAL 2147483647 MONTHS', 'INTERVAL 1 MONTH'], 'null'),
    signatures: AVERAGES.map(nullOnOverflow),
  }),
];
