// What a plan says about event time: where it is named, and which columns hold the bounds of closed windows.

import { foldName } from '../types/traits.js';
import { DAY_TIME } from '../types/types.js';
import type { Int64, Value } from '../values/value.js';
import { builtInCall, type Column, callOf, type Expr, FIELD, literal } from './expression.js';
import type { Aggregate, Generate, Plan } from './plan.js';
import { outputOf } from './plan.js';

const MARK = 'watermark';

/** Whether a function of this name gives a row's time windows, as a column of the same name. */
export function isTimeWindow(name: string): boolean {
  return name === 'window' || name === 'session_window';
}

/** A time, marked as the event time. The optimizer takes the mark off, and tells the nodes above. */
export function markedAsEventTime(time: Expr, delay: Int64): Expr {
  return builtInCall(MARK, time.type, [time], (value) => value as Value, {
    prepared: [literal(DAY_TIME, delay)],
  });
}

export function eventTimeMark(expr: Expr): { time: Expr; delay: Int64 } | undefined {
  const mark = callOf(expr, MARK);
  return mark?.prepared[0] && { time: mark.children[0], delay: mark.prepared[0].value as Int64 };
}

/** The child whose rows a node passes on as they come, in their order. */
export function streamedChild(plan: Plan): Plan | undefined {
  const keepsOrder =
    ['filter', 'project', 'generate', 'distinct', 'limit'].includes(plan.kind) ||
    (plan.kind === 'window' && plan.orderBy.length === 0) ||
    (plan.kind === 'join' && plan.type !== 'right' && plan.type !== 'full');
  return keepsOrder ? plan.children[0] : undefined;
}

/** The node that makes the time window among an aggregate's keys. */
export function timeWindowOf({ keys, children }: Aggregate): Generate | undefined {
  for (let node: Plan | undefined = children[0]; node; node = streamedChild(node))
    if (node.kind === 'generate' && isTimeWindow(node.name) && keys.includes(node.columns[0])) return node;
  return undefined;
}

/** Sessions that start together need not end together, so a session's start is no such bound. */
export type Bound = 'window' | 'session' | 'start' | 'end';

/**
 * For a plan whose rows come as time windows close: the columns, by id, that say which window a row is of.
 * Once the watermark has given some rows with a value there, no later row has it.
 */
export function closedBounds(plan: Plan): Map<number, Bound> {
  if (plan.kind === 'aggregate' && plan.watermark)
    return new Map([[plan.watermark.window.id, plan.watermark.isSession ? 'session' : 'window']]);
  if (plan.kind === 'project') {
    const below = closedBounds(plan.children[0]);
    const bounds =
      below.size === 0
        ? []
        : plan.items.map(({ column, expr }) => [column.id, boundIn(expr, below)] as const);
    return new Map(bounds.filter((pair): pair is [number, Bound] => pair[1] !== undefined));
  }
  if (['filter', 'generate', 'join'].includes(plan.kind) && streamedChild(plan))
    return closedBounds(plan.children[0] as Plan);
  const keys = keysOf(plan);
  const below = keys.length > 0 ? closedBounds(plan.children[0] as Plan) : new Map();
  return keys.some(({ id }) => below.has(id)) ? below : new Map();
}

/** Whether a node keeps the rows of each closed window apart, so that it can finish with them as that window closes. */
export function isPerWindow(plan: Plan): boolean {
  return keysOf(plan).length > 0 && closedBounds(plan).size > 0;
}

function keysOf(plan: Plan): readonly Column[] {
  if (plan.kind === 'window') return plan.partitionBy;
  if (plan.kind === 'distinct' && !plan.watermark) return plan.keys ?? outputOf(plan);
  return plan.kind === 'aggregate' && !plan.watermark ? plan.keys : [];
}

function boundIn(expr: Expr, known: ReadonlyMap<number, Bound>): Bound | undefined {
  if (expr.kind === 'column') return known.get(expr.id);
  if (expr.kind === 'shared') return boundIn(expr.children[0], known);
  const mark = eventTimeMark(expr);
  if (mark) return boundIn(mark.time, known);
  const call = callOf(expr, FIELD, 'window_time');
  const whole = call && boundIn(call.children[0], known);
  if (!whole) return undefined;
  const isStart = call.name === FIELD && foldName(call.prepared[0].value as string) === 'start';
  if (!isStart) return 'end';
  return whole === 'window' ? 'start' : undefined;
}
