import { excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { quoteName } from '../tree/names.js';
import { type Plan, project } from '../tree/plan.js';
import type { Query } from '../tree/query.js';
import { someNode } from '../tree/traverse.js';
import { VARIANT } from '../types/types.js';
import type { Builder } from './builder.js';
import { type Catalog, type Context, type Relation, shownOf, type Watch } from './context.js';
import { checkWatermarkHasUse } from './event-time.js';
import { analyzeQuery } from './query.js';
import { recordOf, toldApart } from './record.js';

export interface Analysis {
  /** Its output is the result: the named columns, or one column that holds each row as an object. */
  readonly plan: Plan;
  readonly shape: 'columns' | 'records';
  readonly watches: readonly Watch[];
  readonly quotedColumns: readonly string[];
  readonly aliases: Context['aliases'];
}

export type Findings = Omit<Analysis, 'plan'>;

export function newContext(sql: string, catalog: Catalog, builder: Builder): Context {
  return {
    sql,
    catalog,
    builder,
    watches: [],
    inputNames: new Set(),
    quotedColumns: new Set(),
    aliases: new Set(),
    commonTables: new Map(),
    nested: false,
    subqueries: [],
    analyzeQuery: (nested, around, outer) => analyzeQuery(nested, { ...around, nested: true }, outer),
  };
}

/** Binds a parsed query to its tables, and gives a typed plan. */
export function analyze(query: Query, sql: string, catalog: Catalog, builder: Builder): Analysis {
  const context = newContext(sql, catalog, builder);
  const relation = analyzeQuery(query, context, undefined);
  checkWatermarkHasUse(relation.plan, catalog);
  return {
    ...resultOf(relation, builder),
    watches: context.watches,
    quotedColumns: [...context.quotedColumns],
    aliases: context.aliases,
  };
}

function resultOf({ plan, entries }: Relation, builder: Builder): Pick<Analysis, 'plan' | 'shape'> {
  const shown = toldApart(shownOf(entries));
  const names = new Set<string>();
  for (const { name } of shown.filter(({ open }) => !open)) {
    if (names.has(name)) {
      const hint = 'Give one another name with AS, or leave it out with EXCEPT.';
      throw queryError(
        'COLUMN_ALREADY_EXISTS',
        `The result would have two columns named ${excerpt(quoteName(name))}.`,
        { hint },
      );
    }
    names.add(name);
  }
  if (names.size === shown.length) {
    const items = shown.map(({ name, value }) => ({ column: builder.column(name, value.type), expr: value }));
    return { plan: project(plan, items), shape: 'columns' };
  }
  const origin = shown[0].open?.origin;
  const mayBeAbsent = someNode(
    plan,
    (node) => node.kind === 'join' && ['left', 'right', 'full'].includes(node.type),
  );
  const isWholeRecord = shown.length === 1 && origin?.path.length === 0 && !mayBeAbsent;
  const expr = isWholeRecord ? shown[0].value : recordOf(builder, shown);
  return { plan: project(plan, [{ column: builder.column('*', VARIANT), expr }]), shape: 'records' };
}
