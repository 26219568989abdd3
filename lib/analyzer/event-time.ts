// Time windows, and the WATERMARK clause.

import { queryError } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import { isTimeWindow, markedAsEventTime, timeWindowOf } from '../tree/event-time.js';
import type { Expr } from '../tree/expression.js';
import { extend, type Plan } from '../tree/plan.js';
import { printSyntax } from '../tree/print-syntax.js';
import type { Select, Watermarked } from '../tree/query.js';
import { groupKeysOf, isGroupingSets } from '../tree/query.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { allNodes, someNode } from '../tree/traverse.js';
import { foldName, isText, isTimestamp, isUntyped, typeLabel } from '../types/traits.js';
import { TIMESTAMP } from '../types/types.js';
import type { Int64 } from '../values/value.js';
import { at, type Catalog, type Context, type Relation } from './context.js';
import { type Environment, resolve } from './expression.js';
import { resolveGenerator } from './generator.js';
import { Scope } from './scope.js';
import { forbid, Stage } from './stage.js';

/** The source with its event time marked. An alias makes that a column. */
export function withWatermark(source: Relation, clause: Watermarked, context: Context): Relation {
  const env: Environment = { context, scope: new Scope(source.entries, undefined) };
  const { expression, aliases } = clause.time;
  const time = at(expression.span, () => eventTimeOf(expression, env));
  const delay = at(clause.delay.span, () => delayOf(clause.delay, env));
  const column = context.builder.column(aliases[0] ?? 'event time', time.type);
  const qualifier = source.entries[0]?.qualifier;
  return {
    plan: extend(source.plan, [{ column, expr: markedAsEventTime(time, delay) }]),
    entries: [
      ...source.entries,
      ...aliases.map((name) => ({ name, value: column, qualifier, replaces: true })),
    ],
  };
}

function eventTimeOf(syntax: Syntax, env: Environment): Expr {
  const time = resolve(syntax, env);
  forbid([time], ['aggregate', 'window', 'subquery'], 'WATERMARK', 'UNSUPPORTED_EXPR_FOR_OPERATOR');
  const { type } = time;
  if (isTimestamp(type)) return time;
  if (isUntyped(type) || isText(type)) return env.context.builder.cast(time, TIMESTAMP);
  throw queryError('DATATYPE_MISMATCH', `WATERMARK needs a TIMESTAMP, but got ${typeLabel(type)}.`, {
    hint: 'Convert it, as in WATERMARK timestamp_millis(time) AS ts.',
  });
}

function delayOf(syntax: Syntax, env: Environment): Int64 {
  const interval = resolve(syntax, env);
  const delay = interval.type.kind === 'dayTime' ? (constantValue(interval) as Int64) : -1;
  if (delay >= 0) return delay;
  throw queryError(
    'DATATYPE_MISMATCH',
    'The delay must be an interval of days or smaller units, and not negative.',
  );
}

interface TimeWindowed extends Relation {
  readonly timeWindow: Expr;
}

/** If the query calls `window` or `session_window`: its source with a row for each window, and a column of that name. */
export function withTimeWindow(select: Select, source: Relation, env: Environment): TimeWindowed | undefined {
  const clauses = [...select.items.map(({ expression }) => expression), ...groupKeysOf(select.groupBy)];
  const isWindow = (node: Syntax): node is CallSyntax => node.kind === 'call' && isTimeWindow(node.name);
  const [call, ...others] = clauses.flatMap(allNodes).filter(isWindow);
  if (!call) return undefined;
  const different = others.find((other) => printSyntax(other) !== printSyntax(call));
  if (different)
    throw queryError('MULTIPLE_TIME_WINDOWS', 'A SELECT can have only one time window.', {
      span: different.span,
    });
  if (call.name === 'session_window' && Array.isArray(select.groupBy) && select.groupBy.some(isGroupingSets))
    throw queryError('UNSUPPORTED_FEATURE', 'Sessions cannot be grouped in grouping sets.', {
      span: call.span,
    });

  const { builder, catalog } = env.context;
  const { args, columns, plan } = resolveGenerator(onInstant(call, env), [], false, env);
  forbid(args, ['aggregate', 'subquery'], call.name, 'UNSUPPORTED_GENERATOR');
  const stage = new Stage(source.plan, builder, []);
  const time = catalog.watermark === undefined ? args[0] : markedAsEventTime(args[0], catalog.watermark);
  const column = stage.withColumns((columnFor) => columnFor(time));
  // In windows of windows, the name means the outer ones.
  const entries = source.entries.filter(
    ({ name, value }) => foldName(name) !== call.name || value.type.kind !== 'struct',
  );
  return {
    plan: plan(stage.plan, [column, ...args.slice(1)]),
    entries: [...entries, { name: call.name, value: columns[0], hidden: 'fact' }],
    timeWindow: columns[0],
  };
}

/** A window that is given as the time stands for its last instant. */
function onInstant(call: CallSyntax, env: Environment): CallSyntax {
  const [time, ...durations] = call.children;
  if (time?.kind !== 'name' || resolve(time, env).type.kind !== 'struct') return call;
  return { ...call, children: [{ ...call, name: 'window_time', children: [time] }, ...durations] };
}

export function checkWatermarkHasUse(plan: Plan, { watermark }: Catalog): void {
  if (
    watermark === undefined ||
    someNode(plan, (node) => node.kind === 'aggregate' && timeWindowOf(node) !== undefined)
  )
    return;
  throw queryError('INVALID_OPTION', 'A watermark closes time windows, but the query has none.', {
    hint: "Add GROUP BY window(ts, '1 minute'). For DISTINCT, name the time: FROM t WATERMARK ts DELAY OF INTERVAL 1 MINUTE.",
  });
}
