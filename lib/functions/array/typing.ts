import { commonType, commonTypeOf } from '../../types/coercion.js';
import {
  innerTypes,
  isIntegral,
  isInterval,
  isOrderable,
  isText,
  isUntyped,
  sameType,
} from '../../types/traits.js';
import {
  type ArrayType,
  FLOAT,
  INT,
  type MapType,
  NUMBER,
  type SqlType,
  STRING,
  VARIANT,
} from '../../types/types.js';
import { type CallSite, mismatch } from '../definition.js';
import { typeClass } from '../parameters.js';

/** An integer no wider than INT, where Spark casts no BIGINT and no text. `bind` casts a cell to INT. */
export const STRICT_INT = typeClass<number>(
  'INT',
  (type) => (isIntegral(type) && type.kind !== 'bigint') || type.kind === 'cell',
  { fromNull: INT, fromVariant: INT },
);

/** A STRING to which Spark casts no other type. An object or array from the input serves as its JSON. */
export const STRICT_STRING = typeClass<string>('STRING', isText, { fromNull: STRING, fromVariant: STRING });

export function elementTypeAt(call: CallSite, index: number): SqlType {
  return (call.types[index] as ArrayType).element;
}

export function mapTypeAt(call: CallSite, index: number): MapType {
  return call.types[index] as MapType;
}

export function requireOrderable(call: CallSite, type: SqlType): SqlType {
  if (!isOrderable(type)) throw mismatch(call, 'elements that can be compared, which maps cannot');
  return type;
}

export function requireCommonType(call: CallSite, types: readonly SqlType[], wanted: string): SqlType {
  const common = commonTypeOf(types);
  if (!common) throw mismatch(call, wanted);
  return common;
}

/** Spark's two rules here. Neither reads text as another type, and the tight one widens no DECIMAL. */
export type Widening = 'wide' | 'tight';

/** The type in which an element or key meets another value. */
export function meetingType(call: CallSite, left: SqlType, right: SqlType, widening: Widening): SqlType {
  const common = commonType(left, right);
  if (!common || !widens(left, right, widening)) throw mismatch(call, 'values of matching types');
  const kinds = [left.kind, right.kind];
  if (widening === 'tight' && kinds.includes('float') && [left, right].some(isIntegral)) return FLOAT;
  // A cell that spells no number is merely unequal to one, so it must not be cast to NUMBER.
  return sameType(common, NUMBER) ? VARIANT : common;
}

function widens(left: SqlType, right: SqlType, widening: Widening): boolean {
  const types = [left, right];
  if (sameType(left, right) || types.some((type) => type.kind === 'void' || isUntyped(type))) return true;
  if (types.some(isText) || (widening === 'tight' && types.some(isInterval))) return false;
  if (types.some((type) => type.kind === 'decimal')) {
    return widening === 'wide' || holdsInteger(left, right) || holdsInteger(right, left);
  }
  const others = innerTypes(right);
  return innerTypes(left).every((inner, index) => widens(inner, others[index], widening));
}

function holdsInteger(decimal: SqlType, integer: SqlType): boolean {
  return isIntegral(integer) && sameType(commonType(decimal, integer) ?? integer, decimal);
}
