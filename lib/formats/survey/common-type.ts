import { isFloating, isIntegral, isNumeric } from '../../types/traits.js';
import {
  BIGINT,
  DAY_TIME,
  DOUBLE,
  decimalType,
  MAX_PRECISION,
  type SqlType,
  YEAR_MONTH,
} from '../../types/types.js';

const BIGINT_DIGITS = 19;

/** The narrowest type that holds every value of two scalar types, if there is one. A DOUBLE is taken to hold a BIGINT. */
export function commonType(left: SqlType, right: SqlType): SqlType | undefined {
  if (!isNumeric(left) || !isNumeric(right)) {
    if (left.kind !== right.kind) return undefined;
    return left.kind === 'dayTime' ? DAY_TIME : left.kind === 'yearMonth' ? YEAR_MONTH : left;
  }
  if (isIntegral(left) && isIntegral(right)) return BIGINT;
  if (isFloating(left) || isFloating(right))
    return left.kind === 'decimal' || right.kind === 'decimal' ? undefined : DOUBLE;
  const [first, second] = [left, right].map((type) =>
    type.kind === 'decimal' ? type : decimalType(BIGINT_DIGITS, 0),
  );
  const scale = Math.max(first.scale, second.scale);
  const precision = scale + Math.max(first.precision - first.scale, second.precision - second.scale);
  return precision <= MAX_PRECISION ? decimalType(precision, scale) : undefined;
}
