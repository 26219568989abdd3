import type { DatetimeKind, DayTimeType, Field, IntegralKind, SqlType, YearMonthType } from './types.js';

export function isIntegral(type: SqlType): type is Extract<SqlType, { kind: IntegralKind }> {
  return type.kind === 'int' || type.kind === 'bigint' || type.kind === 'smallint' || type.kind === 'tinyint';
}

export function isFloating(type: SqlType): boolean {
  return type.kind === 'double' || type.kind === 'float';
}

export function isNumeric(type: SqlType): boolean {
  return isIntegral(type) || isFloating(type) || type.kind === 'decimal';
}

export function isText(type: SqlType): boolean {
  return type.kind === 'string' || type.kind === 'cell';
}

export function isTimestamp({ kind }: SqlType): boolean {
  return kind === 'timestamp' || kind === 'timestamp_ntz';
}

export function isDatetime(type: SqlType): type is Extract<SqlType, { kind: DatetimeKind }> {
  return type.kind === 'date' || type.kind === 'timestamp' || type.kind === 'timestamp_ntz';
}

export function isInterval(type: SqlType): type is YearMonthType | DayTimeType {
  return type.kind === 'yearMonth' || type.kind === 'dayTime';
}

/** An interval of either kind, or one of mixed units. */
export function isAnyInterval(type: SqlType): boolean {
  return isInterval(type) || type.kind === 'calendarInterval';
}

export function isNested(type: SqlType): boolean {
  return type.kind === 'array' || type.kind === 'map' || type.kind === 'struct';
}

/** Whether what a value means is known only when it is seen. */
export function isUntyped(type: SqlType): boolean {
  return type.kind === 'variant' || type.kind === 'cell';
}

/** The types directly inside an array, map or struct. */
export function innerTypes(type: SqlType): readonly SqlType[] {
  if (type.kind === 'array') return [type.element];
  if (type.kind === 'map') return [type.key, type.value];
  return type.kind === 'struct' ? type.fields.map((field) => field.type) : [];
}

export function hasUntyped(type: SqlType): boolean {
  return isUntyped(type) || innerTypes(type).some(hasUntyped);
}

export function hasMap(type: SqlType): boolean {
  return type.kind === 'map' || innerTypes(type).some(hasMap);
}

/** Whether values can be compared. Spark compares no maps and no intervals of mixed units, at any depth. */
export function isOrderable(type: SqlType): boolean {
  return type.kind !== 'map' && type.kind !== 'calendarInterval' && innerTypes(type).every(isOrderable);
}

export function sameType(left: SqlType, right: SqlType): boolean {
  return left === right || (left.kind === right.kind && typeKey(left) === typeKey(right));
}

interface Spelling {
  leaf(type: SqlType): string;
  fieldName(name: string): string;
}

const AS_SPARK: Spelling = {
  leaf: (type) => (type.kind === 'cell' ? 'string' : type.kind),
  fieldName: (name) => name,
};

/** Names are quoted, since one such as `a:int,b` would read as two fields. */
const AS_KEY: Spelling = {
  leaf: (type) => (type.kind === 'variant' ? (type.holds ?? type.kind) : type.kind),
  fieldName: (name) => JSON.stringify(name),
};

/** The type as Spark's `typeof` spells it. */
export function typeName(type: SqlType): string {
  return spell(type, AS_SPARK);
}

/** The type as messages and DDL spell it. */
export function typeLabel(type: SqlType): string {
  return typeName(type).replace(/[a-z_]+(?![^<>,]*:)/g, (word) => word.toUpperCase());
}

/** Text that is equal for equal types only. Unlike `typeName`, it tells CELL and NUMBER apart. */
export function typeKey(type: SqlType): string {
  return spell(type, AS_KEY);
}

function spell(type: SqlType, spelling: Spelling): string {
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`;
    case 'yearMonth':
    case 'dayTime':
      return type.from === type.to ? `interval ${type.from}` : `interval ${type.from} to ${type.to}`;
    case 'calendarInterval':
      return 'interval';
    case 'array':
      return `array<${spell(type.element, spelling)}>`;
    case 'map':
      return `map<${spell(type.key, spelling)},${spell(type.value, spelling)}>`;
    case 'struct': {
      const fields = type.fields.map(
        (field) => `${spelling.fieldName(field.name)}:${spell(field.type, spelling)}`,
      );
      return `struct<${fields.join(',')}>`;
    }
    default:
      return spelling.leaf(type);
  }
}

/** Names match in any letter case: two match when their folded forms are equal. */
export function foldName(name: string): string {
  return name.toLowerCase();
}

/** The items that `name` means: those spelt exactly so, or else those in another letter case. */
export function matchName<Item extends Pick<Field, 'name'>>(items: readonly Item[], name: string): Item[] {
  const exact = items.filter((item) => item.name === name);
  return exact.length > 0 ? exact : items.filter((item) => foldName(item.name) === foldName(name));
}
