import { isRowError } from '../errors/error.js';
import { builtInCall, type Call, type Expr, FIELD, isAsync, type Lambda, TRUE } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { innerTypes, isIntegral, isNested, isNumeric, isUntyped } from '../types/traits.js';
import { BOOLEAN, type SqlType } from '../types/types.js';
import { INTEGRAL_BITS } from '../values/cast/numeric.js';

const MAY_HOLD = 'may_hold';

const SAFE_ON_ANY = new Set([FIELD, '=', '<>', 'equal_null', 'in', 'isnull', 'isnotnull', 'not', 'exact']);

/** Untyped values can be of a kind that these refuse. */
const SAFE_ON_TYPED = new Set(
  '< <= > >= startswith endswith contains lower upper length substring trim year month day'.split(' '),
);

/** These fail only for a bad pattern. */
const MATCHERS = new Set(['like', 'ilike', 'like any', 'like all', 'ilike any', 'ilike all']);

/** Whether some row might make an expression raise an error. Where that is not known, it might. */
export function canFail(expr: Expr): boolean {
  if (expr.kind === 'call' && expr.name === MAY_HOLD) return false;
  return (expr.kind === 'call' && !isSafe(expr)) || expr.children.some(canFail);
}

function isSafe({ name, type, children }: Call): boolean {
  if (name === 'cast') return alwaysCasts(children[0].type, type);
  if (SAFE_ON_ANY.has(name) || name === 'try_cast') return true;
  if (children.some((child) => holdsUntyped(child.type))) return false;
  return SAFE_ON_TYPED.has(name) || (MATCHERS.has(name) && children.length === 1);
}

function holdsUntyped(type: SqlType): boolean {
  return isUntyped(type) || innerTypes(type).some(holdsUntyped);
}

const MOST_BIGINT_DIGITS = 19;

function alwaysCasts(from: SqlType, to: SqlType): boolean {
  if (to.kind === 'string' || from.kind === 'void') return true;
  if (to.kind === 'variant') return !isNested(from);
  if (to.kind === 'double') return isNumeric(from);
  if (isIntegral(to)) return isIntegral(from) && INTEGRAL_BITS[from.kind] <= INTEGRAL_BITS[to.kind];
  if (to.kind !== 'decimal') return false;
  const room = to.precision - to.scale;
  if (isIntegral(from))
    return room >= Math.min(MOST_BIGINT_DIGITS, Math.ceil(INTEGRAL_BITS[from.kind] * 0.31));
  return from.kind === 'decimal' && to.scale >= from.scale && room >= from.precision - from.scale;
}

/**
 * A term that can be tested early, on rows that the query would never have shown to it. It passes a
 * row on which the term fails, and leaves the error to the term itself, should the row get that far.
 */
export function mayHold(term: Expr): Expr {
  if (!canFail(term)) return term;
  // A lambda cannot wait for an answer.
  if (isAsync(term)) return TRUE;
  const test: Lambda = { kind: 'lambda', type: BOOLEAN, parameters: [], children: [term] };
  return builtInCall(MAY_HOLD, BOOLEAN, [test], holdsOrFails as Kernel, { strict: false });
}

function holdsOrFails(test: () => boolean | null): boolean {
  try {
    return test() === true;
  } catch (error) {
    if (isRowError(error)) return true;
    throw error;
  }
}
