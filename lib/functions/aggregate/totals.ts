import { rowError, type SqlxError } from '../../errors/error.js';
import type { Aggregator } from '../../tree/kernels.js';
import { isFloating, isInterval, typeLabel } from '../../types/traits.js';
import { BIGINT, decimalType, MAX_PRECISION, type SqlType } from '../../types/types.js';
import { fitsPrecision, rescale } from '../../values/decimal.js';
import { exactSum, fitsInt64 } from '../../values/int64.js';
import { variantAsDouble } from '../../values/order.js';
import type { Int64, Value, Variant } from '../../values/value.js';
import { doubleVariant, ownType, ownValue } from '../../values/variant.js';

// Totals are objects that change in place, because V8 then updates a DOUBLE without allocating.
interface Total<Sum> {
  count: number;
  sum: Sum;
}

export function doubleTotal(
  finish: (sum: number, count: number) => Value,
): Aggregator<Total<number>, [Int64]> {
  return {
    init: () => ({ count: 0, sum: 0 }),
    update(total, value) {
      total.count++;
      total.sum += Number(value);
      return total;
    },
    merge(total, later) {
      total.count += later.count;
      total.sum += later.sum;
      return total;
    },
    finish: ({ sum, count }) => (count === 0 ? null : finish(sum, count)),
  };
}

/** The sum of whole numbers, however large: BIGINTs, unscaled DECIMALs, months or microseconds. */
export function exactTotal(finish: (sum: Int64, count: number) => Value): Aggregator<Total<Int64>, [Int64]> {
  function add(total: Total<Int64>, sum: Int64, count: number): Total<Int64> {
    total.count += count;
    total.sum = exactSum(total.sum, sum);
    return total;
  }
  return {
    // The other order of fields keeps V8's layout for a sum that may be a bigint apart from a DOUBLE's.
    init: () => ({ sum: 0, count: 0 }),
    update: (total, value) => add(total, value, 1),
    merge: (total, later) => add(total, later.sum, later.count),
    finish: ({ sum, count }) => (count === 0 ? null : finish(sum, count)),
  };
}

/** An exact sum as a value of `type`, or an error where it does not fit. */
export function checkedSum(sum: Int64, type: SqlType): Int64 {
  if (type.kind === 'decimal') {
    if (fitsPrecision(BigInt(sum), type.precision)) return BigInt(sum);
  } else if (type.kind === 'yearMonth' ? sum >= -(2 ** 31) && sum < 2 ** 31 : fitsInt64(sum)) {
    return sum;
  }
  throw overflow(type);
}

function overflow(type: SqlType): SqlxError {
  const reason = `The sum is too large for ${typeLabel(type)}.`;
  const hint = 'try_sum and try_avg give NULL instead.';
  return isInterval(type)
    ? rowError('INTERVAL_ARITHMETIC_OVERFLOW', reason, { hint })
    : rowError('ARITHMETIC_OVERFLOW', reason, { hint: `${hint} A cast to DOUBLE gives a rounded sum.` });
}

/** The widest kind of number in a sum so far. */
const [NONE, WHOLE, DECIMAL, FLOATING] = [0, 1, 2, 3];

interface MixedTotal {
  widest: number;
  /** Of all the values, in order, in case a later one is a DOUBLE. */
  rounded: number;
  unscaled: Int64;
  scale: number;
}

function addExact(total: MixedTotal, unscaled: Int64, scale: number): void {
  const common = Math.max(total.scale, scale);
  const aligned = (whole: Int64, from: number): Int64 =>
    from === common ? whole : rescale(BigInt(whole), from, common);
  total.unscaled = exactSum(aligned(total.unscaled, total.scale), aligned(unscaled, scale));
  total.scale = common;
}

/** The sum of untyped numbers: exact while they are whole or DECIMAL, and a DOUBLE once one is not. */
export const mixedTotal: Aggregator<MixedTotal, [Variant]> = {
  init: () => ({ widest: NONE, rounded: 0, unscaled: 0, scale: 0 }),
  update(total, number) {
    total.rounded += typeof number === 'number' ? number : variantAsDouble(number);
    if (total.widest === FLOATING) return total;
    const type = ownType(number);
    if (type.kind === 'decimal') {
      total.widest = DECIMAL;
      addExact(total, ownValue(number) as Int64, type.scale);
    } else if (isFloating(type)) {
      total.widest = FLOATING;
    } else if (total.widest === DECIMAL) {
      addExact(total, ownValue(number) as Int64, 0);
    } else {
      total.widest = WHOLE;
      total.unscaled = exactSum(total.unscaled, ownValue(number) as Int64);
    }
    return total;
  },
  merge(total, later) {
    total.widest = Math.max(total.widest, later.widest);
    total.rounded += later.rounded;
    addExact(total, later.unscaled, later.scale);
    return total;
  },
  finish({ widest, rounded, unscaled, scale }) {
    if (widest === NONE) return null;
    if (widest === FLOATING) return doubleVariant(rounded);
    if (widest === WHOLE) return checkedSum(unscaled, BIGINT);
    const type = decimalType(MAX_PRECISION, scale);
    return { type, value: checkedSum(unscaled, type) };
  },
};
