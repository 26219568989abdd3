import { queryError } from '../errors/error.js';
import { mapAllExpressions, outerColumnsOf, substituteOuter } from '../tree/columns.js';
import {
  builtInCall,
  type Column,
  chain,
  columnsIn,
  type Deferred,
  type Expr,
  isVolatile,
  literal,
  splitPath,
  TRUE,
} from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import { extend, type Join, join, type Plan } from '../tree/plan.js';
import { printQuery } from '../tree/print-syntax.js';
import type { SubquerySyntax, Syntax } from '../tree/syntax.js';
import { replaceDown, someNode, transformUp } from '../tree/traverse.js';
import { BOOLEAN, type StructType } from '../types/types.js';
import type { List } from '../values/value.js';
import { isAggregateCall } from './aggregation.js';
import type { Builder } from './builder.js';
import type { Context } from './context.js';
import { type Relation, shownOf } from './context.js';
import { type Environment, resolve } from './expression.js';
import type { Stage } from './stage.js';

/** How a subquery joins the plan, and what then stands for it. The optimizer makes the join independent. */
interface Attachment {
  readonly value: Expr;
  /** Its left side is a stand-in, until the subquery is planned. */
  readonly join: Join;
}

/** A subquery. Its children are what it reads of the outer row, so that grouping can rewrite them. */
interface SubqueryWork extends Deferred {
  readonly role: 'subquery';
  readonly attachment: Attachment;
  /** The columns that stand for the children in the attachment. */
  readonly placeholders: readonly Column[];
}

const STAND_IN: Plan = { kind: 'rows', columns: [], rows: [], children: [] };

export function deferSubquery(syntax: SubquerySyntax, env: Environment): Expr {
  const { context, scope } = env;
  const { builder } = context;
  if (env.variables)
    throw queryError('UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY', 'A subquery cannot be used in a lambda.');
  const aggregates = new Map<Column, Expr>();
  const enclosure = { entries: scope.entries, aggregates, isOfOuterRow: isOfOuterRow(syntax, context) };
  const inside = { ...context, subqueries: [...context.subqueries, enclosure] };
  const relation = context.analyzeQuery(syntax.query, inside, scope);

  const prints = new Fingerprints();
  const standIns = new Map<number, { expr: Expr; column: Column }>();
  const standIn = (expr: Expr): Column => {
    const known = standIns.get(prints.of(expr)) ?? { expr, column: builder.column('outer', expr.type) };
    standIns.set(prints.of(expr), known);
    return known.column;
  };
  const outer = outerColumnsOf(relation.plan);
  const plan = mapAllExpressions(relation.plan, (expr) =>
    replaceDown(expr, (node) => {
      const { base } = splitPath(node);
      if (base.kind !== 'column' || !outer.has(base)) return undefined;
      return standIn(replaceDown(node, (part) => aggregates.get(part as Column)));
    }),
  );
  const [tested] = syntax.children.map((child) => standIn(resolve(child, env)));
  const attachment = attach(syntax.use, { ...relation, plan }, tested, builder);
  const work: SubqueryWork = {
    kind: 'deferred',
    role: 'subquery',
    name: `${syntax.use} ${printQuery(syntax.query)}`,
    type: attachment.value.type,
    children: [...standIns.values()].map(({ expr }) => expr),
    span: syntax.span,
    attachment,
    placeholders: [...standIns.values()].map(({ column }) => column),
  };
  return work;
}

/** `(SELECT a + 1)` computes on the outer row, and `(SELECT avg(a))` or `IN (SELECT a)` reads the input, if there is one. */
function isOfOuterRow({ use, query: { body } }: SubquerySyntax, context: Context): boolean {
  if (context.catalog.tables.size === 0 && !context.watches.some(({ why }) => why === 'read')) return true;
  if (use !== 'scalar' || body.kind !== 'select' || body.where) return false;
  return !body.items.some(({ expression }) =>
    someNode<Syntax>(expression, (node) => isAggregateCall(node, context)),
  );
}

/** An aggregate of nothing but an outer query's columns is that query's, as in `HAVING EXISTS (… WHERE b < min(t.a))`. */
export function ownedOrOuter(aggregate: Deferred, { subqueries, builder }: Context): Expr {
  const read = columnsIn(aggregate);
  const owner = subqueries.findLast(
    ({ entries }) => read.length > 0 && read.every((column) => entries.some(({ value }) => value === column)),
  );
  if (!owner) return aggregate;
  const column = builder.column('aggregate', aggregate.type);
  owner.aggregates.set(column, aggregate);
  return column;
}

function isSubquery(expr: Expr): expr is SubqueryWork {
  return expr.kind === 'deferred' && expr.role === 'subquery';
}

export function hasSubquery(expr: Expr): boolean {
  return someNode(expr, isSubquery);
}

/**
 * Joins the subqueries in `exprs` to the stage's plan, or those that are `chosen`. It gives what
 * rewrites an expression to read them.
 */
