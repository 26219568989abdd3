import { type DecimalType, decimalType, MAX_PRECISION } from '../../types/types.js';
import { decimalOverflow } from '../../values/cast/errors.js';
import { divideRounded, fitDecimal, formatDecimal, powerOfTen } from '../../values/decimal.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import { divisionByZero, remainderByZero, wideningHint } from './errors.js';

type Unscaled<Result = bigint> = (left: bigint, right: bigint) => Result;

/** An operator for two DECIMAL types. Its kernel takes and gives unscaled values. */
export type DecimalOperator = (
  left: DecimalType,
  right: DecimalType,
) => { readonly returns: DecimalType; readonly kernel: Unscaled };

/** The fraction digits that a result keeps, however long its whole part may be. */
const LEAST_SCALE = 6;

function wholeDigits(type: DecimalType): number {
  return type.precision - type.scale;
}

/** The type for a result of so many digits. Past 38, fraction digits give way first. */
function resultType(whole: number, scale: number): DecimalType {
  if (whole + scale <= MAX_PRECISION) return decimalType(whole + scale, scale);
  return decimalType(MAX_PRECISION, Math.max(MAX_PRECISION - whole, Math.min(scale, LEAST_SCALE)));
}

/** Rounds an exact result to its type. */
export function fitResult(unscaled: bigint, scale: number, type: DecimalType): bigint {
  const fitted = fitDecimal(unscaled, scale, type);
  if (fitted === undefined) throw decimalOverflow(formatDecimal(unscaled, scale), type, wideningHint());
  return fitted;
}

/** Brings both operands to the larger scale, where they combine as whole numbers. */
function aligned<Result>(left: DecimalType, right: DecimalType, combine: Unscaled<Result>): Unscaled<Result> {
  const scale = Math.max(left.scale, right.scale);
  const [leftFactor, rightFactor] = [powerOfTen(scale - left.scale), powerOfTen(scale - right.scale)];
  return (a, b) => combine(a * leftFactor, b * rightFactor);
}

export function decimalSum(combine: Unscaled): DecimalOperator {
  return (left, right) => {
    const scale = Math.max(left.scale, right.scale);
    const returns = resultType(Math.max(wholeDigits(left), wholeDigits(right)) + 1, scale);
    return { returns, kernel: aligned(left, right, (a, b) => fitResult(combine(a, b), scale, returns)) };
  };
}

export const decimalProduct: DecimalOperator = (left, right) => {
  const scale = left.scale + right.scale;
  const returns = resultType(wholeDigits(left) + wholeDigits(right) + 1, scale);
  return { returns, kernel: (a, b) => fitResult(a * b, scale, returns) };
};

export const decimalQuotient: DecimalOperator = (left, right) => {
  const scale = Math.max(LEAST_SCALE, left.scale + right.precision + 1);
  const returns = resultType(wholeDigits(left) + right.scale, scale);
  const [above, below] = [powerOfTen(returns.scale + right.scale), powerOfTen(left.scale)];
  return {
    returns,
    kernel(a, b) {
      if (b === 0n) throw divisionByZero(formatDecimal(a, left.scale));
      return fitResult(divideRounded(a * above, b * below), returns.scale, returns);
    },
  };
};

export function decimalRemainder(combine: Unscaled): DecimalOperator {
  return (left, right) => {
    const scale = Math.max(left.scale, right.scale);
    const returns = resultType(Math.min(wholeDigits(left), wholeDigits(right)), scale);
    const kernel = aligned(left, right, (a, b) => {
      if (b === 0n) throw remainderByZero(formatDecimal(a, scale));
      return fitResult(combine(a, b), scale, returns);
    });
    return { returns, kernel };
  };
}

/** `div`. As in Spark, a quotient that is too long for a BIGINT keeps its low 64 bits. */
export function decimalWholeQuotient(left: DecimalType, right: DecimalType): Unscaled<Int64> {
  const widest = decimalType(MAX_PRECISION, 0);
  return aligned(left, right, (a, b) => {
    if (b === 0n) throw divisionByZero(formatDecimal(a, Math.max(left.scale, right.scale)));
    return toInt64(BigInt.asIntN(64, fitResult(a / b, 0, widest)));
  });
}
