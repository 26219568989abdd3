import { closedBounds, eventTimeMark, streamedChild, timeWindowOf } from '../../tree/event-time.js';
import type { Column } from '../../tree/expression.js';
import {
  type Aggregate,
  type Distinct,
  mapExpressions,
  outputOf,
  type Plan,
  passing,
  project,
} from '../../tree/plan.js';
import { mapChildren, transformUp } from '../../tree/traverse.js';
import type { Int64 } from '../../values/value.js';
import type { Rule } from '../rule.js';

/** Sessions that touch are one, so among sorted rows a session is over only once a time is past its end. */
const ONE_MICROSECOND = 1;

/** Gives a watermark to each GROUP BY of time windows and each DISTINCT that an event time streams up to. */
export const followEventTime: Rule = {
  name: 'follow event time',
  apply(plan) {
    const told = transformUp(plan, (node): Plan => {
      if (node.kind === 'aggregate') return closing(node);
      return node.kind === 'distinct' ? forgetting(node) : node;
    });
    return transformUp(told, (node) => mapExpressions(node, (expr) => eventTimeMark(expr)?.time ?? expr));
  },
};

function closing(node: Aggregate): Aggregate {
  const maker = timeWindowOf(node);
  if (!maker) return node;
  const [[window, isLast], time] = [maker.columns, maker.args[0] as Column];
  const parts = { window, isLast, time, isSession: maker.name === 'session_window' };
  const leastDelay = parts.isSession ? ONE_MICROSECOND : 0;
  if (closedBounds(maker).get(time.id) === 'end')
    return { ...node, watermark: { ...parts, delay: leastDelay, isOrdered: true } };
  const named = eventTimeBelow(maker);
  if (named) return { ...node, watermark: { ...parts, delay: named.delay, isOrdered: false } };
  if (!parts.isSession) return node;
  const keys = [{ column: time, descending: false, nullsFirst: true }];
  return {
    ...node,
    watermark: { ...parts, delay: leastDelay, isOrdered: true },
    children: [{ kind: 'sort', keys, top: undefined, children: node.children }],
  };
}

function forgetting(node: Distinct): Plan {
  const named = eventTimeBelow(node);
  if (!named) return node;
  const shown = outputOf(node);
  const children = [carrying(node.children[0], named.time)] as const;
  return project({ ...node, keys: node.keys ?? shown, watermark: named, children }, passing(shown));
}

/** The lowest mark wins: a WATERMARK clause lies below the window that the option marks. */
function eventTimeBelow(plan: Plan): { time: Column; delay: Int64 } | undefined {
  const child = streamedChild(plan);
  const lower = child && eventTimeBelow(child);
  if (lower || plan.kind !== 'project') return lower;
  for (const { column, expr } of plan.items) {
    const mark = eventTimeMark(expr);
    if (mark) return { time: column, delay: mark.delay };
  }
  return undefined;
}

/** The plan, with a column from further down among its own. */
function carrying(plan: Plan, column: Column): Plan {
  if (outputOf(plan).includes(column)) return plan;
  const carried = mapChildren(plan, (child) =>
    child === streamedChild(plan) ? carrying(child, column) : child,
  );
  return carried.kind === 'project'
    ? { ...carried, items: [...carried.items, ...passing([column])] }
    : carried;
}
