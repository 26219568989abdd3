import { rowError } from '../../errors/error.js';
import { isIntegral, typeLabel } from '../../types/traits.js';
import { BIGINT, BOOLEAN, INT, type IntegralKind, TINYINT } from '../../types/types.js';
import { INTEGRAL_BITS } from '../../values/cast/numeric.js';
import { exactDifference, toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import {
  type Definition,
  fixed,
  generic,
  mismatch,
  prepared,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { OPERAND, operandType } from '../math/operands.js';
import { exactly, INTEGRAL } from '../parameters.js';

type Binary<Whole> = (left: Whole, right: Whole) => Whole;

function isInt32(whole: Int64): whole is number {
  return typeof whole === 'number' && (whole | 0) === whole;
}

/** JavaScript's operators take 32 bits of a `number`, so anything wider goes as a `bigint`. */
function logical(narrow: Binary<number>, wide: Binary<bigint>): Signature<ScalarBinding> {
  const kernel: Binary<Int64> = (left, right) =>
    isInt32(left) && isInt32(right) ? narrow(left, right) : toInt64(wide(BigInt(left), BigInt(right)));
  return generic([OPERAND, OPERAND], 'the wider type', (call) => {
    const type = operandType(call, INT);
    if (!isIntegral(type)) throw mismatch(call, 'integers');
    return { returns: type, casts: [type, type], kernel };
  });
}

/** The distance counts modulo the width, and bits that leave it are lost. */
function shifting(narrow: Binary<number>, wide: Binary<bigint>): Signature<ScalarBinding>[] {
  return [
    fixed([INT, INT], INT, narrow),
    fixed([BIGINT, INT], BIGINT, (whole, distance) =>
      toInt64(BigInt.asIntN(64, wide(BigInt(whole), BigInt(distance & 63)))),
    ),
  ];
}

function bitCount(whole: Int64): number {
  return BigInt.asUintN(64, BigInt(whole)).toString(2).replaceAll('0', '').length;
}

const bitAt = prepared([INTEGRAL, INT], TINYINT, ({ types: [type] }) => {
  const width = INTEGRAL_BITS[type.kind as IntegralKind];
  return (whole, position) => {
    if (position >= 0 && position < width) return Number((BigInt(whole) >> BigInt(position)) & 1n);
    const reason = `There is no bit ${position}: those of ${typeLabel(type)} go from 0 to ${width - 1}.`;
    throw rowError('INVALID_PARAMETER_VALUE', reason);
  };
});

export const bitwiseFunctions: readonly Definition[] = [
  scalar({
    name: '&',
    parameters: ['left', 'right'],
    summary: 'The bits that are set in both integers.',
    examples: [['12 & 10', '8']],
    signatures: [
      logical(
        (a, b) => a & b,
        (a, b) => a & b,
      ),
    ],
  }),
  scalar({
    name: '|',
    parameters: ['left', 'right'],
    summary: 'The bits that are set in either integer.',
    examples: [['12 | 10', '14']],
    signatures: [
      logical(
        (a, b) => a | b,
        (a, b) => a | b,
      ),
    ],
  }),
  scalar({
    name: '^',
    parameters: ['left', 'right'],
    summary: 'The bits that are set in just one of two integers.',
    examples: [['12 ^ 10', '6']],
    signatures: [
      logical(
        (a, b) => a ^ b,
        (a, b) => a ^ b,
      ),
    ],
  }),
  scalar({
    name: '~',
    parameters: ['value'],
    summary: 'The integer with every bit flipped.',
    examples: [['~5', '-6']],
    signatures: [
      generic([INTEGRAL], 'the same type', ({ types: [type] }) => ({
        returns: type,
        kernel: (whole) => exactDifference(-1, whole),
      })),
    ],
  }),
  scalar({
    name: 'shiftleft',
    parameters: ['value', 'distance'],
    summary: 'Moves the bits to the left, also written `value << distance`.',
    examples: [['shiftleft(3, 2)', '12']],
    signatures: shifting(
      (bits, by) => bits << by,
      (bits, by) => bits << by,
    ),
  }),
  scalar({
    name: 'shiftright',
    parameters: ['value', 'distance'],
    summary: 'Moves the bits to the right and keeps the sign, also written `value >> distance`.',
    examples: [['shiftright(-12, 2)', '-3']],
    signatures: shifting(
      (bits, by) => bits >> by,
      (bits, by) => bits >> by,
    ),
  }),
  scalar({
    name: 'shiftrightunsigned',
    parameters: ['value', 'distance'],
    summary: 'Moves the bits to the right and fills with zeros, also written `value >>> distance`.',
    examples: [['shiftrightunsigned(-1, 28)', '15']],
    signatures: shifting(
      (bits, by) => (bits >>> by) | 0,
      (bits, by) => BigInt.asUintN(64, bits) >> by,
    ),
  }),
  scalar({
    name: 'bit_count',
    parameters: ['value'],
    summary: 'How many bits are set in the value, taken as a BIGINT.',
    examples: [['bit_count(7), bit_count(-1)', '3, 64']],
    signatures: [fixed([INTEGRAL], INT, bitCount), fixed([exactly(BOOLEAN)], INT, Number)],
  }),
  scalar({
    name: 'bit_get',
    aliases: ['getbit'],
    parameters: ['value', 'position'],
    summary: 'The bit at a position, where 0 is the lowest.',
    examples: [['bit_get(4, 2)', '1']],
    signatures: [bitAt],
  }),
];
