import { excerpt } from '../../errors/display.js';
import { rowError, SqlxError } from '../../errors/error.js';
import type { Kernel } from '../../tree/kernels.js';
import { isInterval, isNumeric, isUntyped, sameType, typeKey } from '../../types/traits.js';
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  INT,
  type SqlType,
  STRING,
  TIMESTAMP,
  VARIANT,
  VOID,
} from '../../types/types.js';
import { castKernel, unchanged } from '../../values/cast/index.js';
import { jsonTextFor } from '../../values/json/write.js';
import { notANumber, numberSpelledBy } from '../../values/spelled.js';
import type { Boxed, Present, Settings, Value, Variant } from '../../values/value.js';
import {
  HUGE_INTEGER,
  ownType,
  ownValue,
  textIn,
  VARIANT_ARRAY,
  VARIANT_OBJECT,
} from '../../values/variant.js';
import { type CallSite, rememberLast, type ScalarBinding } from '../definition.js';
import type { Accepted } from '../parameters.js';
import { adapt, type Compute, type Convert, inTurn, type Passage } from './adapt.js';
import { type Choice, type Overloads, takesAsItIs, targetOf } from './overloads.js';

// A VARIANT behaves as a column of its value's own type would. Where a function takes several types,
// the call is therefore bound again for each combination of own types that the rows bring.

/** An argument whose own type picks the signature. */
interface Dispatched {
  readonly index: number;
  /** Whether text here is read as the number that it spells. */
  readonly wantsNumber: boolean;
}

interface Bound {
  readonly choice: Choice<ScalarBinding>;
  readonly site: CallSite;
  readonly binding: ScalarBinding;
  /** The type that each argument was taken to have. */
  readonly types: readonly SqlType[];
}

/** The bindings made so far, by the own type of each dispatched argument in turn. */
interface Branch {
  readonly next: Map<string, Branch>;
  compute?: Compute;
}

/** The own types that input brings. They show whether the result has one type whatever comes. */
const USUAL_TYPES = [BIGINT, DOUBLE, STRING, BOOLEAN, HUGE_INTEGER, TIMESTAMP, VARIANT_ARRAY, VARIANT_OBJECT];

/** The binding that dispatches, or undefined where a cast is all that the untyped arguments need. */
export function bindDynamically(
  overloads: Overloads<ScalarBinding>,
  siteFor: (types: readonly SqlType[]) => CallSite,
  given: readonly SqlType[],
): { binding: ScalarBinding; strict: boolean[] } | undefined {
  if (!given.some(isUntyped)) return undefined;
  const viable = overloads.candidates.filter(({ positions }) =>
    given.every((type, index) => targetOf(positions[index].accepted, type)),
  );
  const dispatched = given.flatMap((type, index) => {
    const wanted = viable.map(({ positions }) => positions[index].accepted);
    return needsDispatch(type, wanted) ? [{ index, wantsNumber: wantsNumber(wanted) }] : [];
  });
  if (dispatched.length === 0) return undefined;

  const dispatcher = new Dispatcher(overloads, siteFor, given, dispatched);
  const strict = given.map((_, index) => viable.every(({ positions }) => positions[index].strict));
  const returns = dispatcher.resultType();
  return { binding: { returns, start: () => dispatcher.kernel(returns) }, strict };
}

function needsDispatch(type: SqlType, wanted: readonly Accepted[]): boolean {
  if (!isUntyped(type) || wanted.length === 0 || wanted.some((accepted) => takesAsItIs(accepted, type)))
    return false;
  const targets = wanted.map((accepted) => (accepted.kind === 'class' ? accepted.fromVariant : accepted));
  const [first] = targets;
  if (first && targets.every((target) => target && sameType(target, first))) return false;
  return type.kind === 'variant' || wantsNumber(wanted);
}

export function wantsNumber(wanted: readonly Accepted[]): boolean {
  const takes = (type: SqlType): boolean => wanted.some((accepted) => takesAsItIs(accepted, type));
  return !takes(STRING) && [BIGINT, DOUBLE, INT].some(takes);
}

class Dispatcher {
  private readonly name: string;
  private readonly settings: Settings;

  constructor(
    private readonly overloads: Overloads<ScalarBinding>,
    private readonly siteFor: (types: readonly SqlType[]) => CallSite,
    private readonly given: readonly SqlType[],
    private readonly dispatched: readonly Dispatched[],
  ) {
    ({ name: this.name, settings: this.settings } = siteFor(given));
  }

  resultType(): SqlType {
    const outcomes = USUAL_TYPES.flatMap((first) =>
      USUAL_TYPES.slice(0, this.dispatched.length > 1 ? undefined : 1).map((others) =>
        this.attempt(this.dispatched.map((_, position) => (position === 0 ? first : others))),
      ),
    );
    const types = outcomes.flatMap((outcome) =>
      outcome instanceof SqlxError ? [] : [outcome.binding.returns],
    );
    if (types.length === 0) throw outcomes[0];
    return types.every((type) => sameType(type, types[0])) ? types[0] : VARIANT;
  }

  kernel(returns: SqlType): Kernel {
    const root: Branch = { next: new Map() };
    const { dispatched, settings } = this;
    const computeFor = (args: Value[]): Compute => {
      let branch = root;
      for (const { index, wantsNumber } of dispatched) {
        const given = args[index] as Variant | null;
        const text = wantsNumber && given !== null ? textIn(given) : undefined;
        if (text !== undefined) args[index] = numberSpelledBy(text, settings.decimalComma) ?? text;
        branch = branchFor(branch, typeOf(args[index]));
      }
      branch.compute ??= this.specialise(args, returns, 'variants');
      return branch.compute;
    };
    const dispatch: Compute = (...args) => computeFor(args)(...args);
    return (this.given.length <= 2 ? this.withNumberTable(dispatch, returns) : dispatch) as Kernel;
  }

