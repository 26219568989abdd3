import { queryError, type SqlxError } from '../../errors/error.js';
import { wrongArgumentCount } from '../binding/overloads.js';
import type { AggregateDefinition, CallSite, Described } from '../definition.js';

export function aggregate(definition: Omit<AggregateDefinition, 'kind'>): AggregateDefinition {
  return { kind: 'aggregate', ...definition };
}

/** One example: `call` over a column `x` that holds `values`. */
export function overColumn(call: string, values: readonly unknown[], result: string): Described['examples'] {
  return [[`${call} FROM VALUES ${values.map((value) => `(${value})`).join(', ')} AS t(x)`, result]];
}

/** How many arguments stand in the parentheses, before the keys of WITHIN GROUP. */
export function countArguments(call: CallSite, least: number, most: number): number {
  const count = call.types.length - call.withinGroup.length;
  if (count >= least && count <= most) return count;
  throw wrongArgumentCount(call.name, [[least, most]], count);
}

export function needsWithinGroup(usage: string): SqlxError {
  return queryError('INVALID_WITHIN_GROUP_EXPRESSION', 'WITHIN GROUP must name exactly one value here.', {
    hint: `Write ${usage} WITHIN GROUP (ORDER BY x).`,
  });
}
