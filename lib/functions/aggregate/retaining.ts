import type { Aggregator } from '../../tree/kernels.js';
import type { Value } from '../../values/value.js';

/** An aggregator that keeps arguments. It says how many, so that a repeated value costs no memory. */
export interface Retaining<State = unknown, Args extends unknown[] = Value[]>
  extends Aggregator<State, Args> {
  readonly retains: true;
  entries(state: State): number;
  /** An estimate of what one entry takes, given the size of the row's arguments. */
  entryBytes(argumentBytes: number): number;
}

export function isRetaining(aggregator: Aggregator): aggregator is Retaining {
  return aggregator.retains === true;
}

/** Keeps one item for each row, in order. */
export function listing<Item, Args extends unknown[]>(
  itemOf: (...args: Args) => Item,
  finish: (items: readonly Item[]) => Value,
): Retaining<Item[], Args> {
  return {
    retains: true,
    entries: (items) => items.length,
    entryBytes: (argumentBytes) => argumentBytes + 16,
    init: () => [],
    update(items, ...args) {
      items.push(itemOf(...args));
      return items;
    },
    merge(items, later) {
      for (const item of later) items.push(item);
      return items;
    },
    finish,
  };
}
