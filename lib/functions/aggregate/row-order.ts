import type { SortDirection } from '../../tree/query.js';
import { isUntyped } from '../../types/traits.js';
import { DOUBLE, type SqlType, VARIANT } from '../../types/types.js';
import { type Comparator, comparatorFor } from '../../values/order.js';
import { numberSpelledBy } from '../../values/spelled.js';
import { misorderCheck, warningComparator, warningOfLayouts } from '../../values/traps/misordered.js';
import type { Boxed, List, Present, Settings, Value } from '../../values/value.js';

/** An order in two steps, so that a cell is read as a number once and not at each comparison. */
export interface PreparedOrder<Item> {
  prepare(item: Item): Item;
  /** Takes what `prepare` gave. */
  readonly compare: Comparator<Item>;
}

export interface RowOrder extends PreparedOrder<List> {
  /** A number that is smaller for a prepared row that comes earlier. Where it is equal or NaN, `compare` decides. */
  lead(prepared: List): number;
}

export interface OrderKey extends SortDirection {
  readonly index: number;
  readonly type: SqlType;
}

export function valueOrder(type: SqlType, settings: Settings): PreparedOrder<Present> {
  const check = misorderCheck(type);
  if (!check) return { prepare: (value) => value, compare: warningComparator(type, settings) };
  return {
    prepare(value) {
      const number =
        type.kind === 'cell' ? numberSpelledBy(value as string, settings.decimalComma) : undefined;
      if (number === undefined) check(value);
      return number ?? value;
    },
    compare: warningOfLayouts(comparatorFor(VARIANT, settings), type, settings),
  };
}

/** The order of one ORDER BY key, with its direction and its place for NULL. */
export function keyOrder(key: OrderKey, settings: Settings): PreparedOrder<Value> {
  const { prepare, compare } = valueOrder(key.type, settings);
  const direction = key.descending ? -1 : 1;
  const nullSide = key.nullsFirst ? -1 : 1;
  return {
    prepare: (value) => (value === null ? null : prepare(value)),
    compare(left, right) {
      if (left === null) return right === null ? 0 : nullSide;
      return right === null ? -nullSide : direction * compare(left, right);
    },
  };
}

/** The order of rows. `prepare` gives the row itself unless a key is untyped. */
export function rowOrder(keys: readonly OrderKey[], settings: Settings): RowOrder {
  const orders = keys.map((key) => ({ ...key, ...keyOrder(key, settings) }));
  const untyped = orders.filter(({ type }) => isUntyped(type));
  return {
    prepare(row) {
      if (untyped.length === 0) return row;
      const prepared = row.slice();
      for (const { index, prepare } of untyped) prepared[index] = prepare(row[index]);
      return prepared;
    },
    compare(left, right) {
      for (const { index, compare } of orders) {
        const order = compare(left[index], right[index]);
        if (order !== 0) return order;
      }
      return 0;
    },
    lead(prepared) {
      const [first] = keys;
      return first ? (first.descending ? -1 : 1) * nearestDouble(prepared[first.index]) : 0;
    },
  };
}

/** NaN for all but the numbers that are quick to tell. */
function nearestDouble(value: Value): number {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  return (value as Boxed | null)?.type === DOUBLE ? ((value as Boxed).value as number) : Number.NaN;
}

/** A stable sort, into a new array. */
export function sortedRows(rows: readonly List[], order: RowOrder): List[] {
  return sortedPositions(rows.map(order.prepare), order).map((position) => rows[position]);
}

/** Where each row of a stable sort comes from. Most comparisons read only the leads, which lie together in memory. */
export function sortedPositions(prepared: readonly List[], { lead, compare }: RowOrder): number[] {
  const leads = new Float64Array(prepared.map(lead));
  return prepared
    .map((_, position) => position)
    .sort((left, right) => leads[left] - leads[right] || compare(prepared[left], prepared[right]));
}
