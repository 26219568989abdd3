import { type Key, keyFor, keyJoiner } from '../values/key.js';
import type { Row } from './operator.js';
import type { Slot } from './specs.js';

/** Gives equal keys to the rows that are equal in all of `slots`. */
export function rowKeyFor(slots: readonly Slot[]): (row: Row) => Key {
  const parts = slots.map(({ index, type }) => {
    const keyOf = keyFor(type);
    return (row: Row): Key => keyOf(row[index]);
  });
  if (parts.length === 0) return () => null;
  if (parts.length === 1) return parts[0];

  const keys: Key[] = parts.map(() => null);
  const join = keyJoiner();
  return (row) => {
    for (let index = 0; index < parts.length; index++) keys[index] = parts[index](row);
    return join(keys);
  };
}
