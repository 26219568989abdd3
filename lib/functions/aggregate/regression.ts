/** The least-squares line through pairs (y, x). A pair with a NULL does not count. */
import type { Aggregator } from '../../tree/kernels.js';
import { BIGINT, DOUBLE } from '../../types/types.js';
import type { Int64 } from '../../values/value.js';
import { type AggregateBinding, aggregating, type Signature } from '../definition.js';
import { NUMERIC } from '../parameters.js';
import { type Comoments, statistic } from './covariance.js';
import { aggregate } from './define.js';
import { averageOf } from './sums.js';

type Signatures = Signature<AggregateBinding>[];

/** The pair comes as (y, x), which swaps the names in its state. */
function fit(compute: (sums: Omit<Comoments, 'n'>) => number | null): Signatures {
  return statistic(1, ({ meanX: meanY, meanY: meanX, xx: yy, yy: xx, xy }) =>
    compute({ meanX, meanY, xx, yy, xy }),
  );
}

function averageAt(index: 0 | 1): Signatures {
  const member = { ...NUMERIC, fromVariant: DOUBLE };
  return [
    aggregating([member, member], 'DOUBLE or a wider DECIMAL', ({ types }) => {
      const { returns, aggregator } = averageOf(types[index]);
      const update = (state: unknown, ...pair: [Int64, Int64]): unknown =>
        aggregator.update(state, pair[index]);
      return { returns, aggregator: { ...aggregator, update } };
    }),
  ];
}

const pairCount: Aggregator<number, [number, number]> = {
  init: () => 0,
  update: (count) => count + 1,
  merge: (count, later) => count + later,
  finish: (count) => count,
};

function determination({ xx, yy, xy }: Omit<Comoments, 'n'>): number | null {
  if (xx === 0) return null;
  return yy === 0 ? 1 : (xy / Math.sqrt(xx * yy)) ** 2;
}

const STATISTICS: readonly (readonly [name: string, summary: string, example: number, Signatures])[] = [
  [
    'regr_count',
    'How many pairs have no NULL. The other regr_ functions take in only those.',
    2,
    [aggregating([DOUBLE, DOUBLE], BIGINT, () => ({ returns: BIGINT, aggregator: pairCount }))],
  ],
  [
    'regr_slope',
    'The slope of the least-squares line; NULL where x never varies.',
    2,
    fit(({ xx, xy }) => (xx === 0 ? null : xy / xx)),
  ],
  [
    'regr_intercept',
    'The y at which the least-squares line has x = 0; NULL where x never varies.',
    1,
    fit(({ meanX, meanY, xx, xy }) => (xx === 0 ? null : meanY - (xy / xx) * meanX)),
  ],
  [
    'regr_r2',
    "The share of y's variance that the least-squares line explains; NULL where x never varies.",
    1,
    fit(determination),
  ],
  ['regr_avgx', 'The mean of x.', 2, averageAt(1)],
  ['regr_avgy', 'The mean of y.', 5, averageAt(0)],
  ['regr_sxx', "The sum of the squares of x's deviations from its mean.", 2, fit(({ xx }) => xx)],
  ['regr_syy', "The sum of the squares of y's deviations from its mean.", 8, fit(({ yy }) => yy)],
  ['regr_sxy', "The sum of the products of each pair's deviations from the means.", 4, fit(({ xy }) => xy)],
];

export const regression = STATISTICS.map(([name, summary, example, signatures]) =>
  aggregate({
    name,
    parameters: ['y', 'x'],
    summary,
    examples: [[`${name}(y, x) FROM VALUES (3, 1), (7, 3), (9, NULL) AS t(y, x)`, String(example)]],
    signatures,
  }),
);
