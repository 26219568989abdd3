import { commonType } from '../../types/coercion.js';
import { isOrderable, isText, isUntyped } from '../../types/traits.js';
import { arrayType, type Field, type SqlType, structType, VARIANT } from '../../types/types.js';
import { comparatorFor } from '../../values/order.js';
import type { List, Present, Settings, Value, Variant } from '../../values/value.js';
import { type CallSite, mismatch } from '../definition.js';
import { UntypedComparison } from './untyped.js';

export type Equality<Operand = Present> = (left: Operand, right: Operand) => boolean;

/** The type in which two values are compared. Struct fields pair by position, whatever their names. */
export function comparisonType(left: SqlType, right: SqlType): SqlType | undefined {
  if (left.kind === 'array' && right.kind === 'array') {
    const element = comparisonType(left.element, right.element);
    return element && arrayType(element);
  }
  if (left.kind === 'struct' && right.kind === 'struct' && left.fields.length === right.fields.length) {
    const fields = left.fields.map(({ name, type }, index) => ({
      name,
      type: comparisonType(type, right.fields[index].type),
    }));
    return fields.every((field): field is Field => field.type !== undefined) ? structType(fields) : undefined;
  }
  const textOrNull = (type: SqlType): boolean => isText(type) || type.kind === 'void';
  if ((isUntyped(left) || isUntyped(right)) && !(textOrNull(left) && textOrNull(right))) return VARIANT;
  const common = commonType(left, right);
  return common && isOrderable(common) ? common : undefined;
}

export function requireComparisonType(call: CallSite): SqlType {
  const type = comparisonType(call.types[0], call.types[1]);
  if (!type) throw mismatch(call, 'two values of one kind, other than maps');
  return type;
}

/** `=` for two values of one type. Inside arrays and structs, as in Spark, NULL equals NULL. */
export function equalityFor(type: SqlType, settings: Settings): Equality {
  switch (type.kind) {
    case 'variant': {
      const untyped = UntypedComparison.under(settings);
      return (left, right) => left === right || untyped.equal(left as Variant, right as Variant);
    }
    case 'array': {
      const equal = nullSafe(equalityFor(type.element, settings));
      const sameLists = (left: List, right: List): boolean =>
        left.length === right.length && left.every((element, index) => equal(element, right[index]));
      return sameLists as Equality;
    }
    case 'struct': {
      const fields = type.fields.map((field) => nullSafe(equalityFor(field.type, settings)));
      return (left, right) =>
        fields.every((equal, index) => equal((left as List)[index], (right as List)[index]));
    }
    case 'float':
    case 'double':
    case 'binary':
    case 'map': {
      const compare = comparatorFor(type, settings);
      return (left, right) => compare(left, right) === 0;
    }
    default:
      return (left, right) => left === right;
  }
}

export function nullSafe(equal: Equality): Equality<Value> {
  return (left, right) => (left === null || right === null ? left === right : equal(left, right));
}
