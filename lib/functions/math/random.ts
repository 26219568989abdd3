import { commonType } from '../../types/coercion.js';
import { isIntegral, isNumeric, sameType } from '../../types/traits.js';
import { BIGINT, DOUBLE, type SqlType, VOID } from '../../types/types.js';
import { castNumber } from '../../values/cast/numeric.js';
import type { Int64 } from '../../values/value.js';
import {
  type Definition,
  generic,
  requireConstant,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { nullable, optional, typeClass } from '../parameters.js';
import { type RandomSource, randomSource, seedAt } from './random-source.js';

const SEED = optional(
  nullable(
    typeClass<Int64>('INT or BIGINT', ({ kind }) => kind === 'int' || kind === 'bigint', {
      fromNull: BIGINT,
      fromVariant: BIGINT,
    }),
  ),
);
const BOUND = typeClass<Int64>('NUMERIC', isNumeric, { fromNull: VOID });

function drawing(sampler: (source: RandomSource) => () => number): Signature<ScalarBinding> {
  return generic([SEED], DOUBLE, (call) => {
    const seed = seedAt(call, 0);
    return { returns: DOUBLE, start: () => sampler(randomSource(seed)) };
  });
}

/** Marsaglia's polar method, which makes two samples at a time. */
function normalSampler(source: RandomSource): () => number {
  const ready: number[] = [];
  return () => {
    while (ready.length === 0) {
      const [x, y] = [2 * source.nextDouble() - 1, 2 * source.nextDouble() - 1];
      const square = x * x + y * y;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      if (square > 0 && square < 1) ready.push(y * factor, x * factor);
    }
    return ready.pop() as number;
  };
}

/** Unlike arithmetic, `uniform` gives one of its bounds' own types. */
function uniformType(low: SqlType, high: SqlType): SqlType {
  if (low.kind === 'void' || high.kind === 'void') return DOUBLE;
  const alike = low.kind === high.kind || (isIntegral(low) && isIntegral(high));
  if (alike) return sameType(commonType(low, high) as SqlType, low) ? low : high;
  const rank = (type: SqlType): number => ['decimal', 'float', 'double'].indexOf(type.kind);
  return rank(low) > rank(high) ? low : high;
}

const uniform = generic([BOUND, BOUND, SEED], 'the wider type of the bounds', (call) => {
  for (const index of [0, 1]) requireConstant(call, index);
  const seed = seedAt(call, 2);
  const returns = uniformType(call.types[0], call.types[1]);
  const narrow = castNumber(DOUBLE, returns);
  return {
    returns,
    casts: [DOUBLE, DOUBLE],
    start() {
      const source = randomSource(seed);
      return (low, high) => narrow(Number(low) + source.nextDouble() * (Number(high) - Number(low)));
    },
  };
});

export const randomFunctions: readonly Definition[] = [
  scalar({
    name: 'rand',
    aliases: ['random'],
    parameters: ['seed'],
    summary: 'A random number from 0 up to 1. A seed makes every run give the same sequence.',
    examples: [['rand(0)', '0.7604953758285915']],
    volatile: true,
    signatures: [drawing((source) => source.nextDouble)],
  }),
  scalar({
    name: 'randn',
    parameters: ['seed'],
    summary: 'A random number from the normal distribution with mean 0 and deviation 1.',
    examples: [['randn(0)', '1.6034991609278433']],
    volatile: true,
    signatures: [drawing(normalSampler)],
  }),
  scalar({
    name: 'uniform',
    parameters: ['low', 'high', 'seed'],
    summary: 'A random number between two constants. It is whole where both are.',
    examples: [['uniform(0, 10, 0)', '7']],
    volatile: true,
    signatures: [uniform],
  }),
];
