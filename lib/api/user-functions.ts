import { excerpt } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import { awaited } from '../evaluate/suspend.js';
import { fromHost } from '../formats/objects/from-host.js';
import { type HostOptions, toHostFor } from '../formats/objects/to-host.js';
import type { ScalarDefinition } from '../functions/definition.js';
import { nullable, type Parameter, typeClass } from '../functions/parameters.js';
import { parseType } from '../parser/index.js';
import type { Kernel } from '../tree/kernels.js';
import { type SqlType, VARIANT } from '../types/types.js';
import { declaredReader } from '../values/declared.js';
import { exactKey } from '../values/key.js';
import type { Value } from '../values/value.js';
import { invalidOption } from './check-options.js';
import type { UserFunction } from './options.js';

/** A typed value is no VARIANT to Spark unless it is cast. For a user's function it need not be. */
const ANYTHING = typeClass('VARIANT', () => true, { fromNull: VARIANT });

const DEFAULT_CONCURRENCY = 16;

export function defineUserFunction(
  name: string,
  given: UserFunction,
  options: HostOptions,
): ScalarDefinition {
  if (
    typeof given?.call !== 'function' ||
    !Array.isArray(given.parameters) ||
    typeof given.returns !== 'string'
  ) {
    throw invalidOption(
      `The function ${excerpt(name)} needs its types.`,
      "Give it as { parameters: ['STRING'], returns: 'STRING', call: (text) => … }.",
    );
  }
  const { concurrency = DEFAULT_CONCURRENCY } = given;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw invalidOption(`The concurrency of ${excerpt(name)} must be a whole number, 1 or more.`);
  const types = given.parameters.map(parseType);
  const returns = parseType(given.returns);
  const parameters = types.map((type): Parameter => {
    const accepted = type.kind === 'variant' ? ANYTHING : type;
    return given.acceptsNull ? nullable(accepted) : accepted;
  });
  const kernel = kernelFor(name, given, types, returns, options, concurrency) as Kernel;
  const signatures = [{ parameters, returns, bind: () => ({ returns, casts: types, kernel }) }];
  return {
    kind: 'scalar',
    name: `user ${name}`,
    parameters: [],
    summary: '',
    examples: [],
    signatures,
    volatile: given.volatile ?? false,
    concurrency: given.async ? concurrency : undefined,
  };
}

function kernelFor(
  name: string,
  given: UserFunction,
  types: readonly SqlType[],
  returns: SqlType,
  options: HostOptions,
  concurrency: number,
): (...args: Value[]) => Value {
  const converters = types.map((type) => toHostFor(type, options));
  const readResult = declaredReader(returns, options.settings);
  const call = (args: Value[]): unknown =>
    given.call(...(args.map((arg, index) => converters[index](arg)) as never[]));
  const resultOf = (result: unknown): Value => {
    const variant = fromHost(result);
    return variant === null ? null : readResult(variant);
  };
  const fail = (cause: unknown): never => {
    const why = cause instanceof Error ? cause.message : String(cause);
    throw rowError('FAILED_EXECUTE_UDF', `The function ${name} failed: ${excerpt(why, 500)}`, { cause });
  };

  if (given.async) {
    const inTurn = limiterOf(concurrency);
    return (...args) =>
      awaited(given.volatile ? undefined : `${name} ${exactKey(args)}`, () =>
        inTurn(() => call(args))
          .then(resultOf)
          .catch(fail),
      );
  }
  return (...args) => {
    try {
      const result = call(args);
      if (!(result instanceof Promise)) return resultOf(result);
      result.catch(() => undefined);
      throw new Error('It gave a promise, but is not declared with async: true.');
    } catch (cause) {
      return fail(cause);
    }
  };
}

/** Gives what starts calls in order, with at most `most` under way. */
function limiterOf(most: number): (call: () => unknown) => Promise<unknown> {
  const waiting: (() => void)[] = [];
  let free = most;
  return async (call) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await call();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
