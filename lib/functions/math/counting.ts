import { BIGINT, DOUBLE, INT } from '../../types/types.js';
import { exactProduct, exactSum, MAX_INT64, saturated } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { ANY_DAY_TIME, ANY_YEAR_MONTH } from '../parameters.js';

/** 21! is past the range of BIGINT. */
const LARGEST_FACTORIAL = 20;

function factorial(n: number): Int64 | null {
  if (n < 0 || n > LARGEST_FACTORIAL) return null;
  let product: Int64 = 1;
  for (let factor = 2; factor <= n; factor++) product = exactProduct(product, factor);
  return product;
}

function bucketOf(value: number, start: number, end: number, count: Int64): Int64 | null {
  const hasRange = Number.isFinite(start) && Number.isFinite(end) && start !== end;
  if (!hasRange || Number.isNaN(value) || count <= 0 || count === MAX_INT64) return null;
  if (start > end) return bucketOf(-value, -start, -end, count);
  if (value < start) return 0;
  if (value >= end) return exactSum(count, 1);
  return exactSum(saturated(Math.trunc((Number(count) * (value - start)) / (end - start))), 1);
}

function intervalBucket(value: Int64, start: Int64, end: Int64, count: Int64): Int64 | null {
  return bucketOf(Number(value), Number(start), Number(end), count);
}

export const countingFunctions: readonly Definition[] = [
  scalar({
    name: 'factorial',
    parameters: ['n'],
    summary: 'The product of the numbers from 1 to n, or NULL unless n is from 0 to 20.',
    examples: [['factorial(5)', '120']],
    signatures: [fixed([INT], BIGINT, factorial)],
  }),
  scalar({
    name: 'width_bucket',
    parameters: ['value', 'start', 'end', 'count'],
    summary:
      'Which of `count` equal parts of a range holds the value, from 1. Before the range it is 0, and past it `count + 1`.',
    examples: [['width_bucket(35, 0, 100, 10)', '4']],
    signatures: [
      fixed([DOUBLE, DOUBLE, DOUBLE, BIGINT], BIGINT, bucketOf),
      fixed([ANY_YEAR_MONTH, ANY_YEAR_MONTH, ANY_YEAR_MONTH, BIGINT], BIGINT, intervalBucket),
      fixed([ANY_DAY_TIME, ANY_DAY_TIME, ANY_DAY_TIME, BIGINT], BIGINT, intervalBucket),
    ],
  }),
];
