import type { WindowDefinition } from '../functions/definition.js';
import { BUILT_INS } from '../functions/registry.js';
import { type Column, type Expr, literal } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import { filter, type Plan, type SortKey, type WindowCall } from '../tree/plan.js';
import { INT } from '../types/types.js';
import type { Builder } from './builder.js';
import type { Ordering } from './ordering.js';
import type { Stage } from './stage.js';

/** Keeps each key's first row. With no order that is the first to arrive, so rows need not wait. */
export function planDistinctOn(stage: Stage, on: readonly Expr[], orderings: readonly Ordering[]): void {
  const { builder } = stage;
  const prints = new Fingerprints();
  const withinKey = orderings.filter(({ key }) => !on.some((other) => prints.of(other) === prints.of(key)));
  const { keys, orderBy } = stage.withColumns((columnFor) => ({
    keys: [...new Set(on.map(columnFor))],
    orderBy: withinKey.map(({ key, ...direction }) => ({
      ...direction,
      column: columnFor(builder.sortable(key)),
    })),
  }));
  if (orderBy.length === 0) {
    stage.plan = { kind: 'distinct', keys, children: [stage.plan] };
  } else {
    const { plan, number } = numbered(stage.plan, keys, orderBy, builder);
    stage.plan = filter(plan, builder.call('=', [number, literal(INT, 1)]));
  }
}

/** The rows, each with its `row_number()` among those of its key. */
export function numbered(
  rows: Plan,
  partitionBy: readonly Column[],
  orderBy: readonly SortKey[],
  builder: Builder,
): { plan: Plan; number: Column } {
  const name = 'row_number';
  const { binding } = builder.bind(builder.overloads(BUILT_INS.get(name) as WindowDefinition, name, 0), []);
  const number = builder.column(name, binding.returns);
  const frame = { unit: 'rows', start: { kind: 'unbounded' }, end: { kind: 'current' } } as const;
  const call: WindowCall = { column: number, name, kernel: binding.kernel, args: [], frame };
  return { plan: { kind: 'window', partitionBy, orderBy, calls: [call], children: [rows] }, number };
}
