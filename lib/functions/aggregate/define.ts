import { queryError, type SqlxError } from '../../errors/error.js';
import type { Present } from '../../values/value.js';
import {
  type AggregateDefinition,
  type CallSite,
  type Described,
  mismatch,
  requireConstant,
} from '../definition.js';

export function aggregate(definition: Omit<AggregateDefinition, 'kind'>): AggregateDefinition {
  return { kind: 'aggregate', ...definition };
}

/** One example: `call` over a column `x` that holds `values`. */
export function overColumn(call: string, values: readonly unknown[], result: string): Described['examples'] {
  return [[`${call} FROM VALUES ${values.map((value) => `(${value})`).join(', ')} AS t(x)`, result]];
}

/** The value of an argument that must be a constant other than NULL. */
export function requirePresent(call: CallSite, index: number): Present {
  const value = requireConstant(call, index);
  if (value === null) throw mismatch(call, `a value other than NULL as argument ${index + 1}`);
  return value;
}

/** How many arguments stand in the parentheses, before the keys of WITHIN GROUP. */
export function countArguments(call: CallSite, least: number, most: number): number {
  const count = call.types.length - call.withinGroup.length;
  if (count >= least && count <= most) return count;
  const wanted = least === most ? `${most} argument` : `${least} to ${most} arguments`;
  throw queryError('WRONG_NUM_ARGS', `${call.name} takes ${wanted}, but got ${count}.`);
}

export function needsWithinGroup(usage: string): SqlxError {
  return queryError('INVALID_WITHIN_GROUP_EXPRESSION', 'WITHIN GROUP must name exactly one value here.', {
    hint: `Write ${usage} WITHIN GROUP (ORDER BY x).`,
  });
}
