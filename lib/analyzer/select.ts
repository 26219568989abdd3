import { isTimeWindow } from '../tree/event-time.js';
import type { Expr } from '../tree/expression.js';
import { isVolatile, readsOnly } from '../tree/expression.js';
import { extend, filter, type Item, ONE_ROW, outputOf, type Plan, passing, project } from '../tree/plan.js';
import type { Select, SortItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { someNode } from '../tree/traverse.js';
import { foldName, isNumeric } from '../types/traits.js';
import { BOOLEAN } from '../types/types.js';
import { planAggregation } from './aggregation.js';
import type { Builder } from './builder.js';
import type { Context, Entry, Relation } from './context.js';
import { at } from './context.js';
import { withTimeWindow } from './event-time.js';
import { type Environment, resolve, resolveCondition } from './expression.js';
import { planDistinctOn } from './first-rows.js';
import { analyzeFrom, withLateralView } from './from.js';
import type { Grouping } from './grouping.js';
import { mentionsItself, resolveGroupBy, spansRows } from './grouping.js';
import { impliedInput, withoutUnusedInput } from './implied-input.js';
import { type Ordering, planSort, resolveOrderBy, resolveResultKeys } from './ordering.js';
import { recordOf } from './record.js';
import { Scope } from './scope.js';
import { aliasesOf, type Output, resolveSelectList, type SelectList, withEither } from './select-list.js';
import { deferredIn, forbid, Stage } from './stage.js';
import { planSubqueries } from './subquery.js';
import { planWindows } from './windowing.js';

/** The clauses that come after WHERE, resolved. */
interface Clauses extends SelectList {
  readonly distinct: boolean;
  readonly distinctOn: readonly Expr[] | undefined;
  readonly keepsTables: boolean;
  readonly groupBy: Grouping | undefined;
  readonly having: Expr | undefined;
  readonly qualify: Expr | undefined;
  readonly orderBy: readonly Ordering[];
}

/** ORDER BY is analyzed with its SELECT, because it can use columns that are not selected. */
export function analyzeSelect(
  select: Select,
  orderBy: readonly SortItem[],
  context: Context,
  outer: Scope | undefined,
): Relation {
  if (select.from || context.lateral) {
    const from = select.from ? analyzeFrom(select.from, context, outer) : { plan: ONE_ROW, entries: [] };
    return analyzeClauses(select, from, orderBy, context, outer);
  }
  return analyzeClauses(select, impliedInput(context), orderBy, context, outer);
}

/** All of a SELECT but its FROM. */
export function analyzeClauses(
  select: Select,
  from: Relation,
  orderBy: readonly SortItem[],
  context: Context,
  outer: Scope | undefined,
): Relation {
  for (const alias of select.items.flatMap(({ aliases }) => aliases)) context.aliases.add(foldName(alias));
  const viewed = select.lateralViews.reduce(
    (relation, view) => withLateralView(relation, view, context, outer),
    from,
  );
  const inWhere: Environment = { context, scope: new Scope(viewed.entries, outer), windows: select.windows };
  const filtered = {
    ...viewed,
    plan: select.where
      ? planWhere(viewed.plan, resolveCondition(select.where, inWhere, 'WHERE'), context.builder)
      : viewed.plan,
  };
  const windowed = withTimeWindow(select, filtered, inWhere);
  const source = windowed ?? filtered;

  const env: Environment = {
    ...inWhere,
    scope: new Scope(source.entries, outer),
    timeWindow: windowed?.timeWindow,
  };
  const list = resolveSelectList(select, env);
  if (select.ungrouped)
    forbid(
      list.outputs.map(({ value }) => value),
      ['aggregate'],
      'this pipe operator: use |> AGGREGATE',
      'PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION',
    );
  const groupBy = select.groupBy && resolveGroupBy(select, list.outputs, env);
  const { distinct } = select;
  const outputs =
    distinct && list.outputs.length > 1 ? asOneRecordIfOpen(list.outputs, context.builder) : list.outputs;
  const clauses: Clauses = {
    outputs,
    generators: list.generators,
    distinct,
    keepsTables: select.keepsTables === true,
    distinctOn: select.distinctOn && resolveResultKeys(select.distinctOn, outputs, env),
    groupBy,
    having: select.having && resolveHaving(select.having, list.outputs, groupBy?.keys ?? [], env),
    qualify:
      select.qualify && resolveCondition(select.qualify, qualifyEnvironment(list.outputs, env), 'QUALIFY'),
    orderBy: resolveOrderBy(orderBy, outputs, env, distinct),
  };
  const relation = planClauses(source, clauses, context.builder);
  const result =
    select.from || context.lateral || !context.nested ? relation : withoutUnusedInput(relation, from.plan);
  context.listener?.onSelect?.(select, list.outputs, result === relation && from.plan !== ONE_ROW);
  return result;
}

function planWhere(plan: Plan, condition: Expr, builder: Builder): Plan {
  forbid([condition], ['aggregate', 'window'], 'WHERE');
  const stage = new Stage(plan, builder, []);
  const ready = planSubqueries(stage, [condition]);
  return filter(stage.plan, ready(condition));
}

/** In HAVING a name means the alias, unless it is a declared column that is a grouping key. */
function resolveHaving(
  syntax: Syntax,
  outputs: readonly Output[],
  groupBy: readonly Expr[],
  env: Environment,
): Expr {
  const { builder } = env.context;
  const isKey = (entry: Entry): boolean => !entry.open && groupBy.includes(entry.value);
  const condition = withEither(
    () =>
      resolve(syntax, {
        ...env,
        aliases: aliasesOf(outputs, env, (_, column) => !column || !isKey(column.entry)),
      }),
    () => resolve(syntax, { ...env, aliases: aliasesOf(outputs, env, () => true) }),
  );
  // Here alone, Spark takes a number for a condition.
  return isNumeric(condition.type)
    ? builder.cast(condition, BOOLEAN)
    : at(syntax.span, () => builder.condition(condition, 'HAVING'));
}

/** In QUALIFY a name means the column, unless the alias is of an aggregate or window function, or is a new name. */
function qualifyEnvironment(outputs: readonly Output[], env: Environment): Environment {
  const aliases = aliasesOf(
    outputs,
    env,
    (output, column) =>
      !column || spansRows(output.value) || (column.entry.open !== undefined && !mentionsItself(output)),
  );
  return { ...env, aliases };
}

/** Plans the clauses in the order in which SQL runs them. */
function planClauses(source: Relation, clauses: Clauses, builder: Builder): Relation {
  const { outputs, generators, groupBy, having, qualify, orderBy, distinct, distinctOn } = clauses;
  const exprs = [
    ...outputs.map(({ value }) => value),
    ...orderBy.map(({ key }) => key),
    ...generators.flatMap(({ args }) => args),
    ...(distinctOn ?? []),
    ...[having, qualify].filter((condition) => condition !== undefined),
  ];
  const stage = new Stage(source.plan, builder, exprs);

  const aggregated =
    groupBy !== undefined || having !== undefined || deferredIn(exprs, 'aggregate').length > 0;
  if (aggregated) planAggregation(stage, groupBy ?? { keys: [] });
  stage.replaceEach(planSubqueries(stage, stage.exprs));
  computeVolatileOnce(stage, outputs);
  if (having) {
    forbid([having], ['window'], 'HAVING');
    stage.plan = filter(stage.plan, stage.current(having));
  }
  for (const { plan, args } of generators)
    stage.plan = plan(
      stage.plan,
      args.map((arg) => stage.current(arg)),
    );
  planWindows(stage);
  if (qualify) stage.plan = filter(stage.plan, stage.current(qualify));
  const orderings = orderBy.map((ordering) => ({ ...ordering, key: stage.current(ordering.key) }));
  if (distinctOn)
    planDistinctOn(
      stage,
      distinctOn.map((key) => stage.current(key)),
      orderings,
    );

  const available = new Set(outputOf(stage.plan));
  const items = outputs.map(({ name, value }): Item => {
    const expr = stage.current(value);
    return {
      column: expr.kind === 'column' && available.has(expr) ? expr : builder.column(name, expr.type),
      expr,
    };
  });
  const rowsOfSource = aggregated || distinct ? [] : source.entries;
  const facts = rowsOfSource.filter(({ hidden, name }) => hidden === 'fact' && !isTimeWindow(name));
  const own = outputs.map((output, index) => entryFor(output, items[index]));
  const entries = [...(clauses.keepsTables ? withTables(own, rowsOfSource) : own), ...facts];
  const result = passing([...new Set(entries.map(({ value }) => value))]);

  const computed = extend(
    stage.plan,
    items.filter(({ column }) => !available.has(column)),
  );
  const unsorted: Plan = distinct ? { kind: 'distinct', children: [project(computed, result)] } : computed;
  const sorted = planSort(unsorted, orderings, items, builder);
  return { plan: project(sorted, result), entries };
}

function entryFor({ name, open, replaces, longName, table }: Output, { column }: Item): Entry {
  return { name, value: column, open, replaces, longName, table };
}

/** For the next pipe operator, `t.a` is still the column of `t`, even if `a` has since been changed or dropped. */
function withTables(entries: readonly Entry[], source: readonly Entry[]): Entry[] {
  const isOriginal = (entry: Entry, { name, value, hidden }: Entry): boolean =>
    !hidden && entry.value === value && entry.name === name;
  const ofTables = source.filter(({ qualifier, hidden }) => qualifier !== undefined && hidden !== 'fact');
  return [
    ...entries.map((entry) => ({
      ...entry,
      qualifier: ofTables.find((original) => isOriginal(entry, original))?.qualifier,
    })),
    ...ofTables
      .filter((original) => !entries.some((entry) => isOriginal(entry, original)))
      .map((original): Entry => ({ ...original, hidden: 'duplicate' })),
  ];
}

/** In `rand() AS r, r * 2` both items must see one number. */
function computeVolatileOnce(stage: Stage, outputs: readonly Output[]): void {
  for (const { name, value } of outputs) {
    const expr = stage.current(value);
    if (!isVolatile(expr) || spansRows(expr) || !readsOnly(expr, outputOf(stage.plan))) continue;
    const isUsed = stage.exprs.some((other) => other !== expr && someNode(other, (node) => node === expr));
    if (!isUsed && outputs.filter((other) => other.value === value).length === 1) continue;
    const column = stage.builder.column(name, expr.type);
    stage.plan = extend(stage.plan, [{ column, expr }]);
    stage.rewrite((node) => (node === expr ? column : undefined));
  }
}

/** DISTINCT must compare the rows as they are shown, after named items have replaced fields of `*`. */
function asOneRecordIfOpen(outputs: readonly Output[], builder: Builder): readonly Output[] {
  return outputs.some(({ open }) => open)
    ? [{ name: '*', value: recordOf(builder, outputs), open: {} }]
    : outputs;
}
