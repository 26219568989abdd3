import { queryError } from '../errors/error.js';
import { checkTime } from '../errors/time-limit.js';
import { constantValue } from '../evaluate/index.js';
import { bindDynamically } from '../functions/binding/dispatch.js';
import { type ArgumentType, Overloads } from '../functions/binding/overloads.js';
import type { CallSite, ScalarBinding, ScalarDefinition, Signature } from '../functions/definition.js';
import { BUILT_INS } from '../functions/registry.js';
import {
  always,
  builtInCall,
  type Call,
  type Column,
  type Expr,
  type Lambda,
  literal,
  textOf,
} from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import type { Kernel } from '../tree/kernels.js';
import { isNested, isUntyped, sameType, typeKey, typeLabel, typeName } from '../types/traits.js';
import { BOOLEAN, type SqlType, STRING, VARIANT } from '../types/types.js';
import { castKernel, toVariant, tryCastKernel } from '../values/cast/index.js';
import { sortableCell } from '../values/spelled.js';
import { specialDatetime } from '../values/time/special.js';
import { FieldWatch } from '../values/traps/missing-field.js';
import type { Settings } from '../values/value.js';
import { bindingKey } from './operator-bindings.js';

/** A lambda whose body can be resolved only once its function has typed its parameters. */
export interface PendingLambda {
  readonly kind: 'pending lambda';
  readonly arity?: number;
  resolve(parameters: readonly SqlType[]): Lambda;
}

export type Argument = Expr | PendingLambda;

/** What a call has beyond its arguments' values. */
export type CallExtras = Partial<Pick<CallSite, 'label' | 'ignoreNulls' | 'withinGroup'>>;

export interface BoundCall<Bound> {
  readonly binding: Bound;
  /** With all their casts. */
  readonly args: readonly Expr[];
  readonly strict: readonly boolean[];
}

interface Casting {
  readonly casts?: readonly (SqlType | undefined)[];
}

interface Chosen<Bound> {
  readonly binding: Bound;
  /** What the signature takes each argument as. A binding that dispatches takes them as they are. */
  readonly types?: readonly SqlType[];
  readonly lambdas: readonly Lambda[];
  readonly strict: readonly boolean[];
}

type BoundScalar = Chosen<ScalarBinding> & Pick<Call, 'start'>;

const NOTHING_PREPARED: Call['prepared'] = [];

function isResolved(arg: Argument): arg is Expr {
  return arg.kind !== 'pending lambda';
}

/** Makes well-typed expressions: it picks each call's signature and inserts the casts that it implies. */
export class Builder {
  private columnCount = 0;
  private tableCount = 0;
  private readonly overloadsByCall = new Map<string, Overloads<unknown>>();
  private readonly operators = new Map<string | undefined, BoundScalar>();
  private readonly casts = new Map<string, Kernel | undefined>();
  private readonly fingerprints = new Fingerprints();
  private readonly fieldWatches = new Map<number, FieldWatch>();

  constructor(readonly settings: Settings) {}

  column(name: string, type: SqlType): Column {
    checkTime();
    return { kind: 'column', id: this.columnCount++, name, type, children: [] };
  }

  /** A new column of the same name and type. */
  copy({ name, type }: Column): Column {
    return this.column(name, type);
  }

  /** The id of a new `with` or `recursive` node. */
  tableId(): number {
    return this.tableCount++;
  }

  /** The one watch over the fields that are read of an expression, however often it is written. */
  fieldWatch(expr: Expr): FieldWatch {
    const key = this.fingerprints.of(expr);
    const watch = this.fieldWatches.get(key) ?? new FieldWatch();
    this.fieldWatches.set(key, watch);
    return watch;
  }

  /** The expression as `type`: itself, if it has that type already. */
  cast(expr: Expr, type: SqlType): Expr {
    if (sameType(expr.type, type)) return expr;
    if (expr.kind === 'lambda') return { ...expr, type, children: [this.cast(expr.children[0], type)] };
    const boxes =
      expr.kind === 'literal' && expr.value !== null && sameType(type, VARIANT) && !isNested(expr.type);
    return boxes ? literal(type, toVariant(expr.type)(expr.value)) : this.castCall('cast', expr, type);
  }

  castCall(name: 'cast' | 'try_cast', expr: Expr, type: SqlType): Expr {
    const word = expr.type.kind === 'string' ? textOf(expr) : undefined;
    const special = word === undefined ? undefined : specialDatetime(word, type, this.settings);
    if (special !== undefined) return literal(type, special);

    const key = `${name} ${typeKey(expr.type)} ${typeKey(type)}`;
    if (!this.casts.has(key)) {
      const make = name === 'cast' ? castKernel : tryCastKernel;
      this.casts.set(key, make(expr.type, type, this.settings) as Kernel | undefined);
    }
    const kernel = this.casts.get(key);
    if (!kernel)
      throw queryError('DATATYPE_MISMATCH', `${typeLabel(expr.type)} cannot be cast to ${typeLabel(type)}.`);
    return builtInCall(name, type, [expr], kernel);
  }

  /** The expression as a BOOLEAN, for `place`: WHERE, AND, WHEN and their like. */
  condition(expr: Expr, place: string): Expr {
    const { type } = expr;
    // Spark reads a STRING as a BOOLEAN for an operator, but not for a clause.
    const readsText = type.kind === 'string' && (place === 'AND' || place === 'OR');
    if (type.kind === 'boolean' || type.kind === 'void' || readsText || isUntyped(type))
      return this.cast(expr, BOOLEAN);
    throw queryError('DATATYPE_MISMATCH', `${place} needs a BOOLEAN, but got ${typeLabel(type)}.`);
  }

