import { isRowError } from '../../errors/error.js';
import type { Key } from '../../values/key.js';
import type { Value } from '../../values/value.js';
import { checkEntries, ENTRY_BYTES, Ledger } from '../ledger.js';
import { type MemoryBudget, sizeOf } from '../memory.js';
import type { Row } from '../operator.js';
import { rowKeyFor } from '../row-key.js';
import type { AggregateSpec, Slot } from '../specs.js';
import { argumentBytes, type Fold, foldFor } from './fold.js';

/** Plain data, so that it can come from another thread. */
export interface Group {
  readonly key: Key;
  readonly keyValues: Row;
  readonly states: unknown[];
  /** Its size, without the arguments that its states keep. */
  readonly bytes: number;
}

/** What all the tables of one operator share. */
export interface Grouping {
  readonly keys: readonly Slot[];
  readonly keyOf: (row: Row) => Key;
  readonly folds: readonly Fold[];
  /** An estimate of a new group's states: `min` or `first` keeps a value like this row's. */
  stateBytes(row: Row): number;
}

export function groupingFor({ keys, aggregates }: AggregateSpec): Grouping {
  const args = aggregates.flatMap((call) => call.args);
  const emptyBytes = sizeOf(aggregates.map(({ aggregator }) => aggregator.init() as Value));
  return {
    keys,
    keyOf: rowKeyFor(keys),
    folds: aggregates.map(foldFor),
    stateBytes: (row) => emptyBytes + argumentBytes(args, row),
  };
}

/** Groups in order of first appearance. */
export class GroupTable {
  private readonly groups = new Map<Key, Group>();
  private readonly ledger: Ledger;
  private readonly grows: boolean;

  constructor(
    private readonly grouping: Grouping,
    memory: MemoryBudget,
  ) {
    this.ledger = new Ledger(memory, grouping.keys.length > 0 ? 'GROUP BY' : 'An aggregate');
    this.grows = grouping.folds.some((fold) => fold.weigh);
  }

  get isEmpty(): boolean {
    return this.groups.size === 0;
  }

  add(row: Row): void {
    const { keyOf, folds } = this.grouping;
    const key = keyOf(row);
    const { states } = this.groups.get(key) ?? this.open(key, row);
    const before = this.grows ? this.weigh(states) : 0;
    for (let index = 0; index < folds.length; index++) states[index] = folds[index].add(states[index], row);
    if (this.grows) this.ledger.add(this.weigh(states) - before);
  }

  /** Takes over a group of later rows, and gives its size. */
  merge(later: Group): number {
    const bytes = later.bytes + this.weigh(later.states);
    const states = this.groups.get(later.key)?.states;
    if (!states) {
      this.insert(later);
      return bytes;
    }
    const before = this.weigh(states);
    for (const [index, fold] of this.grouping.folds.entries()) {
      states[index] = fold.merge(states[index], later.states[index]);
    }
    this.ledger.add(this.weigh(states) - before);
    return bytes;
  }

  /** Gives up its groups, and starts empty. */
  take(): Group[] {
    const groups = [...this.groups.values()];
    this.groups.clear();
    this.ledger.clear();
    return groups;
  }

  /** Gives each group's output row, and frees the group. */
  *drain(): Generator<Row | Error> {
    for (const { key, keyValues, states, bytes } of this.groups.values()) {
      this.groups.delete(key);
      this.ledger.add(-bytes - this.weigh(states));
      yield outputRow(keyValues, this.grouping.folds, states);
    }
  }

  private open(key: Key, row: Row): Group {
    const { keys, folds, stateBytes } = this.grouping;
    // Both zeros are one group, which Spark shows as the positive one.
    const keyValues = keys.map(({ index }) => (row[index] === 0 ? 0 : row[index]));
    const bytes = 2 * ENTRY_BYTES + sizeOf(key) + sizeOf(keyValues) + stateBytes(row);
    return this.insert({ key, keyValues, states: folds.map((fold) => fold.init()), bytes });
  }

  private insert(group: Group): Group {
    checkEntries(this.groups.size + 1, this.ledger.holder);
    this.ledger.add(group.bytes + this.weigh(group.states));
    this.groups.set(group.key, group);
    return group;
  }

  private weigh(states: readonly unknown[]): number {
    const { folds } = this.grouping;
    let bytes = 0;
    for (let index = 0; index < folds.length; index++) bytes += folds[index].weigh?.(states[index]) ?? 0;
    return bytes;
  }
}

export function outputRow(keyValues: Row, folds: readonly Fold[], states: readonly unknown[]): Row | Error {
  try {
    return [...keyValues, ...folds.map((fold, index) => fold.finish(states[index]))];
  } catch (error) {
    if (isRowError(error)) return error;
    throw error;
  }
}
