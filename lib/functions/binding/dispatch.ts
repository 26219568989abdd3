import { excerpt } from '../../errors/display.js';
import { rowError, SqlxError } from '../../errors/error.js';
import type { Kernel } from '../../tree/kernels.js';
import { isUntyped, sameType, typeKey } from '../../types/traits.js';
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
import { castKernel } from '../../values/cast/index.js';
import { jsonTextFor } from '../../values/json/write.js';
import { notANumber, numberSpelledBy } from '../../values/spelled.js';
import type { Present, Settings, Value, Variant } from '../../values/value.js';
import {
  HUGE_INTEGER,
  ownType,
  ownValue,
  textIn,
  VARIANT_ARRAY,
  VARIANT_OBJECT,
} from '../../values/variant.js';
import type { CallSite, ScalarBinding } from '../definition.js';
import type { Accepted } from '../parameters.js';
import { type Candidate, choose, takesAsItIs, targetOf } from './overloads.js';

// A VARIANT behaves as a column of its value's own type would. Where a function takes several types,
// the call is therefore bound again for each combination of own types that the rows bring.

/** An argument whose own type picks the signature. */
interface Dispatched {
  readonly index: number;
  /** Whether text here is read as the number that it spells. */
  readonly wantsNumber: boolean;
}

type Convert = (value: Value) => Value;
type Compute = (args: Value[]) => Value;

/** The bindings made so far, by the own type of each dispatched argument in turn. */
interface Branch {
  readonly next: Map<string, Branch>;
  compute?: Compute;
}

/** The own types that input brings. They show whether the result has one type whatever comes. */
const USUAL_TYPES = [BIGINT, DOUBLE, STRING, BOOLEAN, HUGE_INTEGER, TIMESTAMP, VARIANT_ARRAY, VARIANT_OBJECT];

/** The binding that dispatches, or undefined where a cast is all that the untyped arguments need. */
export function bindDynamically(
  candidates: readonly Candidate<ScalarBinding>[],
  siteFor: (types: readonly SqlType[]) => CallSite,
  given: readonly SqlType[],
): { binding: ScalarBinding; strict: boolean[] } | undefined {
  if (!given.some(isUntyped)) return undefined;
  const viable = candidates.filter(({ positions }) =>
    given.every((type, index) => targetOf(positions[index].accepted, type)),
  );
  const dispatched = given.flatMap((type, index) => {
    const wanted = viable.map(({ positions }) => positions[index].accepted);
    return needsDispatch(type, wanted) ? [{ index, wantsNumber: wantsNumber(wanted) }] : [];
  });
  if (dispatched.length === 0) return undefined;

  const dispatcher = new Dispatcher(candidates, siteFor, given, dispatched);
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

function wantsNumber(wanted: readonly Accepted[]): boolean {
  const takes = (type: SqlType): boolean => wanted.some((accepted) => takesAsItIs(accepted, type));
  return !takes(STRING) && [BIGINT, DOUBLE, INT].some(takes);
}

class Dispatcher {
  private readonly name: string;
  private readonly settings: Settings;

  constructor(
    private readonly candidates: readonly Candidate<ScalarBinding>[],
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
    const dispatch = (...args: Value[]): Value => {
      let branch = root;
      for (const { index, wantsNumber } of dispatched) {
        const given = args[index] as Variant | null;
        const text = wantsNumber && given !== null ? textIn(given) : undefined;
        if (text !== undefined) args[index] = numberSpelledBy(text, settings.decimalComma) ?? text;
        branch = branchFor(branch, typeOf(args[index]));
      }
      branch.compute ??= this.specialise(args, returns);
      return branch.compute(args);
    };
    return dispatch as Kernel;
  }

  /** Binds for these own types. Spark would refuse a BIGINT where only an INT goes, but JSON has no INT. */
  private attempt(own: readonly SqlType[]): ReturnType<Dispatcher['bind']> | SqlxError {
    try {
      return this.bind(own);
    } catch (error) {
      if (!(error instanceof SqlxError)) throw error;
      const narrowed =
        own.includes(BIGINT) && this.attempt(own.map((type) => (type === BIGINT ? INT : type)));
      return narrowed && !(narrowed instanceof SqlxError) ? narrowed : error;
    }
  }

  private bind(own: readonly SqlType[]) {
    const types = this.withOwnTypes(own);
    const choice = choose(this.name, this.candidates, types);
    const site = this.siteFor(choice.types);
    return { choice, site, binding: choice.signature.bind(site) };
  }

  private withOwnTypes(own: readonly SqlType[]): SqlType[] {
    const types = [...this.given];
    for (const [position, { index }] of this.dispatched.entries()) types[index] = own[position];
    return types;
  }

  private specialise(sample: readonly Value[], returns: SqlType): Compute {
    const own = this.dispatched.map(({ index }) => typeOf(sample[index]));
    const bound = this.attempt(own);
    if (bound instanceof SqlxError) return (args) => this.refuse(args, bound);

    const { choice, site, binding } = bound;
    const kernel = 'kernel' in binding ? binding.kernel : binding.start();
    const wrap = this.converter(binding.returns, returns);
    const converters = this.withOwnTypes(own)
      .slice(0, binding.passed)
      .map((type, index): Convert => {
        const implied = this.converter(type, choice.types[index]);
        const further = this.converter(choice.types[index], binding.casts?.[index] ?? choice.types[index]);
        if (this.dispatched.some((argument) => argument.index === index)) {
          return (value) => (value === null ? null : further(implied(ownValue(value as Variant))));
        }
        if (site.constant(index) === undefined) return (value) => further(implied(value));
        const constant = further(implied(sample[index]));
        return () => constant;
      });
    return (args) => {
      for (let index = 0; index < converters.length; index++) {
        args[index] = converters[index](args[index]);
        if (args[index] === null && choice.positions[index].strict) return null;
      }
      return wrap(kernel(...args));
    };
  }

  private converter(from: SqlType, to: SqlType): Convert {
    const cast = sameType(from, to) ? undefined : castKernel(from, to, this.settings);
    return cast ? (value) => (value === null ? null : cast(value as Present)) : (value) => value;
  }

  private refuse(args: readonly Value[], fault: SqlxError): never {
    const values = this.dispatched.map(({ index }) => args[index]);
    const text = values.find(
      (value, position) => this.dispatched[position].wantsNumber && typeof value === 'string',
    );
    if (typeof text === 'string') throw notANumber(text);
    const shown = values.map((value) => excerpt(jsonTextFor(VARIANT, this.settings)(value)));
    throw rowError(fault.code, `${this.name} cannot take ${shown.join(' and ')}.`, { hint: fault.reason });
  }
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
