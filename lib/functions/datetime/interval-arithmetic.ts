import { rowError, type SqlxError } from '../../errors/error.js';
import { commonType } from '../../types/coercion.js';
import { isFloating } from '../../types/traits.js';
import { BIGINT, DAY_TIME, DOUBLE, type SqlType, YEAR_MONTH } from '../../types/types.js';
import { divideRounded, powerOfTen } from '../../values/decimal.js';
import { exactDifference, exactProduct, exactSum, fitsInt64, toInt64 } from '../../values/int64.js';
import { checkedInterval, type IntervalType, intervalOverflow } from '../../values/time/interval-fields.js';
import { wholeUnits } from '../../values/time/micros.js';
import type { Int64 } from '../../values/value.js';
import { fixed, generic, type ScalarBinding, type Signature } from '../definition.js';
import { ANY_DAY_TIME, ANY_YEAR_MONTH, NUMERIC, type TypeClass } from '../parameters.js';
import { commuted } from './operands.js';

type Operation = (left: Int64, right: Int64) => Int64;
type Signatures = Signature<ScalarBinding>[];

/** One signature for each kind of interval. */
function forBothKinds(
  make: (interval: TypeClass<Int64>, widest: IntervalType) => Signature<ScalarBinding>,
): Signatures {
  return [make(ANY_DAY_TIME, DAY_TIME), make(ANY_YEAR_MONTH, YEAR_MONTH)];
}

function unary(operate: (length: Int64) => Int64): Signatures {
  return forBothKinds((interval) =>
    generic([interval], interval.label, ({ types: [returns] }) => ({
      returns,
      kernel: (length) => checkedInterval(operate(length), returns as IntervalType),
    })),
  );
}

function additive(operate: Operation): Signatures {
  return forBothKinds((interval) =>
    generic([interval, interval], interval.label, (call) => {
      // A NULL takes the other operand's fields.
      const [left, right = left] = call.types.filter(
        (_, index) => !call.isLiteral(index) || call.constant(index) !== null,
      );
      const returns = (left ? commonType(left, right) : call.types[0]) as IntervalType;
      return { returns, kernel: (first, second) => checkedInterval(operate(first, second), returns) };
    }),
  );
}

/** Multiplying or dividing by a number. Halves round away from zero. */
function scaling(operationFor: (factor: SqlType, result: IntervalType) => Operation): Signatures {
  return forBothKinds((interval, returns) =>
    generic([interval, NUMERIC], returns, ({ types }) => {
      const operate = operationFor(types[1], returns);
      return { returns, kernel: (length, factor) => checkedInterval(operate(length, factor), returns) };
    }),
  );
}

function multiplication(factorType: SqlType, result: IntervalType): Operation {
  if (isFloating(factorType)) return (length, factor) => rounded(Number(length) * Number(factor), result);
  if (factorType.kind !== 'decimal') return exactProduct;
  const one = powerOfTen(factorType.scale);
  return (length, factor) => toInt64(divideRounded(BigInt(length) * BigInt(factor), one));
}

function division(divisorType: SqlType, result: IntervalType): Operation {
  const one = powerOfTen(divisorType.kind === 'decimal' ? divisorType.scale : 0);
  const divide: Operation = isFloating(divisorType)
    ? (length, divisor) => rounded(Number(length) / Number(divisor), result)
    : (length, divisor) => toInt64(divideRounded(BigInt(length) * one, BigInt(divisor)));
  return (length, divisor) => {
    if (Number(divisor) !== 0) return divide(length, divisor);
    throw dividedByZero();
  };
}

export function dividedByZero(): SqlxError {
  return rowError('INTERVAL_DIVIDED_BY_ZERO', 'An interval is divided by zero.', {
    hint: 'try_divide gives NULL instead.',
  });
}

function rounded(length: number, type: IntervalType): Int64 {
  if (!Number.isFinite(length)) throw intervalOverflow(type);
  const whole = Math.sign(length) * Math.round(Math.abs(length)) + 0;
  return Number.isSafeInteger(whole) ? whole : BigInt(whole);
}

function timesContained(length: Int64, part: Int64): Int64 {
  if (part === 0) {
    throw rowError('DIVIDE_BY_ZERO', 'An interval is divided by one of no length.', {
      hint: 'Put nullif around the divisor to get NULL instead.',
    });
  }
  const count = wholeUnits(length, part);
  if (fitsInt64(count)) return count;
  throw rowError('ARITHMETIC_OVERFLOW', `The quotient ${count} does not fit in BIGINT.`);
}

const negate = (length: Int64): Int64 => exactDifference(0, length);

export const intervalArithmetic = {
  '+': additive(exactSum),
  '-': additive(exactDifference),
  '*': scaling(multiplication).flatMap((signature) => [signature, commuted(signature)]),
  '/': scaling(division),
  div: forBothKinds((interval) => fixed([interval, interval], BIGINT, timesContained)),
  negative: unary(negate),
  positive: unary((length) => length),
  abs: unary((length) => (length < 0 ? negate(length) : length)),
  sign: forBothKinds((interval) => fixed([interval], DOUBLE, (length) => Math.sign(Number(length)))),
};
