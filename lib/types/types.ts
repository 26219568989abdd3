/** Spark's types, and two of our own for untyped input: see `CELL` and `NUMBER`. */
export type SqlType =
  | { [Kind in SimpleKind]: SimpleType<Kind> }[SimpleKind]
  | DecimalType
  | YearMonthType
  | DayTimeType
  | ArrayType
  | MapType
  | StructType
  | VariantType;

export type IntegralKind = 'tinyint' | 'smallint' | 'int' | 'bigint';
export type DatetimeKind = 'date' | 'timestamp' | 'timestamp_ntz';
type SimpleKind =
  | IntegralKind
  | DatetimeKind
  | 'void'
  | 'boolean'
  | 'float'
  | 'double'
  | 'string'
  | 'cell'
  | 'binary'
  | 'calendarInterval';

export interface SimpleType<Kind extends SimpleKind> {
  readonly kind: Kind;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
}

export const YEAR_MONTH_UNITS = ['year', 'month'] as const;
export const DAY_TIME_UNITS = ['day', 'hour', 'minute', 'second'] as const;
export type YearMonthUnit = (typeof YEAR_MONTH_UNITS)[number];
export type DayTimeUnit = (typeof DAY_TIME_UNITS)[number];

export interface YearMonthType {
  readonly kind: 'yearMonth';
  readonly from: YearMonthUnit;
  readonly to: YearMonthUnit;
}

export interface DayTimeType {
  readonly kind: 'dayTime';
  readonly from: DayTimeUnit;
  readonly to: DayTimeUnit;
}

export interface ArrayType<Element extends SqlType = SqlType> {
  readonly kind: 'array';
  readonly element: Element;
}

export interface MapType {
  readonly kind: 'map';
  readonly key: SqlType;
  readonly value: SqlType;
}

export interface Field {
  readonly name: string;
  readonly type: SqlType;
  /** For a source's column: its format vouches for the type, so a value that is not used need not be read. */
  readonly trusted?: boolean | undefined;
}

export interface StructType {
  readonly kind: 'struct';
  readonly fields: readonly Field[];
}

export interface VariantType {
  readonly kind: 'variant';
  readonly holds?: 'number';
}

/** The columns of an input. An open schema also admits any other name, as a VARIANT. */
export interface Schema {
  readonly fields: readonly Field[];
  readonly open: boolean;
}

export const VOID: SimpleType<'void'> = { kind: 'void' };
export const BOOLEAN: SimpleType<'boolean'> = { kind: 'boolean' };
export const TINYINT: SimpleType<'tinyint'> = { kind: 'tinyint' };
export const SMALLINT: SimpleType<'smallint'> = { kind: 'smallint' };
export const INT: SimpleType<'int'> = { kind: 'int' };
export const BIGINT: SimpleType<'bigint'> = { kind: 'bigint' };
export const FLOAT: SimpleType<'float'> = { kind: 'float' };
export const DOUBLE: SimpleType<'double'> = { kind: 'double' };
export const STRING: SimpleType<'string'> = { kind: 'string' };
export const BINARY: SimpleType<'binary'> = { kind: 'binary' };
export const DATE: SimpleType<'date'> = { kind: 'date' };
export const TIMESTAMP: SimpleType<'timestamp'> = { kind: 'timestamp' };
export const TIMESTAMP_NTZ: SimpleType<'timestamp_ntz'> = { kind: 'timestamp_ntz' };
export const YEAR_MONTH: YearMonthType = { kind: 'yearMonth', from: 'year', to: 'month' };
export const DAY_TIME: DayTimeType = { kind: 'dayTime', from: 'day', to: 'second' };
/** Plain INTERVAL: months, days and time together. It has no order. */
export const CALENDAR_INTERVAL: SimpleType<'calendarInterval'> = { kind: 'calendarInterval' };
export const VARIANT: VariantType = { kind: 'variant' };

/** A CSV cell or a `--param` value: text that may spell a number. Users see it as STRING. */
export const CELL: SimpleType<'cell'> = { kind: 'cell' };

/** A VARIANT known to hold a number. A cast to it reads text as the number that it spells. */
export const NUMBER: VariantType = { kind: 'variant', holds: 'number' };

export const MAX_PRECISION = 38;

export function decimalType(precision: number, scale: number): DecimalType {
  return { kind: 'decimal', precision, scale };
}

export function arrayType<Element extends SqlType>(element: Element): ArrayType<Element> {
  return { kind: 'array', element };
}

export function mapType(key: SqlType, value: SqlType): MapType {
  return { kind: 'map', key, value };
}

export function structType(fields: readonly Field[]): StructType {
  return { kind: 'struct', fields };
}
