import { queryError, type SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { Aggregator, Kernel, RowsKernel, WindowKernel } from '../tree/kernels.js';
import type { SortDirection } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { typeLabel } from '../types/traits.js';
import type { Field, SqlType } from '../types/types.js';
import type { FieldWatch } from '../values/traps/missing-field.js';
import type { List, Present, Settings, Value, ValueOf } from '../values/value.js';
import type { Arguments, Parameter } from './parameters.js';

/** The one description of a function. The analyzer, both evaluators, the docs and the tests read it. */
export type Definition =
  ScalarDefinition | AggregateDefinition | WindowDefinition | GeneratorDefinition | MacroDefinition;

/** What follows SELECT, and the result: values as JSON, joined by `, ` in a row and `; ` between rows. */
export type Example = readonly [sql: string, result: string];

export interface Described {
  /** In lower case. An operator goes by its symbol or words, such as `+` or `like any`. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** A name for each parameter, for the docs. */
  readonly parameters: readonly string[];
  readonly summary: string;
  readonly examples: readonly Example[];
}

interface Overloaded<Kind, Bound> extends Described {
  readonly kind: Kind;
  /** The one that needs the fewest implicit casts is chosen, and of those the first. */
  readonly signatures: readonly Signature<Bound>[];
}

export interface ScalarDefinition extends Overloaded<'scalar', ScalarBinding> {
  /** Such a call is never folded, shared, moved or duplicated. */
  readonly volatile?: boolean;
  /** Present for a user's async function: how many calls may be under way. */
  readonly concurrency?: number | undefined;
}
export type AggregateDefinition = Overloaded<'aggregate', AggregateBinding>;
export type WindowDefinition = Overloaded<'window', WindowBinding>;
export type GeneratorDefinition = Overloaded<'generator', GeneratorBinding>;

/** A function that is other syntax in disguise, such as a cast, or a CASE that leaves arguments unevaluated. */
export interface MacroDefinition extends Described {
  readonly kind: 'macro';
  readonly arity: readonly [least: number, most: number];
  expand(args: readonly Syntax[], span: Span): Syntax;
}

export interface Signature<Bound> {
  readonly parameters: readonly Parameter[];
  /** The parameters' names, where they are not the definition's. */
  readonly names?: readonly string[];
  /** The result's type, or words for it where `bind` decides. */
  readonly returns: SqlType | string;
  bind(call: CallSite): Bound;
}

/** What `bind` can know of a call before any row. */
export interface CallSite {
  /** The name that was typed, which may be an alias. */
  readonly name: string;
  /** The arguments' types, after the casts that the parameters imply. */
  readonly types: readonly SqlType[];
  readonly settings: Settings;
  /** An argument's value, as its type in `types`, or undefined where it varies by row. */
  constant(index: number): Value | undefined;
  /** Whether an argument is a literal as typed. Spark gives those the least DECIMAL precision. */
  isLiteral(index: number): boolean;
  /** An argument's alias, column name or last field name, as `struct` and `arrays_zip` use it. */
  label(index: number): string | undefined;
  /** How many parameters a lambda has. A plain value in its place takes any number. */
  lambdaArity(index: number): number | undefined;
  /** Types a lambda's parameters, and gives the type of its body. The last call counts. */
  lambda(index: number, parameters: readonly SqlType[]): SqlType;
  /** The watch over the fields that the query reads of a VARIANT argument. */
  fieldWatch(index: number): FieldWatch;
  /** IGNORE NULLS. */
  readonly ignoreNulls: boolean;
  /** WITHIN GROUP (ORDER BY …). Its keys follow the other arguments, in `types` and in `update`. */
  readonly withinGroup: readonly SortDirection[];
}

interface Binding {
  /** Further casts of the arguments, by position. For a lambda it is the cast of its body. */
  readonly casts?: readonly (SqlType | undefined)[];
}

export type ScalarBinding<Compute = Kernel> = Binding & {
  readonly returns: SqlType;
  /** How many arguments the kernel takes, where it has prepared the constants after them. */
  readonly passed?: number;
} & (
    | { readonly kernel: Compute }
    /** For a kernel with state, such as a seed or a counter: it is called once for each run. */
    | { readonly start: () => Compute }
  );

/** A row with NULL for a parameter that is not `nullable` is passed over. */
export interface AggregateBinding<Args extends unknown[] = Value[]> extends Binding {
  readonly returns: SqlType;
  readonly aggregator: Aggregator<unknown, Args>;
}

export interface WindowBinding extends Binding {
  readonly returns: SqlType;
  readonly kernel: WindowKernel;
}

/** A NULL for a parameter that is not `nullable` gives no rows. */
export interface GeneratorBinding<Compute = RowsKernel> extends Binding {
  readonly columns: readonly Field[];
  /** Whether its one column holds an untyped record, whose fields are the columns that the user sees. */
  readonly open?: boolean;
  /** Whether no rows become one row of NULLs. */
  readonly outer?: boolean;
  readonly kernel: Compute;
}

export function scalar(definition: Omit<ScalarDefinition, 'kind'>): ScalarDefinition {
  return { kind: 'scalar', ...definition };
}

/** A signature whose result type and kernel are the same for every call. */
export function fixed<const Items extends readonly Parameter[], Returns extends SqlType>(
  parameters: Items,
  returns: Returns,
  kernel: (...args: Arguments<Items>) => ValueOf<Returns> | null,
): Signature<ScalarBinding> {
  return prepared(parameters, returns, () => kernel);
}

/** A signature whose kernel is made for each call, from its constants, types or settings. */
export function prepared<const Items extends readonly Parameter[], Returns extends SqlType>(
  parameters: Items,
  returns: Returns,
  prepare: (call: CallSite) => (...args: Arguments<Items>) => ValueOf<Returns> | null,
): Signature<ScalarBinding> {
  return generic(parameters, returns, (call) => ({ returns, kernel: prepare(call) }));
}

/** A signature that also works out its result type, or casts its arguments further. */
export function generic<const Items extends readonly Parameter[]>(
  parameters: Items,
  returns: SqlType | string,
  bind: (call: CallSite) => ScalarBinding<(...args: Arguments<Items>) => Value>,
): Signature<ScalarBinding> {
  return { parameters, returns, bind } as unknown as Signature<ScalarBinding>;
}

export function aggregating<const Items extends readonly Parameter[]>(
  parameters: Items,
  returns: SqlType | string,
  bind: (call: CallSite) => AggregateBinding<Arguments<Items>>,
): Signature<AggregateBinding> {
  return { parameters, returns, bind } as unknown as Signature<AggregateBinding>;
}

export function generating<const Items extends readonly Parameter[]>(
  parameters: Items,
  returns: string,
  bind: (call: CallSite) => GeneratorBinding<(...args: Arguments<Items>) => Iterable<List>>,
): Signature<GeneratorBinding> {
  return { parameters, returns, bind } as unknown as Signature<GeneratorBinding>;
}

/** For `bind` to throw where the arguments match the parameters but not each other. */
export function mismatch(call: Pick<CallSite, 'name' | 'types'>, wanted: string): SqlxError {
  const given = call.types.map(typeLabel).join(', ');
  return queryError('DATATYPE_MISMATCH', `${call.name} needs ${wanted}, but got (${given}).`);
}

/** The value of an argument that must not vary by row. */
export function requireConstant(call: CallSite, index: number): Value {
  const value = call.constant(index);
  if (value === undefined) throw mismatch(call, `a constant as argument ${index + 1}`);
  return value;
}

/** The value of an argument that must be a constant other than NULL. */
export function requirePresent(call: CallSite, index: number): Present {
  const value = requireConstant(call, index);
  if (value === null) throw mismatch(call, `a value other than NULL as argument ${index + 1}`);
  return value;
}

/**
 * Remembers the last result. A constant pattern, format or zone is so prepared once, at its first
 * row, and a bad one fails only where a row reaches it, as in Spark.
 */
export function rememberLast<Input, Result>(prepare: (input: Input) => Result): (input: Input) => Result {
  let last: { input: Input; result: Result } | undefined;
  return (input) => {
    if (last?.input !== input) last = { input, result: prepare(input) };
    return last.result;
  };
}
