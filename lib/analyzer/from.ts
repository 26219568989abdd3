import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { ONE_ROW, type Plan, type Read } from '../tree/plan.js';
import type { From, LateralView, TableAlias, TableFunction, TableName, Values } from '../tree/query.js';
import { foldName } from '../types/traits.js';
import { VARIANT } from '../types/types.js';
import { unify } from './conditions.js';
import { at, type Context, type Entry, type Relation, shownOf, type Table } from './context.js';
import { withWatermark } from './event-time.js';
import { resolve } from './expression.js';
import { besideRecords, resolveGenerator } from './generator.js';
import { analyzeJoin } from './join.js';
import { analyzePivot } from './pivot.js';
import { Scope } from './scope.js';
import { forbid, Stage } from './stage.js';
import { planSubqueries } from './subquery.js';

export function analyzeFrom(from: From, context: Context, outer: Scope | undefined): Relation {
  const relation = analyzeSource(from, context, outer);
  context.listener?.onTable?.(from, relation.entries);
  return relation;
}

function analyzeSource(from: From, context: Context, outer: Scope | undefined): Relation {
  return at(from.span, () => {
    switch (from.kind) {
      case 'table':
        return aliased(analyzeTable(from, context), from.alias ?? { name: from.name, columns: [] });
      case 'nested': {
        const relation = context.analyzeQuery(from.query, context, outer);
        return from.piped ? relation : aliased(relation, from.alias);
      }
      case 'values':
        return analyzeValues(from, context, outer);
      case 'function':
        return withLateralView({ plan: ONE_ROW, entries: [] }, viewOf(from, false), context, outer);
      case 'join':
        return analyzeJoin(from, context, outer);
      case 'pivot':
        return aliased(analyzePivot(from, context, outer), from.alias);
      case 'watermark':
        return withWatermark(analyzeFrom(from.source, context, outer), from, context);
    }
  });
}

/** A name that is no common table and no lookup table names the input. */
function analyzeTable({ name, path }: TableName, context: Context): Relation {
  if (path !== undefined) return scanFile(name, path, context);
  const common = context.commonTables.get(foldName(name));
  if (common) return common();
  const lookup = [...context.catalog.tables.keys()].find((table) => foldName(table) === foldName(name));
  if (lookup === undefined) context.inputNames.add(foldName(name));
  checkInputHasOneName(context);
  return scan(lookup, context);
}

function scanFile(name: string, path: string, context: Context): Relation {
  if (path === context.catalog.files.input) return scan(undefined, context);
  if (context.catalog.tables.has(name)) return scan(name, context);
  throw queryError('TABLE_OR_VIEW_NOT_FOUND', `The query may not read the file ${excerpt(name)}.`, {
    hint: `Allow it with ${option('files', true)}, if the query is trusted.`,
  });
}

/** Two names for the input are surely a lookup table that was not given. */
function checkInputHasOneName({ inputNames, catalog }: Context): void {
  const [first, second] = inputNames;
  if (second === undefined) return;
  const guess = [second, first].map((name) => didYouMean(name, catalog.tables.keys())).find(Boolean);
  throw queryError(
    'TABLE_OR_VIEW_NOT_FOUND',
    `${excerpt(first)} and ${excerpt(second)} would both mean the input.`,
    {
      hint: guess ?? `Give ${excerpt(second)} with ${option('tables')}, or use one name for the input.`,
    },
  );
}

export function scan(table: string | undefined, { builder, catalog }: Context): Relation {
  const schema = table === undefined ? catalog.input : (catalog.tables.get(table) as Table);
  const reads: Read[] = [];
  const entries: Entry[] = [];
  if (schema.open) {
    const column = builder.column('*', VARIANT);
    reads.push({ column, path: [] });
    entries.push({
      name: '*',
      value: column,
      open: { origin: { table, path: [] }, known: schema.known, lacks: schema.lacks },
    });
  }
  for (const { name, type, trusted } of schema.fields) {
    const column = builder.column(name, type);
    reads.push({ column, path: [name], trusted });
    entries.push({ name, value: column, replaces: schema.open });
  }
  for (const { name, type } of table === undefined ? catalog.facts : []) {
    const column = builder.column(name, type);
    reads.push({ column, fact: name });
    entries.push({ name, value: column, hidden: 'fact' });
  }
  return { plan: { kind: 'scan', table, reads, children: [] }, entries };
}

export function aliased({ plan, entries }: Relation, alias: TableAlias | undefined): Relation {
  const names = alias?.columns ?? [];
  const visible = shownOf(entries);
  if (names.length > 0 && (names.length !== visible.length || visible.some(({ open }) => open))) {
    const has = visible.some(({ open }) => open) ? 'no fixed columns' : `${visible.length} columns`;
    throw queryError(
      'ASSIGNMENT_ARITY_MISMATCH',
      `${excerpt(alias?.name ?? '')} has ${has}, but ${names.length} are named.`,
    );
  }
  const renamed = entries
    .filter(({ hidden }) => hidden !== 'duplicate')
    .map((entry) => ({
      ...entry,
      name: names[visible.indexOf(entry)] ?? entry.name,
      qualifier: alias?.name,
    }));
  return { plan, entries: renamed };
}

export function analyzeValues({ rows, alias }: Values, context: Context, outer: Scope | undefined): Relation {
  const { builder } = context;
  const env = { context, scope: new Scope([], outer) };
  const cells = rows.map((row) => row.map((cell) => resolve(cell, env)));
  forbid(cells.flat(), ['aggregate', 'window', 'subquery'], 'VALUES', 'INVALID_INLINE_TABLE');
  if (cells.some((row) => row.length !== cells[0].length))
    throw queryError('INVALID_INLINE_TABLE', 'The rows of VALUES differ in length.');

  const byColumn = cells[0].map((_, index) =>
    unify(
      builder,
      cells.map((row) => row[index]),
      'The values of a column',
      'INVALID_INLINE_TABLE',
    ),
  );
  const columns = byColumn.map(([{ type }], index) => builder.column(`col${index + 1}`, type));
  const plan: Plan = {
    kind: 'rows',
    columns,
    rows: cells.map((_, row) => byColumn.map((column) => column[row])),
    children: [],
  };
  return aliased({ plan, entries: columns.map((value) => ({ name: value.name, value })) }, alias);
}

export function viewOf({ call, alias }: TableFunction, outer: boolean): LateralView {
  return { outer, call, alias: alias ?? { name: '', columns: [] } };
}

export function withLateralView(
  source: Relation,
  view: LateralView,
  context: Context,
  outer: Scope | undefined,
): Relation {
  const generator = resolveGenerator(view.call, view.alias.columns, view.outer, {
    context,
    scope: new Scope(source.entries, outer),
  });
  forbid(generator.args, ['aggregate'], view.call.name, 'UNSUPPORTED_GENERATOR');
  const stage = new Stage(source.plan, context.builder, []);
  const args = generator.args.map(planSubqueries(stage, generator.args));
  const qualifier = view.alias.name || undefined;
  if (generator.open)
    return besideRecords(
      generator.plan(stage.plan, args),
      source.entries,
      generator.columns[0],
      qualifier,
      context.builder,
    );
  const added = generator.columns.map((value) => ({ name: value.name, value, qualifier, replaces: true }));
  return { plan: generator.plan(stage.plan, args), entries: [...source.entries, ...added] };
}
