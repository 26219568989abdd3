import type { Aggregator } from '../../tree/kernels.js';
import { BIGINT, BOOLEAN } from '../../types/types.js';
import { aggregating } from '../definition.js';
import { ANY, rest } from '../parameters.js';
import { aggregate, overColumn } from './define.js';

function counter<Args extends unknown[]>(
  update: (count: number, ...args: Args) => number,
): Aggregator<number, Args> {
  return { init: () => 0, update, merge: (count, later) => count + later, finish: (count) => count };
}

export const counts = [
  aggregate({
    name: 'count',
    parameters: ['value'],
    summary: 'The number of rows in which no argument is NULL; count(*) counts every row.',
    examples: overColumn('count(*), count(x), count(DISTINCT x)', [1, 1, 'NULL'], '3, 2, 1'),
    signatures: [
      aggregating([rest(ANY)], BIGINT, () => ({
        returns: BIGINT,
        aggregator: counter((count) => count + 1),
      })),
    ],
  }),
  aggregate({
    name: 'count_if',
    parameters: ['condition'],
    summary: 'The number of rows in which the condition is true.',
    examples: overColumn('count_if(x > 1)', [1, 2, 3], '2'),
    signatures: [
      aggregating([BOOLEAN], BIGINT, () => ({
        returns: BIGINT,
        aggregator: counter((count, holds: boolean) => (holds ? count + 1 : count)),
      })),
    ],
  }),
];
