import { isFloating, isIntegral } from '../../types/traits.js';
import { BIGINT, type DecimalType, type IntegralKind, type SqlType } from '../../types/types.js';
import { decimalToDouble, fitDecimal, formatDecimal, rescale } from '../decimal.js';
import { doubleToDecimal, formatDouble, formatFloat, nearestFloat } from '../floating.js';
import { MAX_INT64, toInt64 } from '../int64.js';
import type { Int64, Present } from '../value.js';
import { castOverflow, decimalOverflow } from './errors.js';
import { type CastKernel, taking, unchanged } from './kernel.js';

export const INTEGRAL_BITS: Readonly<Record<IntegralKind, number>> = {
  tinyint: 8,
  smallint: 16,
  int: 32,
  bigint: 64,
};

/** The test of whether a whole number is in the range of an integer type. */
export function rangeTest(kind: IntegralKind): (whole: Int64) => boolean {
  const limit = 2 ** (INTEGRAL_BITS[kind] - 1);
  return (whole) => whole >= -limit && whole < limit;
}

/** How Spark prints a number of a type. */
export function numberText(type: SqlType): (value: Present) => string {
  if (type.kind === 'decimal') return (value) => formatDecimal(value as bigint, type.scale);
  if (type.kind === 'double') return (value) => formatDouble(value as number);
  return type.kind === 'float' ? (value) => formatFloat(value as number) : String;
}

/** The cast between any two of the numeric types and BOOLEAN. */
export function castNumber(from: SqlType, to: SqlType): CastKernel {
  if (from.kind === 'boolean') {
    const cast = castNumber(BIGINT, to);
    return (value) => cast(Number(value));
  }
  if (to.kind === 'boolean') return (value) => value !== 0 && value !== 0n;
  if (to.kind === 'decimal') return toDecimal(from, to);
  if (isIntegral(to)) return toIntegral(from, to);
  const scale = from.kind === 'decimal' ? from.scale : 0;
  return to.kind === 'double' ? toDouble(scale) : toFloat(scale);
}

/** What is no JavaScript number is a DECIMAL's unscaled value, or a large BIGINT. */
function toDouble(scale: number): CastKernel {
  return taking((value: number | bigint) =>
    typeof value === 'number' ? value : decimalToDouble(value, scale),
  );
}

function toFloat(scale: number): CastKernel {
  return taking((value: number | bigint) => {
    if (typeof value === 'number') return Math.fround(value);
    return nearestFloat(decimalToDouble(value, scale), () => ({ unscaled: value, scale }));
  });
}

function toIntegral(from: SqlType, to: Extract<SqlType, { kind: IntegralKind }>): CastKernel {
  if (isIntegral(from) && INTEGRAL_BITS[from.kind] <= INTEGRAL_BITS[to.kind]) return unchanged;
  const wholePart = wholePartOf(from);
  const fits = rangeTest(to.kind);
  return (value) => {
    const whole = wholePart(value);
    if (fits(whole)) return whole;
    throw castOverflow(numberText(from)(value), to);
  };
}

function wholePartOf(type: SqlType): (value: Present) => Int64 {
  if (type.kind === 'decimal') return (value) => toInt64(rescale(value as bigint, type.scale, 0, 'down'));
  return isFloating(type) ? (value) => truncate(value as number) : (value) => value as Int64;
}

/** NaN and the infinities stay as they are, and so fail every range test. */
function truncate(value: number): Int64 {
  const whole = Math.trunc(value) + 0;
  if (Number.isSafeInteger(whole) || !Number.isFinite(whole)) return whole;
  // The largest BIGINT becomes 2^63 as a DOUBLE, and Spark lets it come back.
  return whole === 2 ** 63 ? MAX_INT64 : BigInt(whole);
}

function toDecimal(from: SqlType, to: DecimalType): CastKernel {
  const fit = (value: Present, unscaled: bigint, scale: number): bigint => {
    const fitted = fitDecimal(unscaled, scale, to);
    if (fitted === undefined) throw decimalOverflow(numberText(from)(value), to);
    return fitted;
  };
  if (from.kind === 'decimal') return taking((unscaled: bigint) => fit(unscaled, unscaled, from.scale));
  if (isIntegral(from)) return taking((whole: Int64) => fit(whole, BigInt(whole), 0));
  return taking((value: number) => {
    if (!Number.isFinite(value)) return null;
    const { unscaled, scale } = doubleToDecimal(value);
    return fit(value, unscaled, scale);
  });
}
