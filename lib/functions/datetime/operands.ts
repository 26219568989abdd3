import type { Kernel } from '../../tree/kernels.js';
import { isDatetime, isIntegral } from '../../types/traits.js';
import { type SqlType, TIMESTAMP } from '../../types/types.js';
import type { Int64, ValueOf } from '../../values/value.js';
import type { ScalarBinding, Signature } from '../definition.js';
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
