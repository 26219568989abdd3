import { closureFor } from '../evaluate/closures.js';
import { layoutOf } from '../evaluate/layout.js';
import type { Expr } from '../tree/expression.js';
import { builtInCall, chain } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import type { Plan } from '../tree/plan.js';
import type { JoinType } from '../tree/query.js';
import { foldName, matchName } from '../types/traits.js';
import { BOOLEAN, STRING, VARIANT } from '../types/types.js';
import type { List, Value, VariantObject } from '../values/value.js';
import { matchKey } from '../values/variant.js';
import type { Builder } from './builder.js';
import { type Context, type Entry, type Relation, shownOf } from './context.js';
import { recordOf } from './record.js';
import { joinUsing, type MergingJoin } from './using.js';

/** NATURAL is USING, with the names that both sides have. */
export function joinNaturally(
  type: JoinType,
  left: Relation,
  right: Relation,
  context: Context,
): MergingJoin {
  if ([left, right].some(({ entries }) => shownOf(entries).some(({ open }) => open)))
    return joinRecords(type, left, right, context.builder);
  return joinUsing(type, left, right, sharedNames(left.entries, right.entries), context);
}

export function sharedNames(left: readonly Entry[], right: readonly Entry[]): string[] {
  const names = new Set(shownOf(left).map(({ name }) => name));
  return [...names].filter((name) => matchName(shownOf(right), name).length > 0);
}

/** Open records show their names only one by one. Two match if they share a name, and agree on all that they share. */
function joinRecords(type: JoinType, left: Relation, right: Relation, builder: Builder): MergingJoin {
  const records = [left, right].map(({ entries }) => recordOf(builder, shownOf(entries)));
  const column = builder.column('*', VARIANT);
  const agree = builtInCall('natural_match', BOOLEAN, records, agreement(builder) as Kernel);
  const qualified = [...left.entries, ...right.entries].map(
    (entry): Entry => ({ ...entry, hidden: entry.hidden ?? 'duplicate' }),
  );
  return {
    ...(type === 'inner'
      ? keyedByField([left.plan, right.plan], records, agree, builder)
      : { condition: agree }),
    items: [{ column, expr: builtInCall('natural_merge', VARIANT, records, merged as Kernel) }],
    entries: [{ name: '*', value: column, open: {} }, ...qualified],
    leftEntries: left.entries,
  };
}

/** Gives a hash join its key: each record comes once for each field, and a pair meets at its first shared one. */
function keyedByField(
  plans: readonly Plan[],
  records: readonly Expr[],
  agree: Expr,
  builder: Builder,
): Pick<MergingJoin, 'condition' | 'sides'> {
  const fields = plans.map(() => [builder.column('name', STRING), builder.column('value', VARIANT)]);
  const kernel = (record: Value): Iterable<List> =>
    new Map([...(record as VariantObject)].map(([name, value]) => [foldName(name), value]));
  const sides = plans.map(
    (plan, side): Plan => ({
      kind: 'generate',
      name: 'fields',
      args: [records[side]],
      kernel,
      outer: false,
      columns: fields[side],
      children: [plan],
    }),
  );
  const firstShared = builtInCall('first_shared', STRING, records, firstSharedName as Kernel);
  const equalities = [
    ...fields[0].map((column, index) => [column, fields[1][index]]),
    [firstShared, fields[0][0]],
  ];
  return { sides, condition: chain('and', [...equalities.map((pair) => builder.call('=', pair)), agree]) };
}

function firstSharedName(left: VariantObject, right: VariantObject): string | null {
  for (const name of right.keys()) if (matchKey(left, name) !== undefined) return foldName(name);
  return null;
}

function agreement(builder: Builder): (left: VariantObject, right: VariantObject) => boolean {
  const operands = ['left', 'right'].map((name) => builder.column(name, VARIANT));
  const equal = closureFor(builder.call('=', operands), layoutOf(operands));
  return (left, right) => {
    let sharesName = false;
    for (const [name, value] of right) {
      const key = matchKey(left, name);
      if (key === undefined) continue;
      if (!equal([left.get(key) ?? null, value])) return false;
      sharesName = true;
    }
    return sharesName;
  };
}

function merged(left: VariantObject, right: VariantObject): VariantObject {
  const record = new Map(left);
  for (const [name, value] of right) {
    const key = matchKey(left, name) ?? name;
    record.set(key, left.get(key) ?? value);
  }
  return record;
}
