import type { Kernel } from '../../tree/kernels.js';
import type { Present, Value } from '../../values/value.js';

/** Undefined leaves a value as it is. */
export type Convert = ((value: Present) => Value) | undefined;

export type Compute = (...args: Value[]) => Value;

/** How one argument reaches a kernel. */
export interface Passage {
  readonly convert: Convert;
  /** Whether a NULL here makes the result NULL. */
  readonly strict: boolean;
}

export function inTurn(...steps: Convert[]): Convert {
  const [first, ...others] = steps.filter((step) => step !== undefined);
  const rest = others.length > 0 ? inTurn(...others) : undefined;
  return rest ? (value) => converted(first(value), rest) : first;
}

function converted(value: Value, convert: Convert): Value {
  return value === null || convert === undefined ? value : convert(value);
}

/** The kernel, with its arguments converted on the way in and its result on the way out. */
export function adapt(kernel: Kernel, passages: readonly Passage[], wrap: Convert): Compute {
  const [first, second] = passages.map(({ convert }) => convert);
  // Arithmetic has one or two strict arguments, and makes no array for them.
  const strictArity = passages.every(({ strict }) => strict) ? passages.length : undefined;
  if (strictArity === 1) {
    return (value) => {
      const argument = converted(value, first);
      return argument === null ? null : converted(kernel(argument), wrap);
    };
  }
  if (strictArity === 2 && !first && !second)
    return (left, right) => (left === null || right === null ? null : converted(kernel(left, right), wrap));
  if (strictArity === 2) {
    return (left, right) => {
      const [a, b] = [converted(left, first), converted(right, second)];
      return a === null || b === null ? null : converted(kernel(a, b), wrap);
    };
  }
  return (...args) => {
    const values = passages.map(({ convert }, index) => converted(args[index], convert));
    return values.some((value, index) => value === null && passages[index].strict)
      ? null
      : converted(kernel(...values), wrap);
  };
}
