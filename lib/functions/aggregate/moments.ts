import type { Aggregator } from '../../tree/kernels.js';
import { DOUBLE } from '../../types/types.js';
import { type AggregateBinding, aggregating, type Signature } from '../definition.js';
import { aggregate, overColumn } from './define.js';

/** The count, the mean, and the sums of the deviations' second, third and fourth powers. */
interface Moments {
  n: number;
  mean: number;
  m2: number;
  m3: number;
  m4: number;
}

// The one-pass formulas of Welford and Pébay. The order of operations decides the last digit.

function update(state: Moments, value: number): Moments {
  const delta = value - state.mean;
  const step = delta / ++state.n;
  const [deltaSquared, stepSquared] = [delta * delta, step * step];
  state.mean += step;
  state.m2 += delta * (delta - step);
  state.m3 = state.m3 - 3 * step * state.m2 + delta * (deltaSquared - stepSquared);
  state.m4 =
    state.m4 -
    4 * step * state.m3 -
    6 * stepSquared * state.m2 +
    delta * (delta * deltaSquared - step * stepSquared);
  return state;
}

function merge(a: Moments, b: Moments): Moments {
  if (b.n === 0) return a;
  if (a.n === 0) return { ...b };
  const n = a.n + b.n;
  const delta = b.mean - a.mean;
  const step = delta / n;
  return {
    n,
    mean: a.mean + step * b.n,
    m2: a.m2 + b.m2 + delta * step * a.n * b.n,
    m3: a.m3 + b.m3 + step * step * delta * a.n * b.n * (a.n - b.n) + 3 * step * (a.n * b.m2 - b.n * a.m2),
    m4:
      a.m4 +
      b.m4 +
      step * step * step * delta * a.n * b.n * (a.n * a.n - a.n * b.n + b.n * b.n) +
      6 * step * step * (a.n * a.n * b.m2 + b.n * b.n * a.m2) +
      4 * step * (a.n * b.m3 - b.n * a.m3),
  };
}

/** It is NULL for fewer than `least` values. */
function statistic(least: number, compute: (state: Moments) => number | null): Signature<AggregateBinding>[] {
  const aggregator: Aggregator<Moments, [number]> = {
    init: () => ({ n: 0, mean: 0, m2: 0, m3: 0, m4: 0 }),
    update,
    merge,
    finish: (state) => (state.n < least ? null : compute(state)),
  };
  return [aggregating([DOUBLE], DOUBLE, () => ({ returns: DOUBLE, aggregator }))];
}

export const moments = [
  aggregate({
    name: 'var_pop',
    parameters: ['value'],
    summary: 'The variance of a whole population.',
    examples: overColumn('var_pop(x)', [1, 2], '0.25'),
    signatures: statistic(1, ({ n, m2 }) => m2 / n),
  }),
  aggregate({
    name: 'var_samp',
    aliases: ['variance'],
    parameters: ['value'],
    summary: 'The variance estimated from a sample; NULL for one value.',
    examples: overColumn('var_samp(x)', [1, 2], '0.5'),
    signatures: statistic(2, ({ n, m2 }) => m2 / (n - 1)),
  }),
  aggregate({
    name: 'stddev_pop',
    parameters: ['value'],
    summary: 'The standard deviation of a whole population.',
    examples: overColumn('stddev_pop(x)', [1, 2], '0.5'),
    signatures: statistic(1, ({ n, m2 }) => Math.sqrt(m2 / n)),
  }),
  aggregate({
    name: 'stddev_samp',
    aliases: ['stddev', 'std'],
    parameters: ['value'],
    summary: 'The standard deviation estimated from a sample; NULL for one value.',
    examples: overColumn('stddev(x)', [1, 3, 5], '2'),
    signatures: statistic(2, ({ n, m2 }) => Math.sqrt(m2 / (n - 1))),
  }),
  aggregate({
    name: 'skewness',
    parameters: ['value'],
    summary: 'How far the values lean to one side of their mean; NULL where all are equal.',
    examples: overColumn('skewness(x)', [1, 2, 3], '0'),
    signatures: statistic(1, ({ n, m2, m3 }) =>
      m2 === 0 ? null : (Math.sqrt(n) * m3) / Math.sqrt(m2 * m2 * m2),
    ),
  }),
  aggregate({
    name: 'kurtosis',
    parameters: ['value'],
    summary: "How much heavier the values' tails are than a normal distribution's; NULL where all are equal.",
    examples: overColumn('kurtosis(x)', [1, 2, 3], '-1.5'),
    signatures: statistic(1, ({ n, m2, m4 }) => (m2 === 0 ? null : (n * m4) / (m2 * m2) - 3)),
  }),
];
