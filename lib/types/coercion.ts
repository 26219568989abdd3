import {
  foldName,
  isAnyInterval,
  isDatetime,
  isIntegral,
  isNested,
  isNumeric,
  isText,
  isUntyped,
  sameType,
} from './traits.js';
import {
  arrayType,
  BIGINT,
  CELL,
  DAY_TIME_UNITS,
  type DecimalType,
  DOUBLE,
  decimalType,
  type Field,
  MAX_PRECISION,
  mapType,
  NUMBER,
  type SqlType,
  type StructType,
  structType,
  VARIANT,
  VOID,
  YEAR_MONTH_UNITS,
} from './types.js';

const INTEGRAL_DIGITS = { tinyint: 3, smallint: 5, int: 10, bigint: 20 };
const DATETIME_WIDTH = { date: 0, timestamp_ntz: 1, timestamp: 2 };

/** The DECIMAL that holds every value of an exact numeric type. */
export function asDecimalType(type: SqlType): DecimalType | undefined {
  if (type.kind === 'decimal') return type;
  return isIntegral(type) ? decimalType(INTEGRAL_DIGITS[type.kind], 0) : undefined;
}

/** Whether an argument of type `from` is cast unasked where `to` is wanted: Spark's ANSI rule. */
export function castsImplicitly(from: SqlType, to: SqlType): boolean {
  if (from.kind === 'void' || from.kind === 'variant' || sameType(from, to)) return true;
  if (from.kind === 'array' && to.kind === 'array') return castsImplicitly(from.element, to.element);
  if (from.kind === 'map' && to.kind === 'map') {
    return castsImplicitly(from.key, to.key) && castsImplicitly(from.value, to.value);
  }
  if (isNested(from) || isNested(to) || to.kind === 'variant') return false;
  if (isText(from) || to.kind === 'string') return true;
  if (isNumeric(from)) return isNumeric(to);
  return isDatetime(from) ? isDatetime(to) : from.kind === to.kind;
}

/** The type in which values of all `types` can meet, as in CASE, `coalesce` or `array`. */
export function commonTypeOf(types: readonly SqlType[]): SqlType | undefined {
  let common: SqlType | undefined = VOID;
  for (const type of types) common = common && commonType(common, type);
  return common;
}

export function commonType(left: SqlType, right: SqlType): SqlType | undefined {
  if (right.kind === 'void' || sameType(left, right)) return left;
  if (left.kind === 'void') return right;
  if (isUntyped(left) || isUntyped(right)) return withUntyped(left, right);
  if (left.kind === 'string') return withString(right);
  if (right.kind === 'string') return withString(left);
  if (isNumeric(left) && isNumeric(right)) return widerNumber(left, right);
  if (isDatetime(left) && isDatetime(right)) {
    return DATETIME_WIDTH[left.kind] > DATETIME_WIDTH[right.kind] ? left : right;
  }
  if (left.kind === 'dayTime' && right.kind === 'dayTime') {
    return { kind: 'dayTime', ...unitsCovering(DAY_TIME_UNITS, left, right) };
  }
  if (left.kind === 'yearMonth' && right.kind === 'yearMonth') {
    return { kind: 'yearMonth', ...unitsCovering(YEAR_MONTH_UNITS, left, right) };
  }
  return commonNested(left, right);
}

function withUntyped(left: SqlType, right: SqlType): SqlType | undefined {
  const numberLike = (type: SqlType): boolean =>
    isNumeric(type) || type.kind === 'cell' || sameType(type, NUMBER);
  if (numberLike(left) && numberLike(right)) return NUMBER;
  if (left.kind === 'variant' || right.kind === 'variant') return VARIANT;
  const other = left.kind === 'cell' ? right : left;
  return other.kind === 'string' ? CELL : withString(other);
}

function withString(other: SqlType): SqlType | undefined {
  if (isIntegral(other)) return BIGINT;
  if (isNumeric(other)) return DOUBLE;
  return isNested(other) || isAnyInterval(other) ? undefined : other;
}

function widerNumber(left: SqlType, right: SqlType): SqlType {
  const [a, b] = [asDecimalType(left), asDecimalType(right)];
  if (!a || !b) return DOUBLE;
  if (isIntegral(left) && isIntegral(right)) return a.precision > b.precision ? left : right;
  // Past 38 digits Spark keeps the whole part and gives up fraction digits.
  const whole = Math.max(a.precision - a.scale, b.precision - b.scale);
  const scale = Math.min(Math.max(a.scale, b.scale), MAX_PRECISION - whole);
  return decimalType(whole + scale, scale);
}

function unitsCovering<Unit>(
  units: readonly Unit[],
  ...ranges: { from: Unit; to: Unit }[]
): { from: Unit; to: Unit } {
  const positions = ranges.flatMap(({ from, to }) => [units.indexOf(from), units.indexOf(to)]);
  return { from: units[Math.min(...positions)], to: units[Math.max(...positions)] };
}

function commonNested(left: SqlType, right: SqlType): SqlType | undefined {
  if (left.kind === 'array' && right.kind === 'array') {
    const element = commonType(left.element, right.element);
    return element && arrayType(element);
  }
  if (left.kind === 'map' && right.kind === 'map') {
    const [key, value] = [commonType(left.key, right.key), commonType(left.value, right.value)];
    return key && value && mapType(key, value);
  }
  return left.kind === 'struct' && right.kind === 'struct' ? commonStruct(left, right) : undefined;
}

function commonStruct(left: StructType, right: StructType): SqlType | undefined {
  if (left.fields.length !== right.fields.length) return undefined;
  const fields: Field[] = [];
  for (const [index, { name, type }] of left.fields.entries()) {
    const other = right.fields[index];
    const common = foldName(name) === foldName(other.name) && commonType(type, other.type);
    if (!common) return undefined;
    fields.push({ name, type: common });
  }
  return structType(fields);
}
