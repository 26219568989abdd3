import type { ArrayType, SqlType } from '../types/types.js';

/** A `number` while it is a safe integer and a `bigint` beyond, so that `===` compares two of them. */
export type Int64 = number | bigint;

/**
 * A value at run time; its SQL type says which form it has. Values are never mutated, and are
 * plain data, so that they survive the trip to a worker thread.
 */
export type Value = Present | null;
export type Present = boolean | Int64 | string | Uint8Array | List | SqlMap | Boxed;

/** An ARRAY's elements, or a STRUCT's fields in order. */
export type List = readonly Value[];
export type SqlMap = ReadonlyMap<Present, Value>;

/**
 * What JSON can hold, as JavaScript holds it: a safe integer or a `bigint` is a whole number, and
 * any other `number` a DOUBLE. Whatever that cannot say is boxed.
 */
export type Variant = boolean | Int64 | string | VariantArray | VariantObject | Boxed;
export type VariantArray = readonly (Variant | null)[];
export type VariantObject = ReadonlyMap<string, Variant | null>;

/** A VARIANT's content with its type, and with the form that it came in, for passing on unchanged. */
export interface Boxed {
  readonly type: SqlType;
  readonly value: Value;
  /** Its JSON text, where writing `value` would give other text: `58.90`, `"\u00e9"`. */
  readonly spelling?: string;
  /** The JavaScript value that it was read from. */
  readonly host?: unknown;
}

interface Representations {
  void: never;
  boolean: boolean;
  tinyint: number;
  smallint: number;
  int: number;
  bigint: Int64;
  /** Already rounded by `Math.fround`. */
  float: number;
  double: number;
  /** Unscaled: 1.50 as DECIMAL(3,2) is `150n`. */
  decimal: bigint;
  string: string;
  cell: string;
  binary: Uint8Array;
  /** Days since 1970. */
  date: number;
  /** Microseconds since 1970. */
  timestamp: Int64;
  timestamp_ntz: Int64;
  /** Months. */
  yearMonth: number;
  /** Microseconds. */
  dayTime: Int64;
  /** Its text, as in `1 months 2 days`. */
  calendarInterval: string;
  array: List;
  map: SqlMap;
  struct: List;
  variant: Variant;
}

/** The form of a non-null value of a SQL type. */
export type ValueOf<Type extends SqlType> = SqlType extends Type
  ? Present
  : Type extends ArrayType<infer Element>
    ? readonly (ValueOf<Element> | null)[]
    : Representations[Type['kind']];

/** What a query fixes for all of its rows. */
export interface Settings {
  /** An IANA name or an offset. */
  readonly timeZone: string;
  /** What `now()` gives. */
  readonly now: Int64;
  /** Whether untyped text spells 2.5 as `2,5`. */
  readonly decimalComma: boolean;
  /** The most milliseconds for compiling, and for any one record. */
  readonly maxTime?: number | undefined;
}
