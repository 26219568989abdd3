import { rowError } from '../../errors/error.js';
import type { Aggregator } from '../../tree/kernels.js';
import { DOUBLE } from '../../types/types.js';
import { type AggregateBinding, aggregating, type Signature } from '../definition.js';
import { aggregate } from './define.js';

/** The count, the means, and the sums of the deviations' products. */
export interface Comoments {
  n: number;
  meanX: number;
  meanY: number;
  xy: number;
  xx: number;
  yy: number;
}

function update(state: Comoments, x: number, y: number): Comoments {
  const [deltaX, deltaY] = [x - state.meanX, y - state.meanY];
  state.n++;
  state.meanX += deltaX / state.n;
  state.meanY += deltaY / state.n;
  state.xy += deltaX * (y - state.meanY);
  state.xx += deltaX * (x - state.meanX);
  state.yy += deltaY * (y - state.meanY);
  return state;
}

function merge(a: Comoments, b: Comoments): Comoments {
  if (b.n === 0) return a;
  if (a.n === 0) return { ...b };
  const n = a.n + b.n;
  const [deltaX, deltaY] = [b.meanX - a.meanX, b.meanY - a.meanY];
  const [stepX, stepY] = [deltaX / n, deltaY / n];
  return {
    n,
    meanX: a.meanX + stepX * b.n,
    meanY: a.meanY + stepY * b.n,
    xy: a.xy + b.xy + deltaX * stepY * a.n * b.n,
    xx: a.xx + b.xx + deltaX * stepX * a.n * b.n,
    yy: a.yy + b.yy + deltaY * stepY * a.n * b.n,
  };
}

/** It is NULL for fewer than `least` pairs. */
export function statistic(
  least: number,
  compute: (state: Comoments) => number | null,
): Signature<AggregateBinding>[] {
  const aggregator: Aggregator<Comoments, [number, number]> = {
    init: () => ({ n: 0, meanX: 0, meanY: 0, xy: 0, xx: 0, yy: 0 }),
    update,
    merge,
    finish: (state) => (state.n < least ? null : compute(state)),
  };
  return [aggregating([DOUBLE, DOUBLE], DOUBLE, () => ({ returns: DOUBLE, aggregator }))];
}

function correlation({ xy, xx, yy }: Comoments): number {
  const spread = Math.sqrt(xx * yy);
  if (spread !== 0) return xy / spread;
  throw rowError('DIVIDE_BY_ZERO', 'corr divides by zero, because one of its arguments never varies.', {
    hint: 'try_divide(covar_pop(x, y), stddev_pop(x) * stddev_pop(y)) gives NULL instead.',
  });
}

const PAIRS = 'FROM VALUES (1, 2), (2, 4) AS t(x, y)';

export const covariance = [
  aggregate({
    name: 'covar_pop',
    parameters: ['x', 'y'],
    summary: 'The covariance of a whole population of pairs.',
    examples: [[`covar_pop(x, y) ${PAIRS}`, '0.5']],
    signatures: statistic(1, ({ n, xy }) => xy / n),
  }),
  aggregate({
    name: 'covar_samp',
    parameters: ['x', 'y'],
    summary: 'The covariance estimated from a sample; NULL for one pair.',
    examples: [[`covar_samp(x, y) ${PAIRS}`, '1']],
    signatures: statistic(2, ({ n, xy }) => xy / (n - 1)),
  }),
  aggregate({
    name: 'corr',
    parameters: ['x', 'y'],
    summary: "Pearson's correlation, from -1 to 1; NULL for one pair.",
    examples: [[`corr(x, y) ${PAIRS}`, '1']],
    signatures: statistic(2, correlation),
  }),
];
