import { queryError } from '../errors/error.js';
import {
  builtInCall,
  type Column,
  caseWhen,
  chain,
  type Deferred,
  type Expr,
  FALSE,
  literal,
  splitPath,
  substitute,
  TRUE,
} from '../tree/expression.js';
import { definitionsIn, extend, type Plan } from '../tree/plan.js';
import type { SubquerySyntax } from '../tree/syntax.js';
import { replaceDown, transformUp } from '../tree/traverse.js';
import { BOOLEAN, type StructType } from '../types/types.js';
import type { List } from '../values/value.js';
import type { Builder } from './builder.js';
import { type Relation, shownOf } from './context.js';
import { type Decorrelated, Decorrelator, unsupported } from './decorrelate.js';
import { type Environment, resolve } from './expression.js';
import type { Scope } from './scope.js';
import type { Stage } from './stage.js';

/** How a subquery joins the plan, and what then stands for it. Both may read the outer row. */
interface Attachment {
  readonly value: Expr;
  readonly conditions: readonly Expr[];
  join(left: Plan, conditions: readonly Expr[]): Plan;
}

/** A subquery. Its children are what it reads of the outer row, so that grouping can rewrite them. */
interface SubqueryWork extends Deferred {
  readonly role: 'subquery';
  readonly attachment: Attachment;
  /** The columns that stand for the children in the attachment. */
  readonly placeholders: readonly Column[];
}

export function deferSubquery(syntax: SubquerySyntax, env: Environment): Expr {
  const { context, scope } = env;
  const { builder } = context;
  if (env.variables)
    throw queryError('UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY', 'A subquery cannot be used in a lambda.');
  const relation = context.analyzeQuery(syntax.query, context, scope);
  const outerIds = columnIdsIn(scope);
  const decorrelator = new Decorrelator(builder, outerIds);

  const children: Expr[] = [];
  const placeholders: Column[] = [];
  const standIn = (expr: Expr): Column => {
    children.push(expr);
    placeholders.push(builder.column('outer', expr.type));
    return placeholders[placeholders.length - 1];
  };
  const tested = syntax.children.map((child) => standIn(resolve(child, env)));
  const { value, conditions, join } = attach(syntax.use, relation, tested[0], builder, decorrelator);
  const detach = (expr: Expr): Expr =>
    replaceDown(expr, (node) => {
      const { base } = splitPath(node);
      return base.kind === 'column' && outerIds.has(base.id) ? standIn(node) : undefined;
    });
  const attachment = { value: detach(value), conditions: conditions.map(detach), join };
  const name = String(syntax.span.start);
  const work: SubqueryWork = {
    kind: 'deferred',
    role: 'subquery',
    name,
    type: value.type,
    children,
    span: syntax.span,
    attachment,
    placeholders,
  };
  return work;
}

/** Joins the subqueries in `exprs` to the stage's plan. It gives what rewrites an expression to read them. */
export function planSubqueries(stage: Stage, exprs: readonly Expr[]): (expr: Expr) => Expr {
  const values = new Map<Attachment, Expr>();
  const replace = (node: Expr): Expr => {
    if (node.kind !== 'deferred' || node.role !== 'subquery') return node;
    const { attachment, placeholders } = node as SubqueryWork;
    const outer = new Map(placeholders.map(({ id }, index) => [id, node.children[index]]));
    if (!values.has(attachment)) {
      stage.plan = attachment.join(
        stage.plan,
        attachment.conditions.map((condition) => substitute(condition, outer)),
      );
      values.set(attachment, substitute(attachment.value, outer));
    }
    return values.get(attachment) as Expr;
  };
  const results = new Map(exprs.map((expr) => [expr, transformUp(expr, replace)]));
  return (expr) => results.get(expr) ?? expr;
}

function columnIdsIn(scope: Scope | undefined): Set<number> {
  return new Set(scope ? [...scope.entries.map(({ value }) => value.id), ...columnIdsIn(scope.outer)] : []);
}

