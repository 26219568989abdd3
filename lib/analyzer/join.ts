import { queryError } from '../errors/error.js';
import { type Expr, TRUE } from '../tree/expression.js';
import { extend } from '../tree/plan.js';
import type { Join } from '../tree/query.js';
import type { Context, Relation } from './context.js';
import { resolveCondition } from './expression.js';
import { analyzeFrom, viewOf, withLateralView } from './from.js';
import { planJoin } from './join-condition.js';
import { joinNaturally } from './natural.js';
import { Scope } from './scope.js';
import { forbid } from './stage.js';
import { joinUsing } from './using.js';

export function analyzeJoin(join: Join, context: Context, outer: Scope | undefined): Relation {
  const left = analyzeFrom(join.left, context, outer);
  const isUnconditional =
    !join.using && !join.natural && (!join.on || (join.on.kind === 'literal' && join.on.value === true));
  if (
    join.lateral &&
    join.right.kind === 'function' &&
    isUnconditional &&
    ['inner', 'left'].includes(join.type)
  )
    return withLateralView(left, viewOf(join.right, join.type === 'left'), context, outer);

  const right = analyzeFrom(join.right, ...surroundingsOfRight(join, left, context, outer));
  const both = [...left.entries, ...right.entries];
  const merged = join.natural
    ? joinNaturally(join.type, left, right, context)
    : join.using && joinUsing(join.type, left, right, join.using, context);
  const condition: Expr =
    merged?.condition ??
    (join.on ? resolveCondition(join.on, { context, scope: new Scope(both, outer) }, 'ON') : TRUE);
  forbid([condition], ['aggregate', 'window'], 'ON', 'UNSUPPORTED_EXPR_FOR_OPERATOR');

  const [first, second] = merged?.sides ?? [left.plan, right.plan];
  const plan = planJoin(join.type, first, second, condition, context.builder);
  if (join.type === 'semi' || join.type === 'anti')
    return { plan, entries: merged?.leftEntries ?? left.entries };
  return merged ? { plan: extend(plan, merged.items), entries: merged.entries } : { plan, entries: both };
}

/** After LATERAL, the left side's columns are in sight, and a SELECT with no FROM reads those alone. */
export function surroundingsOfRight(
  { type, lateral }: Join,
  left: Relation,
  context: Context,
  outer: Scope | undefined,
): [Context, Scope | undefined] {
  if (!lateral) return [context, outer];
  if (type === 'right' || type === 'full') {
    const reason = `A ${type.toUpperCase()} join cannot be LATERAL: its right side has no rows without the left.`;
    throw queryError('INVALID_LATERAL_JOIN_TYPE', reason);
  }
  return [{ ...context, lateral }, new Scope(left.entries, outer)];
}
