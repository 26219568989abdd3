import { isOrderable } from '../../types/traits.js';
import { type Key, keyFor } from '../../values/key.js';
import { type Comparator, comparatorFor } from '../../values/order.js';
import type { Present, Value } from '../../values/value.js';
import {
  type AggregateBinding,
  aggregating,
  type CallSite,
  mismatch,
  requirePresent,
} from '../definition.js';
import { ANY, optional, rest } from '../parameters.js';
import { aggregate, countArguments, needsWithinGroup, overColumn } from './define.js';
import type { Retaining } from './retaining.js';

interface Tally {
  readonly value: Present;
  count: number;
}

type Tallies = Map<Key, Tally>;

function count(tallies: Tallies, key: Key, value: Present, times: number): Tallies {
  const tally = tallies.get(key);
  if (tally) tally.count += times;
  else tallies.set(key, { value, count: times });
  return tallies;
}

function commonest(tallies: Tallies, breakTie: Comparator): Value {
  let best: Tally | undefined;
  for (const tally of tallies.values()) {
    if (!best || (best.count - tally.count || breakTie(tally.value, best.value)) < 0) best = tally;
  }
  return best?.value ?? null;
}

function bindMode(call: CallSite): AggregateBinding<[Present?, ...Present[]]> {
  const { types, withinGroup, settings } = call;
  const given = countArguments(call, 0, 2);
  if (withinGroup.length !== (given === 0 ? 1 : 0)) throw needsWithinGroup('mode(x), or mode()');
  if (given === 2 && typeof requirePresent(call, 1) !== 'boolean') throw mismatch(call, 'a BOOLEAN flag');

  const keyOf = keyFor(types[0]);
  const compare: Comparator = isOrderable(types[0]) ? comparatorFor(types[0], settings) : () => 0;
  const direction = withinGroup[0]?.descending ? -1 : 1;
  const aggregator: Retaining<Tallies, [Present]> = {
    retains: true,
    entries: (tallies) => tallies.size,
    entryBytes: (argumentBytes) => 2 * argumentBytes + 64,
    init: () => new Map(),
    update: (tallies, value) => count(tallies, keyOf(value), value, 1),
    merge(tallies, later) {
      for (const [key, tally] of later) count(tallies, key, tally.value, tally.count);
      return tallies;
    },
    finish: (tallies) => commonest(tallies, (left, right) => direction * compare(left, right)),
  };
  return { returns: types[0], aggregator };
}

export const mode = aggregate({
  name: 'mode',
  parameters: ['value', 'deterministic'],
  summary: 'The most frequent value. Of those that tie it is the least, or the first by WITHIN GROUP.',
  examples: overColumn('mode(x), mode() WITHIN GROUP (ORDER BY x DESC)', [1, 2, 2, 3, 3], '2, 3'),
  signatures: [aggregating([optional(ANY), rest(ANY)], "the value's type", bindMode)],
});
