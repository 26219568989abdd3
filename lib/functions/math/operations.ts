import { BIGINT, type IntegralKind } from '../../types/types.js';
import { INTEGRAL_BITS } from '../../values/cast/numeric.js';
import { exactDifference, exactProduct, exactSum, fitsInt64, toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import {
  type DecimalOperator,
  decimalProduct,
  decimalQuotient,
  decimalRemainder,
  decimalSum,
} from './decimal-arithmetic.js';
import { divisionByZero, overflow, remainderByZero } from './errors.js';

type WholeKernel = (left: Int64, right: Int64) => Int64;

/** One operator, for each way in which numbers are held. */
export interface Operation {
  readonly double: (left: number, right: number) => number;
  /** These two are absent where the result is a DOUBLE for such operands too. */
  readonly float?: (left: number, right: number) => number;
  readonly integral?: (kind: IntegralKind) => WholeKernel;
  readonly decimal: DecimalOperator;
}

/** Holds an exact operation to the range of a type. */
function checked(
  symbol: string,
  lenientForm: string,
  exact: WholeKernel,
): (kind: IntegralKind) => WholeKernel {
  return (kind) => {
    const limit = 2 ** (INTEGRAL_BITS[kind] - 1);
    return (left, right) => {
      const result = exact(left, right);
      if (result >= -limit && result < limit) return result;
      throw overflow(`${left} ${symbol} ${right}`, { kind }, lenientForm);
    };
  };
}

export const ADD: Operation = {
  double: (left, right) => left + right,
  float: (left, right) => Math.fround(left + right),
  integral: checked('+', 'try_add', exactSum),
  decimal: decimalSum((left, right) => left + right),
};

export const SUBTRACT: Operation = {
  double: (left, right) => left - right,
  float: (left, right) => Math.fround(left - right),
  integral: checked('-', 'try_subtract', exactDifference),
  decimal: decimalSum((left, right) => left - right),
};

export const MULTIPLY: Operation = {
  double: (left, right) => left * right,
  float: (left, right) => Math.fround(left * right),
  integral: checked('*', 'try_multiply', exactProduct),
  decimal: decimalProduct,
};

export const DIVIDE: Operation = {
  double(left, right) {
    if (right === 0) throw divisionByZero(String(left));
    return left / right;
  },
  decimal: decimalQuotient,
};

export const REMAINDER: Operation = {
  double: doubleRemainder,
  float: doubleRemainder,
  integral: () => wholeRemainder,
  decimal: decimalRemainder((left, right) => left % right),
};

export const POSITIVE_REMAINDER: Operation = {
  double: liftedRemainder((sum) => sum),
  float: liftedRemainder(Math.fround),
  integral: (kind) => (left, right) => {
    const remainder = wholeRemainder(left, right);
    if (remainder >= 0) return remainder;
    if (right > 0) return exactSum(remainder, right);
    // Spark adds a negative divisor too, and lets that sum wrap around.
    const sum = BigInt.asIntN(kind === 'bigint' ? 64 : 32, BigInt(remainder) + BigInt(right));
    return toInt64(sum % BigInt(right));
  },
  decimal: decimalRemainder((left, right) => (left % right < 0n ? (left % right) + right : left) % right),
};

function doubleRemainder(left: number, right: number): number {
  if (right === 0) throw remainderByZero(String(left));
  return left % right;
}

function liftedRemainder(round: (sum: number) => number): Operation['double'] {
  return (left, right) => {
    const remainder = doubleRemainder(left, right);
    return remainder < 0 ? round(remainder + right) % right : remainder;
  };
}

function wholeRemainder(left: Int64, right: Int64): Int64 {
  if (right === 0) throw remainderByZero(String(left));
  if (typeof left === 'number' && typeof right === 'number') return (left % right) + 0; // Never -0.
  return toInt64(BigInt(left) % BigInt(right));
}

export function wholeQuotient(left: Int64, right: Int64): Int64 {
  if (right === 0) throw divisionByZero(String(left));
  // Of two safe integers, the rounded quotient never reaches the next whole number.
  if (typeof left === 'number' && typeof right === 'number') return Math.trunc(left / right) + 0;
  const quotient = toInt64(BigInt(left) / BigInt(right));
  if (fitsInt64(quotient)) return quotient;
  throw overflow(`${left} div ${right}`, BIGINT);
}
