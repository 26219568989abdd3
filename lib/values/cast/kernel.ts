import type { SqlType } from '../../types/types.js';
import type { Present, Settings, Value } from '../value.js';

export type CastKernel = (value: Present) => Value;

/** What a cast of a nested value or a VARIANT needs, to cast what is inside it. */
export interface Caster {
  readonly settings: Settings;
  /** Whether a part that does not fit becomes NULL. */
  readonly lenient: boolean;
  kernel(from: SqlType, to: SqlType): CastKernel | undefined;
}

/** The kernel of every cast that leaves a value's form as it is, so that callers can leave it out. */
export function unchanged(value: Present): Present {
  return value;
}

/** Erases the type of a kernel's argument, which the cast's source type vouches for. */
export function taking<Held extends Present>(kernel: (value: Held) => Value): CastKernel {
  return kernel as CastKernel;
}

export function passingNull<Result>(kernel: (value: Present) => Result): (value: Value) => Result | null {
  return (value) => (value === null ? null : kernel(value));
}
