import type { Callback } from '../tree/kernels.js';
import { isIntegral, isNumeric, isOrderable, sameType, typeLabel } from '../types/traits.js';
import { arrayType, DAY_TIME, DOUBLE, INT, mapType, type SqlType, VOID, YEAR_MONTH } from '../types/types.js';
import type { Int64, List, Present, SqlMap, ValueOf } from '../values/value.js';
import { VARIANT_ARRAY, VARIANT_OBJECT } from '../values/variant.js';

/** A parameter that takes several types, each as it is. `Held` is what the kernel then receives. */
export interface TypeClass<Held = unknown> {
  readonly kind: 'class';
  readonly label: string;
  accepts(type: SqlType): boolean;
  /** What an untyped NULL, or a STRING, is cast to. A STRING is refused where this says nothing. */
  readonly fromNull: SqlType;
  readonly fromString?: SqlType;
  /** What a VARIANT is cast to. Where this says nothing, the call dispatches on its value. */
  readonly fromVariant?: SqlType;
  /** Never set: it carries `Held` for the compiler. */
  readonly held?: Held;
}

/** A type stands for itself, and for whatever Spark casts to it unasked. */
export type Accepted = SqlType | TypeClass;

export interface Nullable<Inner extends Accepted = Accepted> {
  readonly kind: 'nullable';
  readonly inner: Inner;
}

export interface Repeated<
  Kind extends 'optional' | 'rest',
  Inner extends Accepted | Nullable = Accepted | Nullable,
> {
  readonly kind: Kind;
  readonly inner: Inner;
}

export type Parameter = Accepted | Nullable | Repeated<'optional'> | Repeated<'rest'>;

/** The kernel sees a NULL here. Anywhere else, a NULL makes the result NULL without a call. */
export function nullable<Inner extends Accepted>(inner: Inner): Nullable<Inner> {
  return { kind: 'nullable', inner };
}

export function optional<Inner extends Accepted | Nullable>(inner: Inner): Repeated<'optional', Inner> {
  return { kind: 'optional', inner };
}

/** Any number of arguments, none included. */
export function rest<Inner extends Accepted | Nullable>(inner: Inner): Repeated<'rest', Inner> {
  return { kind: 'rest', inner };
}

type Received<Item> =
  Item extends Nullable<infer Inner>
    ? Received<Inner> | null
    : Item extends TypeClass<infer Held>
      ? Held
      : Item extends SqlType
        ? ValueOf<Item>
        : never;

/** The arguments of the kernel for a list of parameters. */
export type Arguments<Items> = Items extends readonly [infer First, ...infer Others]
  ? First extends Repeated<'rest', infer Inner>
    ? Received<Inner>[]
    : First extends Repeated<'optional', infer Inner>
      ? [Received<Inner>?, ...Arguments<Others>]
      : [Received<First>, ...Arguments<Others>]
  : [];

export function typeClass<Held>(
  label: string,
  accepts: (type: SqlType) => boolean,
  casts: Pick<TypeClass, 'fromNull' | 'fromString' | 'fromVariant'>,
): TypeClass<Held> {
  return { kind: 'class', label, accepts, ...casts };
}

/** One type, to which nothing is cast but NULL. */
export function exactly<Type extends SqlType>(type: Type): TypeClass<ValueOf<Type>> {
  return typeClass(typeLabel(type), (given) => sameType(given, type), { fromNull: type });
}

const ofKind = (kind: SqlType['kind']) => (type: SqlType) => type.kind === kind;

/** Any type. A VARIANT or a cell arrives as it is. */
export const ANY = typeClass<Present>('ANY', () => true, { fromNull: VOID });
/** Any type. A VARIANT arrives as a value of its own type, and a cell as a STRING. */
export const ANY_TYPED = typeClass<Present>(
  'ANY',
  (type) => type.kind !== 'variant' && type.kind !== 'cell',
  { fromNull: VOID },
);
export const ORDERABLE = typeClass<Present>('ANY', isOrderable, { fromNull: VOID });
export const NUMERIC = typeClass<Int64>('NUMERIC', isNumeric, { fromNull: DOUBLE, fromString: DOUBLE });
export const INTEGRAL = typeClass<Int64>('INTEGRAL', isIntegral, { fromNull: INT });
export const ANY_YEAR_MONTH = typeClass<number>('YEAR-MONTH INTERVAL', ofKind('yearMonth'), {
  fromNull: YEAR_MONTH,
});
export const ANY_DAY_TIME = typeClass<Int64>('DAY-TIME INTERVAL', ofKind('dayTime'), { fromNull: DAY_TIME });
export const ANY_ARRAY = typeClass<List>('ARRAY', ofKind('array'), {
  fromNull: arrayType(VOID),
  fromVariant: VARIANT_ARRAY,
});
export const ANY_MAP = typeClass<SqlMap>('MAP', ofKind('map'), {
  fromNull: mapType(VOID, VOID),
  fromVariant: VARIANT_OBJECT,
});
/** A lambda. `bind` gives its parameters their types, with `call.lambda`. */
export const LAMBDA = typeClass<Callback>('LAMBDA', () => false, { fromNull: VOID });
