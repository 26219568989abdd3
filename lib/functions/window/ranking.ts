import type { WindowKernel, WindowRow } from '../../tree/kernels.js';
import { DOUBLE, INT, type SqlType } from '../../types/types.js';
import { mismatch, requirePresent, type Signature, type WindowBinding } from '../definition.js';
import { exactly, optional } from '../parameters.js';
import { overOrdered, windowFunction } from './define.js';

function byOrder(compute: (row: WindowRow) => number): WindowKernel {
  return { init: () => null, compute, needsOrder: true };
}

function ranking(returns: SqlType, kernel: WindowKernel): Signature<WindowBinding>[] {
  return [{ parameters: [], returns, bind: () => ({ returns, kernel }) }];
}

/** Where the rows do not divide evenly, the first buckets hold one more. */
function bucketOf({ position, partitionSize }: WindowRow, buckets: number): number {
  const size = Math.floor(partitionSize / buckets);
  const larger = partitionSize % buckets;
  const inLarger = position < larger * (size + 1);
  return 1 + Math.floor(inLarger ? position / (size + 1) : (position - larger) / size);
}

export const rankings = [
  windowFunction({
    name: 'row_number',
    parameters: [],
    summary: "The row's position in its partition, from 1. With no ORDER BY, rows count as they arrive.",
    examples: overOrdered('row_number()', '1; 2; 3; 4'),
    signatures: ranking(INT, { init: () => null, compute: (row) => row.position + 1, looksBack: 0 }),
  }),
  windowFunction({
    name: 'rank',
    parameters: [],
    summary: 'One more than the number of rows that sort before this one, so ties leave gaps.',
    examples: overOrdered('rank()', '1; 2; 2; 4'),
    signatures: ranking(
      INT,
      byOrder((row) => row.peersStart + 1),
    ),
  }),
  windowFunction({
    name: 'dense_rank',
    parameters: [],
    summary: 'Like rank, but ties leave no gaps.',
    examples: overOrdered('dense_rank()', '1; 2; 2; 3'),
    signatures: ranking(
      INT,
      byOrder((row) => row.peerGroup + 1),
    ),
  }),
  windowFunction({
    name: 'percent_rank',
    parameters: [],
    summary: "The share of the partition's other rows that sort before this one.",
    examples: overOrdered('percent_rank()', '0; 0.3333333333333333; 0.3333333333333333; 1'),
    signatures: ranking(
      DOUBLE,
      byOrder((row) => row.peersStart / Math.max(1, row.partitionSize - 1)),
    ),
  }),
  windowFunction({
    name: 'cume_dist',
    parameters: [],
    summary: "The share of the partition's rows that sort before this one or tie with it.",
    examples: overOrdered('cume_dist()', '0.25; 0.75; 0.75; 1'),
    signatures: ranking(
      DOUBLE,
      byOrder((row) => row.peersEnd / row.partitionSize),
    ),
  }),
  windowFunction({
    name: 'ntile',
    parameters: ['buckets'],
    summary: "The row's bucket, from 1, when its partition is cut into buckets of nearly equal size.",
    examples: overOrdered('ntile(3)', '1; 1; 2; 3'),
    signatures: [
      {
        parameters: [optional(exactly(INT))],
        returns: INT,
        bind(call) {
          const buckets = call.types.length > 0 ? (requirePresent(call, 0) as number) : 1;
          if (buckets < 1) throw mismatch(call, 'at least 1 bucket');
          return { returns: INT, kernel: byOrder((row) => bucketOf(row, buckets)) };
        },
      },
    ],
  }),
];