function attach(
  use: SubquerySyntax['use'],
  relation: Relation,
  tested: Expr,
  builder: Builder,
  decorrelator: Decorrelator,
): Attachment {
  const { plan } = relation;
  const alwaysOneRow = decorrelator.isCorrelated(plan) && wholeAggregateUnder(plan) !== undefined;
  if (use === 'scalar') return attachScalar(plan, resultOf(relation, 1)[0], builder, decorrelator);
  if (use === 'exists') {
    if (alwaysOneRow) throw unsupported('from EXISTS with an aggregate and no GROUP BY');
    const { plan: rows, ties } = decorrelator.lift(
      underProjections(isFirstOnly(plan) ? (plan.children[0] as Plan) : plan).plan,
    );
    const found = builder.column('exists', BOOLEAN);
    return { value: found, conditions: [chain('and', ties)], join: markJoin(rows, [found]) };
  }
  const isTuple = tested.type.kind === 'struct' && shownOf(relation.entries).length > 1;
  const parts = isTuple ? partsOf(tested, tested.type as StructType) : [tested];
  const members = resultOf(relation, parts.length);
  if (!alwaysOneRow) return attachIn(decorrelator.lift(plan), parts, members, builder);
  if (isTuple) throw unsupported('from a tuple IN with an aggregate and no GROUP BY');
  const scalar = attachScalar(plan, members[0], builder, decorrelator);
  return { ...scalar, value: builder.call('=', [tested, scalar.value]) };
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

function markJoin(right: Plan, columns: readonly Column[]): Attachment['join'] {
  return (left, conditions) => {
    const marks = columns.map((column, index) => ({ column, expr: conditions[index] }));
    return { kind: 'join', type: 'mark', marks, children: [left, right] };
  };
}

/** IN is NULL where nothing matches but a NULL on either side might have. */
function attachIn(
  { plan, ties }: Decorrelated,
  parts: readonly Expr[],
  members: readonly Expr[],
  builder: Builder,
): Attachment {
  const equalities = parts.map((part, index) => builder.call('=', [part, members[index]]));
  const mightEqual = equalities.map(
    (equal): Expr => ({ kind: 'coalesce', type: BOOLEAN, children: [equal, TRUE] }),
  );
  const hasNull = (values: readonly Expr[]): Expr =>
    chain(
      'or',
      values.map((value) => builder.call('isnull', [value])),
    );
  const tests = [equalities, [hasNull(members), ...mightEqual], [hasNull(parts), ...mightEqual]];
  const [matched, ...unknown] = ['matched', 'null_member', 'null_value'].map((name) =>
    builder.column(name, BOOLEAN),
  );
  return {
    value: caseWhen(matched, TRUE, chain('or', unknown), literal(BOOLEAN, null), FALSE),
    conditions: tests.map((terms) => chain('and', [...ties, ...terms])),
    join: markJoin(plan, [matched, ...unknown]),
  };
}

function attachScalar(whole: Plan, result: Expr, builder: Builder, decorrelator: Decorrelator): Attachment {
  const correlated = decorrelator.isCorrelated(whole);
  const firstOnly = correlated && isFirstOnly(whole);
  const top = underProjections(firstOnly ? (whole.children[0] as Plan) : whole);
  const aggregate = correlated ? wholeAggregateUnder(top.plan) : undefined;
  if (aggregate && aggregate !== top.plan) throw unsupported('with HAVING or ORDER BY over one group');

  const { plan, ties } = decorrelator.lift(top.plan);
  const found = builder.column('found', BOOLEAN);
  const value = top.inline(result);
  // Where no row matches, count(*) is still 0: each aggregate has its value for no rows.
  const ofNoRows = new Map(
    aggregate?.calls.map(({ column, aggregator }) => [
      column.id,
      literal(column.type, aggregator.finish(aggregator.init())),
    ]),
  );
  const right = extend(plan, [{ column: found, expr: TRUE }]);
  return {
    value: caseWhen(found, value, aggregate ? substitute(value, ofNoRows) : literal(value.type, null)),
    conditions: [chain('and', ties)],
    join: (left, [condition]) => ({
      kind: 'join',
      type: firstOnly ? 'first' : 'single',
      condition,
      children: [left, right],
    }),
  };
}

function isFirstOnly(plan: Plan): boolean {
  return plan.kind === 'limit' && plan.count === 1 && plan.offset === 0;
}

/** The plan below its top projections, and what writes an expression over the top as one over that plan. */
function underProjections(plan: Plan): { plan: Plan; inline(expr: Expr): Expr } {
  if (plan.kind !== 'project') return { plan, inline: (expr) => expr };
  const below = underProjections(plan.children[0]);
  return { plan: below.plan, inline: (expr) => below.inline(substitute(expr, definitionsIn(plan))) };
}

/** The aggregate with no GROUP BY that gives the plan's one row, if there is one. */
function wholeAggregateUnder(plan: Plan): Extract<Plan, { kind: 'aggregate' }> | undefined {
  if (plan.kind === 'aggregate') return plan.keys.length === 0 ? plan : undefined;
  return plan.children.length === 1 ? wholeAggregateUnder(plan.children[0]) : undefined;
}

/** A join whose condition may hold subqueries. Its output has the columns of both sides, and perhaps more. */
export function planJoin(
  type: 'inner' | 'left' | 'right' | 'full',
  left: Plan,
  right: Plan,
  condition: Expr,
  _builder: Builder,
): Plan {
  return { kind: 'join', type, condition, children: [left, right] };
}
