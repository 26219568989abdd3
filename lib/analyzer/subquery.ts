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
import { BOOLEAN, structType } from '../types/types.js';
import type { Value } from '../values/value.js';
import type { Builder } from './builder.js';
import type { Relation } from './context.js';
import { Decorrelator, unsupported } from './decorrelate.js';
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
  if (use === 'scalar') return attachScalar(plan, resultOf(relation, 1), builder, decorrelator);
  if (use === 'exists') {
    if (alwaysOneRow) throw unsupported('from EXISTS with an aggregate and no GROUP BY');
    const { plan: rows, ties } = decorrelator.lift(
      underProjections(isFirstOnly(plan) ? (plan.children[0] as Plan) : plan).plan,
    );
    const found = builder.column('exists', BOOLEAN);
    return { value: found, conditions: [chain('and', ties)], join: markJoin(rows, [found]) };
  }
  const width =
    relation.entries.filter(({ hidden }) => !hidden).length > 1 && tested.type.kind === 'struct'
      ? tested.type.fields.length
      : 1;
  const member = resultOf(relation, width);
  if (!alwaysOneRow) return attachIn(decorrelator.lift(plan), tested, member, builder);
  const scalar = attachScalar(plan, member, builder, decorrelator);
  return { ...scalar, value: builder.call('=', [tested, scalar.value]) };
}

/** The subquery's one column, or a struct of its several. */
function resultOf({ entries }: Relation, width: number): Expr {
  const visible = entries.filter(({ hidden }) => !hidden);
  if (visible.length !== width || visible.some(({ open }) => open)) {
    throw queryError(
      'INVALID_SUBQUERY_EXPRESSION',
      `This subquery must select ${width === 1 ? 'one column' : `${width} columns`}.`,
    );
  }
  const columns = visible.map(({ value }) => value);
  if (width === 1) return columns[0];
  return builtInCall('struct', structType(columns), columns, (...fields) => fields as Value[], {
    strict: false,
  });
}

function markJoin(right: Plan, columns: readonly Column[]): Attachment['join'] {
  return (left, conditions) => {
    const marks = columns.map((column, index) => ({ column, expr: conditions[index] }));
    return { kind: 'join', type: 'mark', marks, children: [left, right] };
  };
}

/** IN is NULL where nothing matches but a NULL on either side might have. */
function attachIn(
  { plan, ties }: ReturnType<Decorrelator['lift']>,
  tested: Expr,
  member: Expr,
  builder: Builder,
): Attachment {
  const [matched, anyNull, anyRow] = ['matched', 'any_null', 'any_row'].map((name) =>
    builder.column(name, BOOLEAN),
  );
  const tests = [builder.call('=', [tested, member]), builder.call('isnull', [member]), TRUE];
  const unknown = chain('or', [anyNull, chain('and', [anyRow, builder.call('isnull', [tested])])]);
  return {
    value: caseWhen(matched, TRUE, unknown, literal(BOOLEAN, null), FALSE),
    conditions: tests.map((test) => chain('and', [...ties, test])),
    join: markJoin(plan, [matched, anyNull, anyRow]),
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
