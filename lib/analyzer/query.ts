import { queryError } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import type { Expr } from '../tree/expression.js';
import { type Plan, passing, project } from '../tree/plan.js';
import type { Query, SetOperation, SortItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { foldName, isIntegral, isUntyped } from '../types/traits.js';
import { BIGINT } from '../types/types.js';
import { unify } from './conditions.js';
import { at, type Context, type Entry, type Relation, shownOf } from './context.js';
import { resolve } from './expression.js';
import { aliased, analyzeValues } from './from.js';
import { planSort, resolveOrderBy } from './ordering.js';
import { recordOf } from './record.js';
import { Scope } from './scope.js';
import { analyzeSelect } from './select.js';
import { forbid } from './stage.js';

export function analyzeQuery(query: Query, around: Context, outer: Scope | undefined): Relation {
  const context = withCommonTables(query, around);
  const { body, orderBy } = query;
  const { plan, entries } =
    body.kind === 'select'
      ? analyzeSelect(body, orderBy, context, outer)
      : sorted(analyzeBody(body, context, outer), orderBy, context);
  if (!query.limit && !query.offset) return { plan, entries };
  const count = rowCount(query.limit, 'LIMIT', context) ?? Infinity;
  const offset = rowCount(query.offset, 'OFFSET', context) ?? 0;
  return { plan: { kind: 'limit', count, offset, children: [plan] }, entries };
}

export function withCommonTables(query: Query, around: Context): Context {
  let context = around;
  for (const { alias, query: definition } of query.with) {
    // Each sees only those before it, so `WITH t AS (SELECT … FROM t)` reads the input.
    const earlier = context;
    const analyze = (): Relation =>
      at(definition.span, () => aliased(earlier.analyzeQuery(definition, earlier, undefined), alias));
    context = { ...earlier, commonTables: new Map(earlier.commonTables).set(foldName(alias.name), analyze) };
  }
  return context;
}

function analyzeBody(body: Query['body'], context: Context, outer: Scope | undefined): Relation {
  return at(body.span, () => {
    switch (body.kind) {
      case 'select':
        return analyzeSelect(body, [], context, outer);
      case 'nested':
        return analyzeQuery(body.query, context, outer);
      case 'values':
        return analyzeValues(body, context, outer);
      case 'intersect':
      case 'except':
        throw queryError('UNSUPPORTED_FEATURE', `${body.kind.toUpperCase()} is not supported.`);
      case 'union':
        return analyzeUnion(body, { ...context, nested: true }, outer);
    }
  });
}

/** Columns pair by position. Open records have no positions, so rows that hold one are kept whole. */
function analyzeUnion({ operands, all }: SetOperation, context: Context, outer: Scope | undefined): Relation {
  const { builder } = context;
  const sides = operands.map((operand) => analyzeBody(operand, context, outer));
  const shown = sides.map(({ entries }) => shownOf(entries));
  const open = shown.flat().some((entry) => entry.open);
  const rows: Expr[][] = shown.map((entries) =>
    open ? [recordOf(builder, entries)] : entries.map(({ value }) => value),
  );
  const uneven = rows.findIndex((row) => row.length !== rows[0].length);
  if (uneven >= 0) {
    const reason = `The first side of UNION has ${rows[0].length} columns, but this one has ${rows[uneven].length}.`;
    throw queryError('NUM_COLUMNS_MISMATCH', reason, { span: operands[uneven].span });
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
  const columns = entries.map(({ value }) => value);
  const children = sides.map(({ plan }, side) =>
    project(
      plan,
      columns.map((column, index) => ({ column, expr: byColumn[index][side] })),
    ),
  );
  const union: Plan = { kind: 'union', columns, children };
  return { plan: all ? union : { kind: 'distinct', children: [union] }, entries };
}

function sorted({ plan, entries }: Relation, orderBy: readonly SortItem[], context: Context): Relation {
  if (orderBy.length === 0) return { plan, entries };
  const orderings = resolveOrderBy(orderBy, shownOf(entries), { context, scope: new Scope(entries) });
  forbid(
    orderings.map(({ key }) => key),
    ['aggregate', 'window', 'subquery'],
    'this ORDER BY',
    'UNSUPPORTED_EXPR_FOR_OPERATOR',
  );
  const columns = [...new Set(entries.map(({ value }) => value))];
  return { plan: project(planSort(plan, orderings, [], context.builder), passing(columns)), entries };
}

function rowCount(syntax: Syntax | undefined, clause: string, context: Context): number | undefined {
  if (!syntax) return undefined;
  const count = resolve(syntax, { context, scope: new Scope([]) });
  const value =
    isIntegral(count.type) || isUntyped(count.type)
      ? constantValue(context.builder.cast(count, BIGINT))
      : undefined;
  if (typeof value === 'number' && value >= 0) return value;
  throw queryError('INVALID_LIMIT_LIKE_EXPRESSION', `${clause} needs a constant whole number, 0 or more.`, {
    span: syntax.span,
  });
}
