import type { Kernel } from '../../tree/kernels.js';
import { isDatetime, isIntegral } from '../../types/traits.js';
import { type SqlType, TIMESTAMP } from '../../types/types.js';
import { warningOfFarFuture } from '../../values/traps/far-future.js';
import type { Int64, Value, ValueOf } from '../../values/value.js';
import type { CallSite, ScalarBinding, Signature } from '../definition.js';
import { exactly, type TypeClass, typeClass } from '../parameters.js';

/** A TIMESTAMP or a TIMESTAMP_NTZ. A DATE arrives too: cast it to `timestampTypeOf` its type. */
export const ANY_TIMESTAMP = typeClass<Int64>('TIMESTAMP', isDatetime, {
  fromNull: TIMESTAMP,
  fromString: TIMESTAMP,
  fromVariant: TIMESTAMP,
});

export function timestampTypeOf(type: SqlType): SqlType {
  return type.kind === 'timestamp_ntz' ? type : TIMESTAMP;
}

/** For where Spark takes one type and casts nothing to it. Untyped input is cast all the same. */
export function only<Type extends SqlType>(type: Type): TypeClass<ValueOf<Type>> {
  return { ...exactly(type), fromVariant: type };
}

/** A conversion of a call's first argument to a point in time, which warns of data that lands past 9999. */
export function fromData<Source, Result extends Value>(
  call: CallSite,
  to: SqlType,
  convert: (source: Source) => Result,
): (source: Source) => Result {
  const isData =
    call.constant(0) === undefined && call.types[0].kind !== 'decimal' && !isDatetime(call.types[0]);
  return isData ? warningOfFarFuture(convert, to) : convert;
}

/** Spark adds no BIGINT to a date. */
export function isDayCount(type: SqlType): boolean {
  return isIntegral(type) && type.kind !== 'bigint';
}

/** It wraps at 32 bits, five million years out, as in Spark. */
export function plusDays(date: number, days: number): number {
  return (date + days) | 0;
}

/** The same signature with its two operands the other way round. Its `bind` may read types alone. */
export function commuted({ parameters, returns, bind }: Signature<ScalarBinding>): Signature<ScalarBinding> {
  return {
    parameters: parameters.toReversed(),
    returns,
    bind(call) {
      const bound = bind({ ...call, types: call.types.toReversed() }) as ScalarBinding & { kernel: Kernel };
      const { kernel, casts = [] } = bound;
      return { ...bound, casts: [casts[1], casts[0]], kernel: (left, right) => kernel(right, left) };
    },
  };
}

/** Text alone, read as `type`. That counts as a cast, so `'1' - NULL` stays with the numeric signatures. */
export function textAs(type: SqlType): TypeClass<Int64> {
  return typeClass('STRING', () => false, { fromNull: type, fromString: type });
}
