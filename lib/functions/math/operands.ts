import type { Kernel } from '../../tree/kernels.js';
import { asDecimalType, commonType } from '../../types/coercion.js';
import { isIntegral, isNumeric } from '../../types/traits.js';
import { type DecimalType, decimalType, type SqlType, STRING, VOID } from '../../types/types.js';
import { digitCount } from '../../values/decimal.js';
import type { Int64, Present, Value } from '../../values/value.js';
import { type CallSite, mismatch, type ScalarBinding } from '../definition.js';
import { typeClass } from '../parameters.js';

/** One side of an operator. A STRING or a NULL stays as it is, until the other side gives it a type. */
export const OPERAND = typeClass<Int64>('NUMERIC', isNumeric, { fromNull: VOID, fromString: STRING });

/** The type in which two operands meet. `ofNulls` is that of two untyped NULLs. */
export function operandType(call: CallSite, ofNulls: SqlType): SqlType {
  const common = commonType(call.types[0], call.types[1]);
  if (common?.kind === 'void') return ofNulls;
  if (!common || !isNumeric(common)) throw mismatch(call, 'a number on one side at least');
  return common;
}

/** The types of two exact operands as DECIMALs. Each keeps its own, and a NULL takes the other's. */
export function decimalOperands(call: CallSite, common: DecimalType): [DecimalType, DecimalType] {
  const asDecimal = (index: number): DecimalType => {
    const type = call.types[index];
    const isShortened = isIntegral(type) && type.kind !== 'tinyint' && call.isLiteral(index);
    // An untyped literal that is tried as an integer may be none.
    const value = isShortened ? (call.constant(index) ?? null) : null;
    if (value !== null) return decimalType(digitCount(BigInt(value as Int64)), 0);
    return asDecimalType(type) ?? common;
  };
  return [asDecimal(0), asDecimal(1)];
}

/** The DECIMAL that Spark casts a number to where any DECIMAL will do. */
export function nearestDecimal(type: SqlType): DecimalType {
  return asDecimalType(type) ?? (type.kind === 'float' ? decimalType(14, 7) : decimalType(30, 15));
}

/** A binding whose `casts` vouch for what its kernel takes. */
export function binding<Held extends Present>(
  casts: readonly SqlType[],
  returns: SqlType,
  kernel: (left: Held, right: Held) => Value,
): ScalarBinding {
  return { casts, returns, kernel: kernel as Kernel };
}