export function planSubqueries(
  stage: Stage,
  exprs: readonly Expr[],
  chosen: (subquery: Expr) => boolean = () => true,
): (expr: Expr) => Expr {
  const computedOnce = (expr: Expr): Expr => {
    if (!isVolatile(expr)) return expr;
    const column = stage.builder.column('tested', expr.type);
    stage.plan = extend(stage.plan, [{ column, expr }]);
    return column;
  };
  const planned = new Set<Attachment>();
  const replace = (node: Expr): Expr => {
    if (!isSubquery(node) || node.children.some(hasSubquery) || !chosen(node)) return node;
    const { attachment, placeholders, children } = node;
    if (!planned.has(attachment)) {
      const outer = new Map(placeholders.map(({ id }, index) => [id, computedOnce(children[index])]));
      const joined = substituteOuter(attachment.join, outer) as Join;
      stage.plan = { ...joined, children: [stage.plan, joined.children[1]] };
      planned.add(attachment);
    }
    return attachment.value;
  };
  const results = new Map(exprs.map((expr) => [expr, transformUp(expr, replace)]));
  return (expr) => results.get(expr) ?? expr;
}

function attach(use: SubquerySyntax['use'], relation: Relation, tested: Expr, builder: Builder): Attachment {
  const { plan } = relation;
  const correlated = outerColumnsOf(plan).size > 0;
  if (use === 'scalar') {
    const [value] = resultOf(relation, 1);
    const firstOnly = correlated && plan.kind === 'limit' && plan.count === 1 && plan.offset === 0;
    const right = firstOnly ? plan.children[0] : plan;
    return { value, join: join(firstOnly ? 'first' : 'single', STAND_IN, right, TRUE) };
  }
  if (use === 'exists') {
    const found = builder.column('exists', BOOLEAN);
    const rows = anyRowOf(plan);
    const right: Plan = correlated ? rows : { kind: 'limit', count: 1, offset: 0, children: [rows] };
    return { value: found, join: markJoin(right, [found], [TRUE]) };
  }
  const isTuple = tested.type.kind === 'struct' && shownOf(relation.entries).length > 1;
  const parts = isTuple ? partsOf(tested, tested.type as StructType) : [tested];
  return attachIn(plan, parts, resultOf(relation, parts.length), builder);
}

/** A plan that has a row exactly where this one does. */
function anyRowOf(plan: Plan): Plan {
  const keepsSome =
    plan.kind === 'project' ||
    plan.kind === 'sort' ||
    plan.kind === 'distinct' ||
    (plan.kind === 'limit' && plan.count > 0 && plan.offset === 0);
  return keepsSome ? anyRowOf(plan.children[0]) : plan;
}

function partsOf(tuple: Expr, { fields }: StructType): Expr[] {
  return fields.map(({ type }, index) =>
    builtInCall(`part ${index + 1}`, type, [tuple], (struct) => (struct as List)[index]),
  );
}

/** The subquery's columns, which must be `width` in number. */
function resultOf({ entries }: Relation, width: number): Expr[] {
  const visible = shownOf(entries);
  if (visible.length === width && !visible.some(({ open }) => open)) return visible.map(({ value }) => value);
  const wanted = width === 1 ? 'one column' : `${width} columns`;
  throw queryError('INVALID_SUBQUERY_EXPRESSION', `This subquery must select ${wanted}.`);
}

export function markJoin(
  right: Plan,
  columns: readonly Column[],
  conditions: readonly Expr[],
  left: Plan = STAND_IN,
): Join {
  const marks = columns.map((column, index) => ({ column, expr: conditions[index] }));
  return { kind: 'join', type: 'mark', marks, children: [left, right] };
}

/** IN is NULL where nothing matches but a NULL on either side might have. */
function attachIn(
  plan: Plan,
  parts: readonly Expr[],
  members: readonly Expr[],
  builder: Builder,
): Attachment {
  const equalities = parts.map((part, index) => builder.call('=', [part, members[index]]));
  // A lone NULL might equal anything. In a tuple, the other parts may still differ.
  const mightEqual = equalities
    .filter(() => parts.length > 1)
    .map((equal): Expr => ({ kind: 'coalesce', type: BOOLEAN, children: [equal, TRUE] }));
  const hasNull = (values: readonly Expr[]): Expr =>
    chain(
      'or',
      values.map((value) => builder.call('isnull', [value])),
    );
  const tests = [equalities, [hasNull(members), ...mightEqual], [hasNull(parts), ...mightEqual]];
  const marks = ['matched', 'null_member', 'null_value'].map((name) => builder.column(name, BOOLEAN));
  const [matched, ...unknown] = marks;
  return {
    value: chain('or', [matched, chain('and', [chain('or', unknown), literal(BOOLEAN, null)])]),
    join: markJoin(
      plan,
      marks,
      tests.map((terms) => chain('and', terms)),
    ),
  };
}
