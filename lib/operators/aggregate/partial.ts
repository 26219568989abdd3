import type { Operator, Row } from '../operator.js';
import type { Group } from './groups.js';

/** The groups of one stretch of the input, as data that `structuredClone` keeps whole. */
export type PartialGroups = readonly Group[];

export interface AggregateOperator extends Operator {
  flush(): Iterable<Row | Error>;
  /** Gives the groups so far, releases their memory, and starts empty. */
  takePartial(): PartialGroups;
  /** Takes over the groups of a later stretch, in time that depends on their size alone, and gives that size. */
  mergePartial(partial: PartialGroups): number;
}
