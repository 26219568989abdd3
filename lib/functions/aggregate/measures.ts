/** The values that approximate aggregates keep as DOUBLEs. */
import { isDatetime, isInterval, isNumeric } from '../../types/traits.js';
import { DOUBLE, type SqlType } from '../../types/types.js';
import { type Decimal, decimalToDouble, parseDecimal, rescale } from '../../values/decimal.js';
import { saturated } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import { typeClass } from '../parameters.js';

export const MEASURE = typeClass<Int64>(
  'NUMERIC, DATE, TIMESTAMP or INTERVAL',
  (type) => isNumeric(type) || isDatetime(type) || isInterval(type),
  { fromNull: DOUBLE, fromString: DOUBLE, fromVariant: DOUBLE },
);

export function toDouble(value: Int64, type: SqlType): number {
  return type.kind === 'decimal' ? decimalToDouble(value as bigint, type.scale) : Number(value);
}

export function fromDouble(value: number, type: SqlType): Int64 {
  if (type.kind === 'double') return value;
  if (type.kind === 'float') return Math.fround(value);
  if (type.kind !== 'decimal') return saturated(value);
  const { unscaled, scale } = parseDecimal(String(value)) as Decimal;
  return rescale(unscaled, scale, type.scale);
}
