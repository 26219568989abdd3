import { arrayType, DOUBLE, type SqlType } from '../../types/types.js';
import type { List, Value } from '../../values/value.js';
import { type CallSite, mismatch, requirePresent } from '../definition.js';

/** A percentile's parameter is one fraction or an array of them. */
export const FRACTION_TYPES = [DOUBLE, arrayType(DOUBLE)] as const;

export interface Fractions {
  /** The call's type, from that of one percentile. */
  returns(type: SqlType): SqlType;
  /** The call's value, from the value at each fraction. */
  answer(valueAt: (fraction: number) => Value): Value;
}

export function fractionsAt(call: CallSite, index: number): Fractions {
  const given = requirePresent(call, index) as number | List;
  const fractions = typeof given === 'number' ? [given] : given;
  if (!fractions.every(isFraction)) throw mismatch(call, 'fractions from 0 to 1');
  if (typeof given === 'number') return { returns: (type) => type, answer: (valueAt) => valueAt(given) };
  return { returns: arrayType, answer: (valueAt) => (fractions.length > 0 ? fractions.map(valueAt) : null) };
}

function isFraction(value: Value): value is number {
  return typeof value === 'number' && value >= 0 && value <= 1;
}
