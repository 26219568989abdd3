/** The streaming histogram of Ben-Haim and Tom-Tov: past the number of bins, the two nearest become one. */
import { arrayType, DOUBLE, INT, structType } from '../../types/types.js';
import type { Int64 } from '../../values/value.js';
import {
  type AggregateBinding,
  aggregating,
  type CallSite,
  mismatch,
  requirePresent,
} from '../definition.js';
import { aggregate, overColumn } from './define.js';
import { fromDouble, MEASURE, toDouble } from './measures.js';
import type { Retaining } from './retaining.js';

interface Histogram {
  /** In ascending order. */
  centres: number[];
  counts: number[];
  /** The 48 bits of Java's generator, whose draws decide between pairs that are equally near. */
  seed: bigint;
}

const MULTIPLIER = 0x5deece66dn;
const SPARK_SEED = 31183n ^ MULTIPLIER;

function nextBits(histogram: Histogram, count: bigint): number {
  histogram.seed = BigInt.asUintN(48, histogram.seed * MULTIPLIER + 11n);
  return Number(histogram.seed >> (48n - count));
}

function nextDouble(histogram: Histogram): number {
  return (nextBits(histogram, 26n) * 2 ** 27 + nextBits(histogram, 27n)) / 2 ** 53;
}

/** The first of the two bins that are nearest to each other. */
function nearestPair(histogram: Histogram): number {
  const { centres } = histogram;
  let nearest = 0;
  let least = centres[1] - centres[0];
  let ties = 1;
  for (let bin = 1; bin < centres.length - 1; bin++) {
    const gap = centres[bin + 1] - centres[bin];
    if (gap < least) [nearest, least, ties] = [bin, gap, 1];
    else if (gap === least && nextDouble(histogram) <= 1 / ++ties) nearest = bin;
  }
  return nearest;
}

function trimmed(histogram: Histogram, binCount: number): Histogram {
  const { centres, counts } = histogram;
  while (centres.length > binCount) {
    const bin = nearestPair(histogram);
    const total = counts[bin] + counts[bin + 1];
    const centre = centres[bin] * (counts[bin] / total) + (centres[bin + 1] / total) * counts[bin + 1];
    centres.splice(bin, 2, centre);
    counts.splice(bin, 2, total);
  }
  return histogram;
}

function add({ centres, counts }: Histogram, centre: number, count: number): void {
  let bin = 0;
  for (let end = centres.length; bin < end; ) {
    const middle = (bin + end) >>> 1;
    if (centres[middle] >= centre) end = middle;
    else bin = middle + 1;
  }
  if (centres[bin] === centre) {
    counts[bin] += count;
  } else {
    centres.splice(bin, 0, centre);
    counts.splice(bin, 0, count);
  }
}

function bind(call: CallSite): AggregateBinding<[Int64, number]> {
  const [type] = call.types;
  const binCount = requirePresent(call, 1) as number;
  if (binCount < 2) throw mismatch(call, 'two bins or more');
  const aggregator: Retaining<Histogram, [Int64, number]> = {
    retains: true,
    entries: ({ centres }) => centres.length,
    entryBytes: () => 16,
    init: () => ({ centres: [], counts: [], seed: SPARK_SEED }),
    update(histogram, value) {
      add(histogram, toDouble(value, type), 1);
      return trimmed(histogram, binCount);
    },
    merge(histogram, later) {
      for (const [bin, centre] of later.centres.entries()) add(histogram, centre, later.counts[bin]);
      return trimmed(histogram, binCount);
    },
    finish: ({ centres, counts }) =>
      centres.length === 0 ? null : centres.map((centre, bin) => [fromDouble(centre, type), counts[bin]]),
  };
  const bin = structType([
    { name: 'x', type },
    { name: 'y', type: DOUBLE },
  ]);
  return { returns: arrayType(bin), aggregator };
}

export const histogram = aggregate({
  name: 'histogram_numeric',
  parameters: ['value', 'bins'],
  summary:
    'An approximate histogram of at most so many bins, of uneven width. Each has its centre x and its count y.',
  examples: overColumn('histogram_numeric(x, 2)', [1, 3, 10], '[{"x":2,"y":2},{"x":10,"y":1}]'),
  signatures: [aggregating([MEASURE, INT], 'ARRAY<STRUCT<x, y>>', bind)],
});
