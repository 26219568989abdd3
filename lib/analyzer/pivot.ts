import { queryError } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import { call, literal } from '../parser/nodes.js';
import { itemOf, nameAt, selectOf, starAt } from '../tree/compose.js';
import type { Pivot, Select, SelectItem } from '../tree/query.js';
import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { allNodes, balance, replaceDown } from '../tree/traverse.js';
import { foldName, isNumeric, isUntyped } from '../types/traits.js';
import { INT, STRING, VOID } from '../types/types.js';
import { isAggregateCall } from './aggregation.js';
import type { Context, Relation } from './context.js';
import { type Environment, resolve } from './expression.js';
import { analyzeFrom } from './from.js';
import { Scope } from './scope.js';
import { analyzeClauses } from './select.js';

/** PIVOT groups by every column that it does not name, and has a filtered aggregate for each value. */
export function analyzePivot(pivot: Pivot, context: Context, outer: Scope | undefined): Relation {
  const source = analyzeFrom(pivot.source, context, outer);
  const select = pivotAsSelect(pivot, { context, scope: new Scope(source.entries, outer) });
  const relation = analyzeClauses(select, source, [], context, outer);
  context.listener?.onPivot?.(pivot, select);
  return relation;
}

function pivotAsSelect(pivot: Pivot, env: Environment): Select {
  const { aggregates, values, span } = pivot;
  for (const { expression } of aggregates) {
    if (!allNodes(expression).some((node) => isAggregateCall(node, env.context)))
      throw queryError('INVALID_PIVOT', 'PIVOT needs an aggregate here, such as sum(x).', {
        span: expression.span,
      });
  }
  // Spark has a faster way for these types, by which even count(*) is NULL for a value that no row has.
  const absentIsNull = aggregates
    .map(({ expression }) => resolve(expression, env).type)
    .every((type) => isNumeric(type) || isUntyped(type) || type.kind === 'boolean');

  const cells = values.flatMap((value) => {
    const [label, test] = [labelOf(value, env), testFor(value.expression, pivot.columns, env)];
    return aggregates.map(({ expression, aliases: [alias] }): SelectItem => {
      const cell = filtered(expression, test, env.context);
      const suffix = alias ?? env.context.sql.slice(expression.span.start, expression.span.end);
      const name = aggregates.length > 1 ? `${label}_${suffix}` : label;
      return { ...itemOf(absentIsNull ? ifAnyRow(test, cell) : cell, name), replacing: 'never' };
    });
  });
  const items = [itemOf(starAt(span, namedColumns(pivot, env))), ...cells];
  return selectOf(pivot.source, span, { items, groupBy: 'all', pivoted: true });
}

function namedColumns({ columns, aggregates }: Pivot, { scope }: Environment): NameSyntax[] {
  const names = [...columns, ...aggregates.flatMap(({ expression }) => freeNames(expression))];
  const roots = new Map<string, NameSyntax>();
  for (const { parts, span } of names) {
    const found = scope.find(parts);
    if (!found || found.entry.hidden || !scope.entries.includes(found.entry)) continue;
    const { open, name, qualifier, value } = found.entry;
    const own = open ? found.path[0] : name;
    roots.set(`${value.id} ${foldName(own)}`, qualifier ? nameAt(span, qualifier, own) : nameAt(span, own));
  }
  return [...roots.values()];
}

function freeNames(syntax: Syntax): NameSyntax[] {
  if (syntax.kind === 'name') return [syntax];
  const bound = syntax.kind === 'lambda' ? syntax.parameters.map(foldName) : [];
  const parts =
    syntax.kind === 'call' && syntax.filter ? [...syntax.children, syntax.filter] : syntax.children;
  return parts.flatMap(freeNames).filter((name) => !bound.includes(foldName(name.parts[0])));
}

function labelOf({ expression, aliases: [alias] }: SelectItem, env: Environment): string {
  const text = constantValue(env.context.builder.cast(resolve(expression, env), STRING));
  if (text !== undefined) return alias ?? String(text);
  throw queryError('INVALID_PIVOT', 'The values of PIVOT must be constants.', { span: expression.span });
}

/** Whether a row has this value. For several columns the value is a tuple. */
function testFor(value: Syntax, columns: readonly NameSyntax[], env: Environment): Syntax {
  const { span } = value;
  const isTuple =
    value.kind === 'call' && value.name === 'struct' && value.children.length === columns.length;
  if (columns.length > 1 && !isTuple)
    throw queryError(
      'INVALID_PIVOT',
      `This value must be a list of ${columns.length}, one for each column.`,
      { span },
    );
  const tests = columns.map((column, index): Syntax => {
    const wanted = columns.length > 1 ? value.children[index] : value;
    const { type } = resolve(column, env);
    const typed: Syntax = isUntyped(type)
      ? wanted
      : { kind: 'cast', type, lenient: false, children: [wanted], span };
    return call('equal_null', [column, typed], span);
  });
  return balance(tests, both);
}

function both(left: Syntax, right: Syntax): Syntax {
  return { kind: 'and', children: [left, right], span: right.span };
}

function filtered(expression: Syntax, test: Syntax, context: Context): Syntax {
  return replaceDown(expression, (node) =>
    isAggregateCall(node, context)
      ? { ...node, filter: node.filter ? both(test, node.filter) : test }
      : undefined,
  );
}

function ifAnyRow(test: Syntax, cell: Syntax): Syntax {
  const { span } = cell;
  const hasRow = call(
    '>',
    [{ ...call('count', [starAt(span)], span), filter: test }, literal(INT, 0, span)],
    span,
  );
  return { kind: 'case', hasOperand: false, children: [hasRow, cell, literal(VOID, null, span)], span };
}