  /** A value that is about to be ordered. A cell such as `2,5` would sort as text, so it is refused. */
  sortable(expr: Expr): Expr {
    if (expr.type.kind !== 'cell') return expr;
    return builtInCall('sortable', expr.type, [expr], (cell) =>
      sortableCell(cell as string, this.settings.decimalComma),
    );
  }

  /** A call of a built-in scalar function, whatever functions the user has defined. */
  call(name: string, args: readonly Expr[]): Call {
    return this.scalarCall(BUILT_INS.get(name) as ScalarDefinition, name, args);
  }

  scalarCall(
    definition: ScalarDefinition,
    name: string,
    given: readonly Argument[],
    extras: CallExtras = {},
  ): Call {
    checkTime();
    const key = given.every(isResolved) ? bindingKey(definition.name, given) : undefined;
    const bound = this.operators.get(key) ?? this.bindScalar(definition, name, given, extras, key);
    const { binding, strict, types } = bound;
    const args = types
      ? this.castArguments(given, bound.lambdas, types, binding)
      : (given as readonly Expr[]);
    const children = args.slice(0, binding.passed);
    return {
      kind: 'call',
      name: definition.name,
      type: binding.returns,
      children,
      start: bound.start,
      strict,
      prepared:
        children.length === args.length
          ? NOTHING_PREPARED
          : args.slice(children.length).map((arg) => {
              // Of an argument that varies, a kernel can have taken in only the type.
              const value = constantValue(arg);
              return value === undefined ? literal(STRING, typeName(arg.type)) : literal(arg.type, value);
            }),
      volatile: definition.volatile ?? false,
      concurrency: definition.concurrency,
    };
  }

  private bindScalar(
    definition: ScalarDefinition,
    name: string,
    given: readonly Argument[],
    extras: CallExtras,
    key: string | undefined,
  ): BoundScalar {
    const overloads = this.overloads(definition, name, given.length);
    const dynamic =
      given.every(isResolved) &&
      bindDynamically(
        overloads,
        (types) => this.site(name, given, types, extras, []),
        given.map(({ type }) => type),
      );
    const chosen = dynamic ? { ...dynamic, lambdas: [] } : this.choose(overloads, given, extras);
    const { binding } = chosen;
    const start = 'kernel' in binding ? always(binding.kernel) : binding.start;
    if (key === undefined) return { ...chosen, start };
    const shared = { ...chosen, start: dynamic ? always(start()) : start };
    this.operators.set(key, shared);
    return shared;
  }

  overloads<Bound>(
    definition: { name: string; signatures: readonly Signature<Bound>[] },
    name: string,
    count: number,
  ): Overloads<Bound> {
    const key = `${definition.name} ${name} ${count}`;
    if (!this.overloadsByCall.has(key))
      this.overloadsByCall.set(key, Overloads.taking(count, name, definition.signatures));
    return this.overloadsByCall.get(key) as Overloads<Bound>;
  }

  bind<Bound extends Casting>(
    overloads: Overloads<Bound>,
    given: readonly Argument[],
    extras: CallExtras = {},
  ): BoundCall<Bound> {
    const { binding, types, lambdas, strict } = this.choose(overloads, given, extras);
    return { binding, args: this.castArguments(given, lambdas, types, binding), strict };
  }

  private choose<Bound>(
    overloads: Overloads<Bound>,
    given: readonly Argument[],
    extras: CallExtras,
  ): Required<Chosen<Bound>> {
    const givenTypes = given.map((arg): ArgumentType => (isResolved(arg) ? arg.type : 'lambda'));
    const { signature, positions, types } = overloads.choose(givenTypes);
    const lambdas: Lambda[] = [];
    const binding = signature.bind(this.site(overloads.name, given, types, extras, lambdas));
    return { binding, types, lambdas, strict: positions.map(({ strict }) => strict) };
  }

  private castArguments(
    given: readonly Argument[],
    lambdas: readonly Lambda[],
    types: readonly SqlType[],
    { casts }: Casting,
  ): Expr[] {
    return given.map((arg, index) => {
      const implied = isResolved(arg) ? this.cast(arg, types[index]) : lambdas[index];
      return this.cast(implied, casts?.[index] ?? implied.type);
    });
  }

  private site(
    name: string,
    args: readonly Argument[],
    types: readonly SqlType[],
    extras: CallExtras,
    lambdas: Lambda[],
  ): CallSite {
    return {
      name,
      types,
      settings: this.settings,
      ignoreNulls: extras.ignoreNulls ?? false,
      withinGroup: extras.withinGroup ?? [],
      label: extras.label ?? (() => undefined),
      isLiteral: (index) => {
        const arg = args[index];
        // A literal's digits decide a DECIMAL's type. Beside an untyped value no type is fixed.
        const isTyped = args.every((other) => other.kind === 'pending lambda' || !isUntyped(other.type));
        if (isTyped && arg?.kind === 'call' && arg.parameter)
          throw queryError('UNBOUND_SQL_PARAMETER', `${name} needs the value of ${arg.name}.`);
        return arg?.kind === 'literal';
      },
      constant: (index) => {
        const arg = args[index];
        return !arg || arg.kind === 'pending lambda'
          ? undefined
          : constantValue(this.cast(arg, types[index]));
      },
      fieldWatch: (index) => this.fieldWatch(args[index] as Expr),
      lambdaArity: (index) => (args[index] as PendingLambda).arity,
      lambda: (index, parameters) => {
        lambdas[index] = (args[index] as PendingLambda).resolve(parameters);
        return lambdas[index].type;
      },
    };
  }
}
