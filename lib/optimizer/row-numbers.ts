import type { Builder } from '../analyzer/builder.js';
import type { WindowDefinition } from '../functions/definition.js';
import { BUILT_INS } from '../functions/registry.js';
import type { Column } from '../tree/expression.js';
import type { Plan, SortKey, Window, WindowCall } from '../tree/plan.js';

export const ROW_NUMBER = 'row_number';

/** A window whose one call numbers the rows of each partition. */
export function numberingRows(
  builder: Builder,
  child: Plan,
  partitionBy: readonly Column[],
  orderBy: readonly SortKey[],
): Window {
  const definition = BUILT_INS.get(ROW_NUMBER) as WindowDefinition;
  const { binding } = builder.bind(builder.overloads(definition, ROW_NUMBER, 0), []);
  const call: WindowCall = {
    column: builder.column(ROW_NUMBER, binding.returns),
    name: ROW_NUMBER,
    kernel: binding.kernel,
    args: [],
    frame: { unit: 'rows', start: { kind: 'unbounded' }, end: { kind: 'current' } },
  };
  return { kind: 'window', partitionBy, orderBy, calls: [call], children: [child] };
}
