import type { SortDirection } from '../../tree/query.js';
import { type SqlType, VARIANT } from '../../types/types.js';
import { type Comparator, comparatorFor } from '../../values/order.js';
import { numberSpelledBy } from '../../values/spelled.js';
import type { List, Present, Settings, Value } from '../../values/value.js';

/** An order in two steps, so that a cell is read as a number once and not at each comparison. */
export interface PreparedOrder<Item> {
  prepare(item: Item): Item;
  /** Takes what `prepare` gave. */
  readonly compare: Comparator<Item>;
}

export interface OrderKey extends SortDirection {
  readonly index: number;
  readonly type: SqlType;
}

export function valueOrder(type: SqlType, settings: Settings): PreparedOrder<Present> {
  if (type.kind !== 'cell') return { prepare: (value) => value, compare: comparatorFor(type, settings) };
  return {
    prepare: (cell) => numberSpelledBy(cell as string, settings.decimalComma) ?? cell,
    compare: comparatorFor(VARIANT, settings),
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

/** The order of rows. `prepare` gives the row itself unless a key is a cell. */
export function rowOrder(keys: readonly OrderKey[], settings: Settings): PreparedOrder<List> {
  const orders = keys.map((key) => ({ ...key, ...keyOrder(key, settings) }));
  const cells = orders.filter(({ type }) => type.kind === 'cell');
  return {
    prepare(row) {
      if (cells.length === 0) return row;
      const prepared = row.slice();
      for (const { index, prepare } of cells) prepared[index] = prepare(row[index]);
      return prepared;
    },
    compare(left, right) {
      for (const { index, compare } of orders) {
        const order = compare(left[index], right[index]);
        if (order !== 0) return order;
      }
      return 0;
    },
  };
}

/** A stable sort, into a new array. */
export function sortedRows(rows: readonly List[], { prepare, compare }: PreparedOrder<List>): List[] {
  return rows
    .map((row) => ({ row, prepared: prepare(row) }))
    .sort((left, right) => compare(left.prepared, right.prepared))
    .map(({ row }) => row);
}
