import { isFloating, isNumeric } from '../types/traits.js';
import { type SqlType, VARIANT } from '../types/types.js';
import { powerOfTen } from './decimal.js';
import { numberSpelledBy } from './spelled.js';
import type { Int64, List, Present, Settings, SqlMap, Value, Variant, VariantObject } from './value.js';
import { ownType, ownValue } from './variant.js';

/** Negative, zero or positive, as the left value sorts before, with or after the right. */
export type Comparator<Operand = Present> = (left: Operand, right: Operand) => number;

/** The total order of a type's non-null values: that of ORDER BY, `min` and `sort_array`. */
export function comparatorFor(type: SqlType, settings: Settings): Comparator {
  switch (type.kind) {
    case 'string':
      return compareText as Comparator;
    case 'cell':
      return cellOrder(settings) as Comparator;
    case 'binary':
      return Buffer.compare as Comparator;
    case 'array': {
      const compare = nullsFirst(comparatorFor(type.element, settings));
      return ((left: List, right: List) => compareLists(left, right, () => compare)) as Comparator;
    }
    case 'struct': {
      const fields = type.fields.map((field) => nullsFirst(comparatorFor(field.type, settings)));
      return ((left: List, right: List) => compareLists(left, right, (index) => fields[index])) as Comparator;
    }
    case 'map':
      return objectOrder(settings) as Comparator;
    case 'variant':
      return variantOrder(settings) as Comparator;
    default:
      return compareNumbers as Comparator;
  }
}

export function nullsFirst(compare: Comparator): Comparator<Value> {
  return (left, right) => {
    if (left === null || right === null) return Number(right === null) - Number(left === null);
    return compare(left, right);
  };
}

/** As in Spark, NaN equals itself and is above every other number, and the two zeros are equal. */
export function compareNumbers(left: Int64, right: Int64): number {
  if (left < right) return -1;
  if (left > right) return 1;
  return Number(Number.isNaN(left)) - Number(Number.isNaN(right));
}

/** By code point. JavaScript's `<` goes by UTF-16 unit, which puts an emoji before U+FFFD. */
export function compareText(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (left.charCodeAt(index) !== right.charCodeAt(index)) {
      return (left.codePointAt(index) as number) - (right.codePointAt(index) as number);
    }
  }
  return left.length - right.length;
}

/** Two VARIANT numbers, compared as Spark compares their own types: exactly, unless one is a DOUBLE. */
export function compareVariantNumbers(left: Variant, right: Variant): number {
  if (typeof left === 'number' && typeof right === 'number') return compareNumbers(left, right);
  const [leftScale, rightScale] = [scaleOf(left), scaleOf(right)];
  if (leftScale === undefined || rightScale === undefined) {
    return compareNumbers(variantAsDouble(left), variantAsDouble(right));
  }
  const scaled = (number: Variant, by: number): bigint => BigInt(ownValue(number) as Int64) * powerOfTen(by);
  return compareNumbers(scaled(left, rightScale), scaled(right, leftScale));
}

const FIFTEEN_DIGITS = 10n ** 15n;

/** Whether a decimal has so few digits that its nearest DOUBLE prints, and orders, just as it does. */
export function printsAsDouble(unscaled: bigint): boolean {
  return -FIFTEEN_DIGITS < unscaled && unscaled < FIFTEEN_DIGITS;
}

/** The nearest DOUBLE to a VARIANT number. */
export function variantAsDouble(number: Variant): number {
  const scale = scaleOf(number);
  return scale ? Number(`${ownValue(number)}e-${scale}`) : Number(ownValue(number));
}

function scaleOf(number: Variant): number | undefined {
  const type = ownType(number);
  if (type.kind === 'decimal') return type.scale;
  return isFloating(type) ? undefined : 0;
}

function compareLists(left: List, right: List, at: (index: number) => Comparator<Value>): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    const order = at(index)(left[index], right[index]);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

/** Cells that spell numbers come first, in numeric order. */
function cellOrder({ decimalComma }: Settings): Comparator<string> {
  return (left, right) => {
    const leftNumber = numberSpelledBy(left, decimalComma);
    const rightNumber = numberSpelledBy(right, decimalComma);
    if (leftNumber === undefined) return rightNumber === undefined ? compareText(left, right) : 1;
    return rightNumber === undefined ? -1 : compareVariantNumbers(leftNumber, rightNumber);
  };
}

const KINDS = [
  'void',
  'boolean',
  'number',
  'date',
  'timestamp_ntz',
  'timestamp',
  'yearMonth',
  'dayTime',
  'string',
  'binary',
  'array',
  'map',
];

/** The place of a VARIANT's kind among the others. Kinds stay apart in sorting and grouping. */
export function kindRank(type: SqlType): number {
  if (isNumeric(type)) return KINDS.indexOf('number');
  return KINDS.indexOf(type.kind === 'cell' ? 'string' : type.kind);
}

function variantOrder(settings: Settings): Comparator<Variant> {
  return (left, right) => {
    if (typeof left === 'number' && typeof right === 'number') return compareNumbers(left, right);
    if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
    const [leftType, rightType] = [ownType(left), ownType(right)];
    const byKind = kindRank(leftType) - kindRank(rightType);
    if (byKind !== 0 || leftType.kind === 'void') return byKind;
    if (isNumeric(leftType)) return compareVariantNumbers(left, right);
    const type = rightType.kind === 'cell' ? rightType : leftType;
    return comparatorFor(type, settings)(ownValue(left) as Present, ownValue(right) as Present);
  };
}

/** Only a VARIANT's objects are ever ordered: by their sorted entries, so key order does not count. */
function objectOrder(settings: Settings): Comparator<SqlMap> {
  const compare = nullsFirst(comparatorFor(VARIANT, settings));
  const flattened = (object: SqlMap): List => sortedEntries(object as VariantObject).flat();
  return (left, right) => compareLists(flattened(left), flattened(right), () => compare);
}

export function sortedEntries(object: VariantObject): [string, Variant | null][] {
  return [...object].sort(([left], [right]) => compareText(left, right));
}
