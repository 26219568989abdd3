import { queryError, type SqlxError } from '../../errors/error.js';
import { isUntyped, typeLabel } from '../../types/traits.js';
import { BOOLEAN, type SqlType } from '../../types/types.js';
import type { CallSite } from '../definition.js';

/** Types a lambda's parameters, of which it must name at least `least`, and gives its body's type. */
export function bindLambda(
  call: CallSite,
  index: number,
  parameters: readonly SqlType[],
  least = parameters.length,
): SqlType {
  const arity = call.lambdaArity(index) ?? least;
  if (arity >= least && arity <= parameters.length) return call.lambda(index, parameters.slice(0, arity));
  const wanted = least === parameters.length ? least : `${least} or ${parameters.length}`;
  const reason = `The lambda of ${call.name} takes ${wanted} ${wanted === 1 ? 'parameter' : 'parameters'}, not ${arity}.`;
  throw queryError('INVALID_LAMBDA_FUNCTION_CALL', reason);
}

export function wrongBody(call: CallSite, wanted: SqlType, body: SqlType, hint?: string): SqlxError {
  const reason = `The lambda of ${call.name} must give ${typeLabel(wanted)}, but it gives ${typeLabel(body)}.`;
  return queryError('DATATYPE_MISMATCH', reason, { hint });
}

/** Binds a condition that follows one collection, and gives the casts of both. */
export function bindPredicate(
  call: CallSite,
  parameters: readonly SqlType[],
  least = parameters.length,
): readonly (SqlType | undefined)[] {
  const body = bindLambda(call, 1, parameters, least);
  if (body.kind !== 'boolean' && body.kind !== 'void' && !isUntyped(body))
    throw wrongBody(call, BOOLEAN, body);
  return [undefined, BOOLEAN];
}
