import { excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { AggregateDefinition } from '../functions/definition.js';
import { BUILT_INS } from '../functions/registry.js';
import { type Column, caseWhen, type Deferred, type Expr, literal, splitPath } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import type { Aggregator } from '../tree/kernels.js';
import { quotePath } from '../tree/names.js';
import { type Aggregate, type AggregateCall, outputOf } from '../tree/plan.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { someNode } from '../tree/traverse.js';
import { foldName } from '../types/traits.js';
import { resolveArguments } from './call.js';
import type { Context } from './context.js';
import { type Environment, resolve, resolveCondition } from './expression.js';
import type { Grouping } from './grouping.js';
import { groupingValue, isGroupingCall, planSets } from './grouping-sets.js';
import { deferredIn, forbid, type Stage } from './stage.js';
import { planSubqueries } from './subquery.js';

/** An aggregate call. Its children are its arguments, then its FILTER condition if it has one. */
export interface AggregateWork extends Deferred {
  readonly role: 'aggregate';
  readonly label: string;
  readonly aggregator: Aggregator;
  readonly skipsNull: readonly boolean[];
  readonly distinct: boolean;
}

/** The argument by whose order each of these aggregates chooses. */
const ORDERED_ARGUMENT: Readonly<Record<string, number>> = { min: 0, max: 0, min_by: 1, max_by: 1 };

export function isAggregateCall(syntax: Syntax, { catalog }: Context): syntax is CallSyntax {
  if (syntax.kind !== 'call' || syntax.over) return false;
  return (catalog.functions.get(syntax.name) ?? BUILT_INS.get(syntax.name))?.kind === 'aggregate';
}

/** Where an aggregate's or window function's arguments stand: in an input row, outside any lambda. */
export function argumentEnvironment(call: CallSyntax, env: Environment): Environment {
  if (
    someNode<Syntax>(
      call,
      (node) => node.kind === 'name' && env.variables?.has(foldName(node.parts[0])) === true,
    )
  ) {
    throw queryError(
      'UNSUPPORTED_FEATURE',
      `The arguments of ${call.name} cannot use a lambda's parameters.`,
    );
  }
  return { ...env, variables: undefined };
}

export function deferAggregate(
  call: CallSyntax,
  definition: AggregateDefinition,
  outer: Environment,
): AggregateWork {
  const env = { ...argumentEnvironment(call, outer), aliases: call.over ? outer.aliases : undefined };
  const [first] = call.children;
  const countsRows =
    call.name === 'count' && !call.distinct && first?.kind === 'star' && first.qualifier.length === 0;
  const withinGroup = call.withinGroup ?? [];
  const given = [
    ...(countsRows ? [] : resolveArguments(call, env)),
    ...withinGroup.map(({ expression }) => resolve(expression, env)),
  ];
  const ordered = ORDERED_ARGUMENT[definition.name];
  if (given[ordered]) given[ordered] = env.context.builder.sortable(given[ordered]);
  const condition = call.filter && resolveCondition(call.filter, env, 'FILTER');
  if (!call.over)
    forbid(
      [...given, ...(condition ? [condition] : [])],
      ['aggregate', 'window'],
      'an aggregate',
      'NESTED_AGGREGATE_FUNCTION',
    );

  const overloads = env.context.builder.overloads(definition, call.name, given.length);
  const { ignoreNulls = false, distinct = false } = call;
  const { binding, args, strict } = env.context.builder.bind(overloads, given, {
    ignoreNulls,
    withinGroup,
  });
  // An argument is not computed, and so cannot fail, for a row that FILTER leaves out.
  const guarded = (test: Expr): Expr[] => [
    ...args.map((arg) => caseWhen(test, arg, literal(arg.type, null))),
    test,
  ];
  const directions = withinGroup.map(({ descending, nullsFirst }) => [descending, nullsFirst]);
  return {
    kind: 'deferred',
    role: 'aggregate',
    label: call.name,
    name: JSON.stringify([definition.name, args.length, distinct, ignoreNulls, directions]),
    type: binding.returns,
    children: condition ? guarded(condition) : args,
    span: call.span,
    aggregator: binding.aggregator,
    skipsNull: strict,
    distinct,
  };
}

export function aggregateCall(work: AggregateWork, column: Column, inputs: readonly Column[]): AggregateCall {
  const { label, aggregator, skipsNull, distinct } = work;
  const args = inputs.slice(0, skipsNull.length);
  return { column, name: label, aggregator, args, skipsNull, distinct, filter: inputs[args.length] };
}

/** Groups the stage's rows. Its expressions then read keys and aggregates, and nothing else. */
export function planAggregation(stage: Stage, { keys: groupBy, sets }: Grouping): void {
  const prints = new Fingerprints();
  const works = new Map(
    deferredIn<AggregateWork>(stage.exprs, 'aggregate')
      .filter((work) => !isGroupingCall(work))
      .map((work) => [prints.of(work), work]),
  );
  const inputs = [...groupBy, ...[...works.values()].flatMap(({ children }) => children)];
  const ready = planSubqueries(stage, inputs);
  const inputIds = new Set(outputOf(stage.plan).map(({ id }) => id));

  const { plainKeys, calls } = stage.withColumns((columnFor) => ({
    plainKeys: groupBy.map((key) => columnFor(ready(key))),
    calls: [...works.values()].map((work) => {
      const columns = work.children.map((child) => columnFor(ready(child)));
      return aggregateCall(work, stage.builder.column(work.label, work.type), columns);
    }),
  }));
  const { keys, set } = sets ? planSets(stage, plainKeys, sets) : { keys: plainKeys, set: undefined };
  const aggregate: Aggregate = {
    kind: 'aggregate',
    keys: [...new Set(keys), ...(set ? [set] : [])],
    calls,
    children: [stage.plan],
  };
  stage.plan = aggregate;

  const results = new Map([...works.keys()].map((print, index) => [print, calls[index].column]));
  const keyFinders = [prints, new Fingerprints(true)].map((by) => {
    const columns = new Map(groupBy.map((key, index) => [by.of(key), keys[index]]));
    return (expr: Expr) => columns.get(by.of(expr));
  });
  const keyFor = (expr: Expr): Column | undefined =>
    expr.kind === 'literal' && !(sets && groupBy.includes(expr))
      ? undefined
      : (keyFinders[0](expr) ?? keyFinders[1](expr));
  stage.rewrite((node) => {
    if (node.kind === 'deferred' && isGroupingCall(node)) {
      if (!sets || !set)
        throw queryError(
          'UNSUPPORTED_GROUPING_EXPRESSION',
          `${node.name} needs ROLLUP, CUBE or GROUPING SETS.`,
          { span: node.span },
        );
      return groupingValue(
        node,
        node.children.map((key) => keys.indexOf(keyFor(key) as Column)),
        sets,
        set,
      );
    }
    const column = results.get(prints.of(node)) ?? keyFor(node);
    const { base, path } = splitPath(node);
    if (
      column ||
      base.kind !== 'column' ||
      !inputIds.has(base.id) ||
      someNode(node, (part) => keyFor(part) !== undefined)
    )
      return column;
    throw notGrouped(base.name === '*' ? path : [base.name, ...path], groupBy.length > 0);
  });
}

function notGrouped(path: readonly string[], grouped: boolean): Error {
  const name = excerpt(quotePath(path)) || '*';
  const hint =
    path.length > 0
      ? `Add it to GROUP BY, or use an aggregate such as any_value(${name}).`
      : 'Name the columns.';
  return queryError(
    grouped ? 'MISSING_AGGREGATION' : 'MISSING_GROUP_BY',
    `${name} is neither in GROUP BY nor inside an aggregate.`,
    { hint },
  );
}
