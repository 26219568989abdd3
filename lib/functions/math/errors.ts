import { rowError, type SqlxError } from '../../errors/error.js';
import { typeLabel } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';

export function wideningHint(lenientForm?: string): string {
  return `Cast to a wider type first${lenientForm ? `, or use ${lenientForm} to get NULL` : ''}.`;
}

/** `computation` shows its values, such as `abs(-128)`. */
export function overflow(computation: string, type: SqlType, lenientForm?: string): SqlxError {
  const reason = `The result of ${computation} is outside the range of ${typeLabel(type)}.`;
  return rowError('ARITHMETIC_OVERFLOW', reason, { hint: wideningHint(lenientForm) });
}

export function divisionByZero(dividend: string): SqlxError {
  return rowError('DIVIDE_BY_ZERO', `The value ${dividend} cannot be divided by zero.`, {
    hint: 'try_divide(x, y) gives NULL where y is zero.',
  });
}

export function remainderByZero(dividend: string): SqlxError {
  return rowError('REMAINDER_BY_ZERO', `The value ${dividend} has no remainder when divided by zero.`, {
    hint: 'try_mod(x, y) gives NULL where y is zero.',
  });
}
