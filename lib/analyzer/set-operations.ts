import { queryError } from '../errors/error.js';
import { builtInCall, type Column, callOf, chain, type Expr } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { distinct, outputOf, type Plan, passing, project } from '../tree/plan.js';
import type { SetOperation } from '../tree/query.js';
import { BOOLEAN } from '../types/types.js';
import { keyFor } from '../values/key.js';
import type { Value } from '../values/value.js';
import type { Builder } from './builder.js';
import { unify } from './conditions.js';
import { type Entry, type Relation, shownOf } from './context.js';
import { numbered } from './first-rows.js';
import { planJoin } from './join-condition.js';
import { recordOf } from './record.js';

/** The sides of a set operation, with the values of their rows in the types that all sides share. */
export interface Paired {
  /** The result's, which no side gives yet. */
  readonly entries: readonly Entry[];
  /** By side, then by column. */
  readonly rows: readonly (readonly Expr[])[];
}

/** Columns pair by position. Open records have no positions, so rows that hold one are kept whole. */
export function pairColumns(operation: SetOperation, sides: readonly Relation[], builder: Builder): Paired {
  const shown = sides.map(({ entries }) => shownOf(entries));
  const open = shown.flat().some((entry) => entry.open);
  const rows: Expr[][] = shown.map((entries) =>
    open ? [recordOf(builder, entries)] : entries.map(({ value }) => value),
  );
  const uneven = rows.findIndex((row) => row.length !== rows[0].length);
  if (uneven >= 0) {
    const reason = `The first side of ${operation.kind.toUpperCase()} has ${rows[0].length} columns, but this one has ${rows[uneven].length}.`;
    throw queryError('NUM_COLUMNS_MISMATCH', reason, { span: operation.operands[uneven].span });
  }
  const byColumn = rows[0].map((_, index) =>
    unify(
      builder,
      rows.map((row) => row[index]),
      `The values of column ${index + 1}`,
      'INCOMPATIBLE_COLUMN_TYPE',
    ),
  );
  const entries = byColumn.map(([{ type }], index): Entry => {
    const name = open ? '*' : shown[0][index].name;
    return { name, value: builder.column(name, type), open: open ? {} : undefined };
  });
  return { entries, rows: sides.map((_, side) => byColumn.map((column) => column[side])) };
}

export function projectAs(plan: Plan, columns: readonly Column[], row: readonly Expr[]): Plan {
  return project(
    plan,
    columns.map((column, index) => ({ column, expr: row[index] })),
  );
}

export function planSetOperation(
  operation: SetOperation,
  sides: readonly Relation[],
  builder: Builder,
): Relation {
  const { kind, all } = operation;
  const { entries, rows } = pairColumns(operation, sides, builder);
  const columns = entries.map(({ value }) => value);
  const sideAs = (side: number, own: readonly Column[]): Plan => projectAs(sides[side].plan, own, rows[side]);
  if (kind === 'union') {
    const union: Plan = { kind, columns, children: sides.map((_, side) => sideAs(side, columns)) };
    return { plan: all ? union : distinct(union), entries };
  }

  // The first side streams past the others, which are held.
  let plan = sideAs(0, columns);
  for (let side = 1; side < sides.length; side++) {
    const other = sideAs(
      side,
      columns.map((column) => builder.copy(column)),
    );
    const [left, right] = [plan, other].map((rows) => (all ? withOccurrence(rows, builder) : rows));
    const tests = outputOf(left).map((column, index) =>
      sameValue(
        column,
        outputOf(right)[index],
        [0, side].every((of) => isJson(rows[of][index])),
        builder,
      ),
    );
    const type = kind === 'intersect' ? 'semi' : 'anti';
    plan = project(planJoin(type, left, right, chain('and', tests), builder), passing(columns));
  }
  return { plan: all ? plan : distinct(plan), entries };
}

/** Under ALL, the nth copy of a row is matched only by the nth copy on the other side. */
function withOccurrence(rows: Plan, builder: Builder): Plan {
  return numbered(rows, outputOf(rows), [], builder).plan;
}

function isJson(value: Expr | undefined): boolean {
  return value?.type.kind === 'variant' && !callOf(value, 'cast');
}

/** Between JSON values `1 = "1"` holds, but like DISTINCT these operators keep kinds apart. */
function sameValue(left: Column, right: Column, keepsKindsApart: boolean, builder: Builder): Expr {
  const equal = builder.call('equal_null', [left, right]);
  if (!keepsKindsApart) return equal;
  const keyOf = keyFor(left.type);
  const kernel = (first: Value, second: Value): boolean => keyOf(first) === keyOf(second);
  return chain('and', [
    equal,
    builtInCall('same_kind', BOOLEAN, [left, right], kernel as Kernel, { strict: false }),
  ]);
}
