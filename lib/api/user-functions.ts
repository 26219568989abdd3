import { excerpt } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import { fromHost } from '../formats/objects/from-host.js';
import { type HostOptions, toHostFor } from '../formats/objects/to-host.js';
import type { ScalarDefinition } from '../functions/definition.js';
import { nullable, type Parameter, typeClass } from '../functions/parameters.js';
import { parseType } from '../parser/index.js';
import type { Kernel } from '../tree/kernels.js';
import { type SqlType, VARIANT } from '../types/types.js';
import { declaredReader } from '../values/declared.js';
import type { Value } from '../values/value.js';
import { invalidOption } from './check-options.js';
import type { UserFunction } from './options.js';

/** A typed value is no VARIANT to Spark unless it is cast. For a user's function it need not be. */
const ANYTHING = typeClass('VARIANT', () => true, { fromNull: VARIANT });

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
  const types = given.parameters.map(parseType);
  const returns = parseType(given.returns);
  const parameters = types.map((type): Parameter => {
    const accepted = type.kind === 'variant' ? ANYTHING : type;
    return given.acceptsNull ? nullable(accepted) : accepted;
  });
  const kernel = kernelFor(name, given, types, returns, options) as Kernel;
  const signatures = [{ parameters, returns, bind: () => ({ returns, casts: types, kernel }) }];
  return {
    kind: 'scalar',
    name: `user ${name}`,
    parameters: [],
    summary: '',
    examples: [],
    signatures,
    volatile: given.volatile ?? false,
  };
}

function kernelFor(
  name: string,
  given: UserFunction,
  types: readonly SqlType[],
  returns: SqlType,
  options: HostOptions,
): (...args: Value[]) => Value {
  const converters = types.map((type) => toHostFor(type, options));
  const readResult = declaredReader(returns, options.settings);
  return (...args) => {
    try {
      const result = given.call(...(args.map((arg, index) => converters[index](arg)) as never[]));
      if (result instanceof Promise) {
        result.catch(() => undefined);
        throw new Error('It gave a promise, and a query cannot wait for one.');
      }
      const variant = fromHost(result);
      return variant === null ? null : readResult(variant);
    } catch (cause) {
      const why = cause instanceof Error ? cause.message : String(cause);
      throw rowError('FAILED_EXECUTE_UDF', `The function ${name} failed: ${excerpt(why, 500)}`, { cause });
    }
  };
}
