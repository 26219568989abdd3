/** Exact sets of integers: a number's bucket says which bitmap it is in, and its position which bit. */
import { rowError } from '../../errors/error.js';
import type { Aggregator } from '../../tree/kernels.js';
import { BIGINT, BINARY } from '../../types/types.js';
import { exactDifference } from '../../values/int64.js';
import { leftOver, wholeUnits } from '../../values/time/micros.js';
import type { Int64 } from '../../values/value.js';
import { aggregate, overColumn } from '../aggregate/define.js';
import { aggregating, type Definition, fixed, scalar } from '../definition.js';
import { exactly } from '../parameters.js';

const BYTES = 4096;
const BITS = 8 * BYTES;
const BITMAP = exactly(BINARY);

function countBits(bitmap: Uint8Array): number {
  let count = 0;
  for (let byte of bitmap) for (; byte !== 0; byte &= byte - 1) count++;
  return count;
}

/** A bitmap that is too short counts as ending in zeros. */
function combining(
  start: number,
  combine: (left: number, right: number) => number,
): Aggregator<Uint8Array, [Uint8Array]> {
  function update(bitmap: Uint8Array, other: Uint8Array): Uint8Array {
    for (let at = 0; at < BYTES; at++) bitmap[at] = combine(bitmap[at], at < other.length ? other[at] : 0);
    return bitmap;
  }
  return {
    init: () => new Uint8Array(BYTES).fill(start),
    update,
    merge: update,
    finish: (bitmap) => bitmap.slice(),
  };
}

const union = combining(0, (left, right) => left | right);
const intersection = combining(0xff, (left, right) => left & right);

/** An update cannot fail, so the first position that is out of bounds waits for the end. */
const construction: Aggregator<{ bitmap: Uint8Array; stray: Int64 | null }, [Int64]> = {
  init: () => ({ bitmap: union.init(), stray: null }),
  update(state, position) {
    if (position < 0 || position >= BITS) state.stray ??= position;
    else state.bitmap[Number(position) >> 3] |= 1 << (Number(position) & 7);
    return state;
  },
  merge: (state, later) => ({
    bitmap: union.merge(state.bitmap, later.bitmap),
    stray: state.stray ?? later.stray,
  }),
  finish({ bitmap, stray }) {
    if (stray === null) return union.finish(bitmap);
    throw rowError('INVALID_BITMAP_POSITION', `The position ${stray} is not from 0 to ${BITS - 1}.`, {
      hint: 'Pass bitmap_bit_position(x), and group by bitmap_bucket_number(x).',
    });
  },
};

export const bitmapFunctions: readonly Definition[] = [
  scalar({
    name: 'bitmap_bucket_number',
    parameters: ['number'],
    summary: 'Which bitmap of 32,768 bits a number belongs in. The first holds 1 to 32,768.',
    examples: [['bitmap_bucket_number(32769)', '2']],
    signatures: [
      fixed([BIGINT], BIGINT, (number) =>
        number > 0 ? Number(wholeUnits(exactDifference(number, 1), BITS)) + 1 : wholeUnits(number, BITS),
      ),
    ],
  }),
  scalar({
    name: 'bitmap_bit_position',
    parameters: ['number'],
    summary: "A number's bit in the bitmap that it belongs in, from 0.",
    examples: [['bitmap_bit_position(32770)', '1']],
    signatures: [
      fixed([BIGINT], BIGINT, (number) =>
        leftOver(number > 0 ? exactDifference(number, 1) : exactDifference(0, number), BITS),
      ),
    ],
  }),
  scalar({
    name: 'bitmap_count',
    parameters: ['bitmap'],
    summary: 'How many bits of a bitmap are set.',
    examples: [["bitmap_count(X'0F01')", '5']],
    signatures: [fixed([BITMAP], BIGINT, countBits)],
  }),
  aggregate({
    name: 'bitmap_construct_agg',
    parameters: ['position'],
    summary: 'The bitmap of 4,096 bytes in which the bits at these positions are set.',
    examples: overColumn('bitmap_count(bitmap_construct_agg(x))', [4, 9, 4], '2'),
    signatures: [aggregating([BIGINT], BINARY, () => ({ returns: BINARY, aggregator: construction }))],
  }),
  aggregate({
    name: 'bitmap_or_agg',
    parameters: ['bitmap'],
    summary: 'The union of bitmaps.',
    examples: overColumn('bitmap_count(bitmap_or_agg(x))', ["X'03'", "X'06'"], '3'),
    signatures: [aggregating([BITMAP], BINARY, () => ({ returns: BINARY, aggregator: union }))],
  }),
  aggregate({
    name: 'bitmap_and_agg',
    parameters: ['bitmap'],
    summary: 'The intersection of bitmaps.',
    examples: overColumn('bitmap_count(bitmap_and_agg(x))', ["X'03'", "X'06'"], '1'),
    signatures: [aggregating([BITMAP], BINARY, () => ({ returns: BINARY, aggregator: intersection }))],
  }),
];