  /** One or two arguments are most often plain numbers, and a table of four finds their binding at once. */
  private withNumberTable(dispatch: Compute, returns: SqlType): Compute {
    const [leftVaries, rightVaries] = [0, 1].map((position) =>
      this.dispatched.some(({ index }) => index === position),
    );
    const table: (Compute | undefined)[] = [undefined, undefined, undefined, undefined];
    return (left, right) => {
      const row = leftVaries ? numberKind(left) : 0;
      const column = rightVaries ? numberKind(right) : 0;
      if (row === NO_NUMBER || column === NO_NUMBER) return dispatch(left, right);
      const slot = 2 * row + column;
      table[slot] ??= this.specialise([left, right], returns, 'numbers');
      return table[slot](row === 0 ? left : unboxed(left), column === 0 ? right : unboxed(right));
    };
  }

  /**
   * Binds for these own types. JSON has no INT and no TIMESTAMP, so where Spark would refuse a BIGINT
   * it is tried as an INT, and text beside an interval as a TIMESTAMP.
   */
  private attempt(own: readonly SqlType[]): Bound | SqlxError {
    try {
      return this.bind(own);
    } catch (error) {
      if (!(error instanceof SqlxError)) throw error;
      const textIsTime = this.given.some(isInterval);
      const standIns = own.map((type) =>
        type.kind === 'bigint' ? INT : type.kind === 'string' && textIsTime ? TIMESTAMP : type,
      );
      const retried = standIns.some((type, position) => type !== own[position])
        ? this.attempt(standIns)
        : error;
      return retried instanceof SqlxError ? error : retried;
    }
  }

  private bind(own: readonly SqlType[]): Bound {
    const types = [...this.given];
    for (const [position, { index }] of this.dispatched.entries()) types[index] = own[position];
    const choice = this.overloads.choose(types);
    const site = this.siteFor(choice.types);
    return { choice, site, types, binding: choice.signature.bind(site) };
  }

  /** Binds for the sample's own types. `takes` says whether the dispatched arguments will come unboxed. */
  private specialise(sample: readonly Value[], returns: SqlType, takes: 'variants' | 'numbers'): Compute {
    const own = this.dispatched.map(({ index }) => typeOf(sample[index]));
    const bound = this.attempt(own);
    if (bound instanceof SqlxError) return (...args) => this.refuse(args, bound);

    const { choice, site, binding, types } = bound;
    const passages = types.slice(0, binding.passed).map((type, index): Passage => {
      const { strict } = choice.positions[index];
      const target = binding.casts?.[index] ?? choice.types[index];
      const casts = inTurn(this.cast(type, choice.types[index]), this.cast(choice.types[index], target));
      const position = this.dispatched.findIndex((argument) => argument.index === index);
      if (position < 0)
        return { strict, convert: casts && site.constant(index) !== undefined ? rememberLast(casts) : casts };
      const ownToTarget = inTurn(this.cast(own[position], type), casts);
      if (takes === 'numbers') {
        // A plain number is its own value, as a BIGINT and as a DOUBLE.
        const staysAsItIs = target.kind === 'double' && choice.types[index].kind === 'double';
        return { strict, convert: staysAsItIs ? undefined : ownToTarget };
      }
      const isOtherText =
        this.dispatched[position].wantsNumber && own[position].kind === 'string' && isNumeric(target);
      return { strict, convert: isOtherText ? refuseText : inTurn(ownValue as Convert, ownToTarget) };
    });
    return adapt(
      'kernel' in binding ? binding.kernel : binding.start(),
      passages,
      this.cast(binding.returns, returns),
    );
  }

  private cast(from: SqlType, to: SqlType): Convert {
    const cast = sameType(from, to) ? undefined : castKernel(from, to, this.settings);
    return cast === unchanged ? undefined : cast;
  }

  private refuse(args: readonly Value[], fault: SqlxError): never {
    const values = this.dispatched.map(({ index }) => args[index]);
    const text = values.find(
      (value, position) => this.dispatched[position].wantsNumber && typeof value === 'string',
    );
    if (typeof text === 'string') throw notANumber(text);
    const name = /^\w/.test(this.name) ? this.name : `The operator ${this.name}`;
    // By value, since only some readers keep a number's spelling.
    const shown = values.map((value) =>
      excerpt(jsonTextFor(typeOf(value), this.settings)(value && ownValue(value as Variant))),
    );
    throw rowError(fault.code, `${name} cannot be applied to ${shown.join(' and ')}.`, {
      hint: fault.reason,
    });
  }
}

function refuseText(text: Present): never {
  throw notANumber(text as string);
}

const NO_NUMBER = -1;

/** 0 for a BIGINT and 1 for a DOUBLE, among the VARIANTs that are quick to tell. */
function numberKind(value: Value): number {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 0 : 1;
  return (value as Boxed | null)?.type === DOUBLE ? 1 : NO_NUMBER;
}

function unboxed(double: Value): Value {
  return typeof double === 'number' ? double : (double as Boxed).value;
}

function typeOf(value: Value): SqlType {
  return value === null ? VOID : ownType(value as Variant);
}

function branchFor(parent: Branch, type: SqlType): Branch {
  const key = 'scale' in type || 'from' in type ? typeKey(type) : type.kind;
  let branch = parent.next.get(key);
  if (!branch) {
    branch = { next: new Map() };
    parent.next.set(key, branch);
  }
  return branch;
}
