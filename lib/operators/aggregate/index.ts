import type { Emit, OperatorContext } from '../operator.js';
import type { AggregateSpec } from '../specs.js';
import { GroupTable, groupingFor, outputRow } from './groups.js';
import type { AggregateOperator } from './partial.js';
import { watermarkedOperator } from './watermark.js';

export type { AggregateOperator, PartialGroups } from './partial.js';

/** Gives one row for each group, in order of first appearance. With no keys there is always one. */
export function aggregateOperator(
  spec: AggregateSpec,
  context: OperatorContext,
  emit: Emit,
): AggregateOperator {
  const grouping = groupingFor(spec);
  if (spec.watermark) return watermarkedOperator(grouping, spec.watermark, context, emit);

  const table = new GroupTable(grouping, context.memory);
  return {
    push: (row) => table.add(row),
    takePartial: () => table.take(),
    mergePartial: (partial) => partial.reduce((bytes, group) => bytes + table.merge(group), 0),
    flush() {
      if (spec.keys.length > 0 || !table.isEmpty) return table.drain();
      const emptyStates = grouping.folds.map((fold) => fold.init());
      return [outputRow([], grouping.folds, emptyStates)];
    },
  };
}
