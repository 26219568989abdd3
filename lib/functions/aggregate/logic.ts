import type { Aggregator } from '../../tree/kernels.js';
import { BOOLEAN } from '../../types/types.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64, Present } from '../../values/value.js';
import { type AggregateBinding, aggregating, type Signature } from '../definition.js';
import { INTEGRAL } from '../parameters.js';
import { aggregate, overColumn } from './define.js';

/** Combines values of one type with an associative operation. */
function reducing<Item extends Present>(
  combine: (left: Item, right: Item) => Item,
): Aggregator<Item | null, [Item]> {
  const update = (state: Item | null, item: Item): Item => (state === null ? item : combine(state, item));
  return {
    init: () => null,
    update,
    merge: (state, later) => (later === null ? state : update(state, later)),
    finish: (state) => state,
  };
}

function logical(combine: (left: boolean, right: boolean) => boolean): Signature<AggregateBinding>[] {
  return [aggregating([BOOLEAN], BOOLEAN, () => ({ returns: BOOLEAN, aggregator: reducing(combine) }))];
}

function bitwise(combine: (left: bigint, right: bigint) => bigint): Signature<AggregateBinding>[] {
  return [
    aggregating([INTEGRAL], "the argument's type", ({ types }) => ({
      returns: types[0],
      aggregator: reducing<Int64>((left, right) => toInt64(combine(BigInt(left), BigInt(right)))),
    })),
  ];
}

export const logic = [
  aggregate({
    name: 'bool_and',
    aliases: ['every'],
    parameters: ['condition'],
    summary: 'Whether the condition is true in all rows where it is not NULL.',
    examples: overColumn('bool_and(x > 1)', [1, 2], 'false'),
    signatures: logical((left, right) => left && right),
  }),
  aggregate({
    name: 'bool_or',
    aliases: ['any', 'some'],
    parameters: ['condition'],
    summary: 'Whether the condition is true in at least one row.',
    examples: overColumn('bool_or(x > 1)', [1, 2], 'true'),
    signatures: logical((left, right) => left || right),
  }),
  aggregate({
    name: 'bit_and',
    parameters: ['value'],
    summary: 'The bits that are set in every value.',
    examples: overColumn('bit_and(x)', [6, 3], '2'),
    signatures: bitwise((left, right) => left & right),
  }),
  aggregate({
    name: 'bit_or',
    parameters: ['value'],
    summary: 'The bits that are set in any value.',
    examples: overColumn('bit_or(x)', [6, 3], '7'),
    signatures: bitwise((left, right) => left | right),
  }),
  aggregate({
    name: 'bit_xor',
    parameters: ['value'],
    summary: 'The bits that are set in an odd number of values.',
    examples: overColumn('bit_xor(x)', [6, 3], '5'),
    signatures: bitwise((left, right) => left ^ right),
  }),
];
