// ROLLUP, CUBE and GROUPING SETS: each row is repeated once for each set, with NULL for the keys outside it.
import { queryError } from '../errors/error.js';
import { builtInCall, type Column, type Deferred, type Expr } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { type GroupItem, isGroupingSets } from '../tree/query.js';
import type { GroupingSyntax, Syntax } from '../tree/syntax.js';
import { BIGINT, INT, TINYINT } from '../types/types.js';
import { toInt64 } from '../values/int64.js';
import type { Value } from '../values/value.js';
import { type Environment, resolve } from './expression.js';
import type { Stage } from './stage.js';

const MOST_SETS = 4096;
const MOST_KEYS = 64;

/** By set, then by key: whether the set has the key. */
export type KeySets = readonly (readonly boolean[])[];

type Sets = readonly (readonly Syntax[])[];

/** The sets that a GROUP BY list stands for: every way to pick one set from each of its items. */
export function expandSets(items: readonly GroupItem[]): Sets {
  return crossed(items.map(setsOf));
}

function setsOf(item: GroupItem | readonly Syntax[]): Sets {
  if (!isGroupingSets(item)) return [[item].flat()];
  if (item.kind === 'grouping sets') return item.items.flatMap(setsOf);
  const parts = item.items.flatMap(setsOf);
  if (item.kind === 'cube') return crossed(parts.map((keys) => [keys, []]));
  return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat()), []];
}

function crossed(choices: readonly Sets[]): Sets {
  if (choices.reduce((count, sets) => count * sets.length, 1) > MOST_SETS)
    throw queryError('GROUPING_SIZE_LIMIT_EXCEEDED', `GROUP BY can have at most ${MOST_SETS} grouping sets.`);
  return choices.reduce(
    (earlier, sets) => earlier.flatMap((start) => sets.map((set) => [...start, ...set])),
    [[]],
  );
}

/** Repeats the stage's rows. It gives the keys as each set has them, and the column that numbers the sets. */
export function planSets(
  stage: Stage,
  keys: readonly Column[],
  sets: KeySets,
): { keys: Column[]; set: Column } {
  const { builder } = stage;
  if (keys.length > MOST_KEYS)
    throw queryError('GROUPING_SIZE_LIMIT_EXCEEDED', `Grouping sets can have at most ${MOST_KEYS} keys.`);
  const masked = keys.map((key) => builder.copy(key));
  const set = builder.column('grouping_set', INT);
  stage.plan = {
    kind: 'generate',
    name: 'grouping_sets',
    args: keys,
    kernel: (...values: Value[]) =>
      sets.map((has, number) => [...values.map((value, key) => (has[key] ? value : null)), number]),
    outer: false,
    columns: [...masked, set],
    children: [stage.plan],
  };
  return { keys: masked, set };
}

/** `grouping(…)` and `grouping_id(…)` wait for the groups, as aggregates do. */
export function deferGrouping({ name, children, span }: GroupingSyntax, env: Environment): Deferred {
  const type = name === 'grouping' ? TINYINT : BIGINT;
  return {
    kind: 'deferred',
    role: 'aggregate',
    name,
    type,
    children: children.map((key) => resolve(key, env)),
    span,
  };
}

export function isGroupingCall({ name }: Deferred): boolean {
  return name === 'grouping' || name === 'grouping_id';
}

/** A bit for each argument, which is 1 where the row's set lacks it. `positions` finds the arguments among the keys. */
export function groupingValue(
  call: Deferred,
  positions: readonly number[],
  sets: KeySets,
  set: Column,
): Expr {
  if (positions.includes(-1))
    throw queryError('GROUPING_COLUMN_MISMATCH', `${call.name} takes only keys of GROUP BY.`, {
      span: call.span,
    });
  const keys = positions.length > 0 ? positions : [...sets[0].keys()];
  const values = sets.map((has) =>
    toInt64(
      BigInt.asIntN(
        64,
        keys.reduce((bits, key) => 2n * bits + (has[key] ? 0n : 1n), 0n),
      ),
    ),
  );
  const kernel = (number: number): Value => values[number];
  return builtInCall(`${call.name}[${keys}]`, call.type, [set], kernel as Kernel);
}
