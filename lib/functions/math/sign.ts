import { isFloating, isIntegral } from '../../types/traits.js';
import { DOUBLE, type SqlType } from '../../types/types.js';
import { rangeTest } from '../../values/cast/numeric.js';
import type { Int64 } from '../../values/value.js';
import { timeArithmetic } from '../datetime/arithmetic.js';
import {
  type Definition,
  fixed,
  generic,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { NUMERIC } from '../parameters.js';
import { overflow } from './errors.js';

type Unary = (value: Int64) => Int64;

function keepingType(kernelFor: (type: SqlType) => Unary): Signature<ScalarBinding> {
  return generic([NUMERIC], 'the same type', ({ types: [type] }) => ({
    returns: type,
    kernel: kernelFor(type),
  }));
}

/** The least integer of a type has no opposite in it. */
function negation(type: SqlType, name: string): Unary {
  if (!isIntegral(type)) return (value) => -value;
  const fits = rangeTest(type.kind);
  return (value) => {
    if (!fits(-value)) throw overflow(`${name}(${value})`, type);
    return value === 0 ? 0 : -value;
  };
}

function absolute(type: SqlType): Unary {
  if (isFloating(type)) return Math.abs as Unary;
  const negate = negation(type, 'abs');
  return (value) => (value < 0 ? negate(value) : value);
}

export const signFunctions: readonly Definition[] = [
  scalar({
    name: 'abs',
    parameters: ['value'],
    summary: 'The value without its sign.',
    examples: [['abs(-2.5)', '2.5']],
    signatures: [keepingType(absolute), ...timeArithmetic.abs],
  }),
  scalar({
    name: 'negative',
    parameters: ['value'],
    summary: 'The value with the opposite sign, also written `-value`.',
    examples: [['negative(3)', '-3']],
    signatures: [keepingType((type) => negation(type, '-')), ...timeArithmetic.negative],
  }),
  scalar({
    name: 'positive',
    parameters: ['value'],
    summary: 'The value as it is, also written `+value`.',
    examples: [['positive(-3)', '-3']],
    signatures: [keepingType(() => (value) => value), ...timeArithmetic.positive],
  }),
  scalar({
    name: 'sign',
    aliases: ['signum'],
    parameters: ['value'],
    summary: '-1, 0 or 1, as the value is below, at or above zero.',
    examples: [['sign(-40)', '-1']],
    signatures: [fixed([DOUBLE], DOUBLE, Math.sign), ...timeArithmetic.sign],
  }),
];
