import { queryError } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import { passing, project } from '../tree/plan.js';
import type { Query, SortItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { isIntegral, isUntyped } from '../types/traits.js';
import { BIGINT } from '../types/types.js';
import { CommonTables } from './common-tables.js';
import { at, type Context, type Relation, shownOf } from './context.js';
import { resolve } from './expression.js';
import { analyzeValues } from './from.js';
import { planSort, resolveOrderBy } from './ordering.js';
import { allowingRows } from './recursion.js';
import { Scope } from './scope.js';
import { analyzeSelect } from './select.js';
import { planSetOperation } from './set-operations.js';
import { forbid } from './stage.js';

export function analyzeQuery(query: Query, around: Context, outer: Scope | undefined): Relation {
  const tables = new CommonTables(query.with, around, outer);
  const { plan, entries } = analyzeLimited(query, tables.context, outer);
  return { plan: tables.around(plan), entries };
}

function analyzeLimited(query: Query, context: Context, outer: Scope | undefined): Relation {
  const { body, orderBy } = query;
  const { plan, entries } =
    body.kind === 'select'
      ? analyzeSelect(body, orderBy, context, outer)
      : sorted(analyzeBody(body, context, outer), orderBy, context);
  if (query.limitAll && !query.offset) return { plan: allowingRows(plan, Infinity), entries };
  if (!query.limit && !query.offset) return { plan, entries };
  const count = rowCount(query.limit, 'LIMIT', context) ?? Infinity;
  const offset = rowCount(query.offset, 'OFFSET', context) ?? 0;
  const rows = query.limit || query.limitAll ? allowingRows(plan, offset + count) : plan;
  return { plan: { kind: 'limit', count, offset, children: [rows] }, entries };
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
      default: {
        if (body === context.recursion?.union) return context.recursion.analyzeUnion(context);
        const sides = body.operands.map((operand) =>
          analyzeBody(operand, { ...context, nested: true }, outer),
        );
        return planSetOperation(body, sides, context.builder);
      }
    }
  });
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
