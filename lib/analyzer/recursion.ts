import { excerpt } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import { queryOf } from '../tree/compose.js';
import type { Plan, Recursive } from '../tree/plan.js';
import type { CommonTable, Query, SetOperation } from '../tree/query.js';
import { allNodes, someNode, transformUp } from '../tree/traverse.js';
import { foldName, hasUntyped, sameType, typeLabel } from '../types/traits.js';
import type { Context, Entry, Relation } from './context.js';
import { aliased } from './from.js';
import type { Scope } from './scope.js';
import { pairColumns, planSetOperation, projectAs } from './set-operations.js';

// Spark's spark.sql.cteRecursionLevelLimit and spark.sql.cteRecursionRowLimit.
const MOST_LEVELS = 100;
const MOST_ROWS = 1_000_000;

/** A table of WITH RECURSIVE. It recurs if it is a UNION whose last side reads the table itself. */
export function analyzeRecursive(table: CommonTable, around: Context, outer: Scope | undefined): Relation {
  const { name } = table.alias;
  const misplaced = (): Relation => {
    throw queryError(
      'INVALID_RECURSIVE_CTE',
      `${excerpt(name)} can read itself only in the last side of a UNION.`,
      {
        hint: `Write it as (first rows) UNION ALL (next rows, FROM ${excerpt(name)}).`,
      },
    );
  };
  const union = unionIn(table.query);
  const analyzeUnion = (context: Context): Relation =>
    analyzeRounds(union as SetOperation, table, context, outer);
  const context = { ...reading(name, misplaced, around), recursion: union && { union, analyzeUnion } };
  return around.analyzeQuery(table.query, context, outer);
}

export function unionIn({ body }: Query): SetOperation | undefined {
  if (body.kind === 'nested') return unionIn(body.query);
  return body.kind === 'union' ? body : undefined;
}

function reading(name: string, read: () => Relation, context: Context): Context {
  return { ...context, commonTables: new Map(context.commonTables).set(foldName(name), read) };
}

function analyzeRounds(
  union: SetOperation,
  table: CommonTable,
  context: Context,
  outer: Scope | undefined,
): Relation {
  const { builder } = context;
  const { alias, recursion } = table;
  const first = union.operands
    .slice(0, -1)
    .map((side) => context.analyzeQuery(queryOf(side), context, outer));
  const anchor = first.length === 1 ? first[0] : planSetOperation(union, first, builder);
  const id = builder.tableId();
  const isReference = (node: Plan): node is Plan => node.kind === 'reference' && node.id === id;

  /** The step reads rows of the `assumed` types. Untyped values may turn out to need wider ones. */
  const withTypes = (assumed: readonly Entry[]): Relation => {
    const reference = (): Relation => {
      const entries = assumed.map((entry) => ({ ...entry, value: builder.copy(entry.value) }));
      const columns = entries.map(({ value }) => value);
      const plan: Plan = { kind: 'reference', id, columns, positions: [...columns.keys()], children: [] };
      return aliased({ plan, entries }, alias);
    };
    const last = queryOf(union.operands[first.length]);
    const step = context.analyzeQuery(last, reading(alias.name, reference, context), outer);
    if (!someNode(step.plan, isReference)) return planSetOperation(union, [...first, step], builder);
    checkPlaces(step.plan, isReference, alias.name);

    const { entries, rows } = pairColumns(
      { ...union, operands: union.operands.slice(-2) },
      [{ ...anchor, entries: assumed }, step],
      builder,
    );
    if (mustWiden(assumed, entries)) return withTypes(entries);
    const columns = entries.map(({ value }) => value);
    const [start] = pairColumns(union, [anchor, { ...step, entries }], builder).rows;
    const plan: Recursive = {
      kind: 'recursive',
      id,
      columns,
      distinct: !union.all,
      maxLevels: recursion?.maxLevels ?? MOST_LEVELS,
      maxRows: MOST_ROWS,
      children: [
        projectAs(
          anchor.plan,
          columns.map((column) => builder.copy(column)),
          start,
        ),
        projectAs(
          step.plan,
          columns.map((column) => builder.copy(column)),
          rows[1],
        ),
      ],
    };
    return { plan, entries };
  };
  return withTypes(pairColumns(union, [anchor], builder).entries);
}

/** Declared types are the anchor's, as in Spark. An untyped or NULL column takes whatever the step needs. */
function mustWiden(assumed: readonly Entry[], needed: readonly Entry[]): boolean {
  if (needed[0]?.open) return !assumed[0].open;
  const changed = needed.flatMap(({ name, value }, index) => {
    const [from, to] = [assumed[index].value.type, value.type];
    return sameType(from, to) ? [] : [{ name, from, to }];
  });
  const fixed = changed.find(({ from, to }) => from.kind !== 'void' && !hasUntyped(from) && !hasUntyped(to));
  if (!fixed) return changed.length > 0;
  const reason = `The first side of this UNION gives ${excerpt(fixed.name)} as ${typeLabel(fixed.from)}, but the recursion needs ${typeLabel(fixed.to)}.`;
  throw queryError('INCOMPATIBLE_COLUMN_TYPE', reason, { hint: 'Cast both sides to one type.' });
}

/** Each round sees only the last round's rows, so nothing that needs them all can read them. */
function checkPlaces(step: Plan, isReference: (node: Plan) => boolean, name: string): void {
  const reads = (plan: Plan): boolean => someNode(plan, isReference);
  const refusal = (where: string): SqlxError =>
    queryError('INVALID_RECURSIVE_REFERENCE', `${excerpt(name)} cannot read itself ${where}.`);
  for (const node of allNodes(step)) {
    if (node.kind === 'aggregate' && reads(node)) throw refusal('under an aggregate');
    if (node.kind !== 'join') continue;
    const [left, right] = node.children.map(reads);
    if ((right && ['left', 'full'].includes(node.type)) || (left && ['right', 'full'].includes(node.type)))
      throw refusal('on the side of an outer join that may be NULL');
  }
}

/** A LIMIT takes the place of the limit on a recursion's rows, where it is larger. */
export function allowingRows(plan: Plan, count: number): Plan {
  return transformUp(plan, (node) =>
    (node.kind === 'recursive' || node.kind === 'reference') && (node.maxRows ?? 0) < count
      ? { ...node, maxRows: count }
      : node,
  );
}
