import { checkValueSize } from '../../errors/limits.js';
import { isNested } from '../../types/traits.js';
import { arrayType, BINARY, type SqlType, STRING } from '../../types/types.js';
import { type Key, keyFor } from '../../values/key.js';
import type { List, Present, Value } from '../../values/value.js';
import {
  type AggregateBinding,
  aggregating,
  type CallSite,
  mismatch,
  requireConstant,
} from '../definition.js';
import { ANY, nullable, ORDERABLE, rest } from '../parameters.js';
import { aggregate, countArguments, overColumn } from './define.js';
import { listing, type Retaining } from './retaining.js';
import { rowOrder, sortedRows } from './row-order.js';

const ARRAY_OF_VALUES = "an ARRAY of the value's type";

function distinctValues(type: SqlType): Retaining<Map<Key, Present>, [Present]> {
  const keyOf = keyFor(type);
  const admit = (values: Map<Key, Present>, key: Key, value: Present): Map<Key, Present> =>
    values.has(key) ? values : values.set(key, value);
  return {
    retains: true,
    entries: (values) => values.size,
    entryBytes: (argumentBytes) => 2 * argumentBytes + 32,
    init: () => new Map(),
    update: (values, value) => admit(values, keyOf(value), value),
    merge(values, later) {
      for (const [key, value] of later) admit(values, key, value);
      return values;
    },
    finish: (values) => [...values.values()],
  };
}

/** Each row that it keeps holds the value, the delimiter if there is one, and the keys of WITHIN GROUP. */
function bindListagg(call: CallSite): AggregateBinding<[Present, ...Value[]]> {
  const { types, withinGroup, settings } = call;
  const given = types.slice(0, countArguments(call, 1, 2));
  const returns = types[0].kind === 'binary' ? BINARY : STRING;
  const fits = (type: SqlType): boolean =>
    type.kind === 'void' || (!isNested(type) && (type.kind === 'binary') === (returns === BINARY));
  if (!given.every(fits)) throw mismatch(call, 'a value and a delimiter that are both text or both BINARY');
  if (given.length > 1) requireConstant(call, 1);

  const keys = withinGroup.map((direction, position) => {
    const index = given.length + position;
    return { ...direction, index, type: types[index] };
  });
  const order = rowOrder(keys, settings);

  function finish(rows: readonly List[]): Value {
    if (rows.length === 0) return null;
    const delimiter = (given.length > 1 ? rows[0][1] : null) as Piece | null;
    const pieces = sortedRows(rows, order).flatMap(([value], position) =>
      position === 0 || delimiter === null ? [value as Piece] : [delimiter, value as Piece],
    );
    const size = pieces.reduce((total, piece) => total + piece.length, 0);
    checkValueSize(size, 'characters', call.name);
    return returns === BINARY ? Buffer.concat(pieces as Uint8Array[]) : pieces.join('');
  }
  const aggregator = listing((...row: [Present, ...Value[]]) => row, finish);
  return { returns, casts: given.map(() => returns), aggregator };
}

type Piece = string | Uint8Array;

export const collections = [
  aggregate({
    name: 'collect_list',
    aliases: ['array_agg'],
    parameters: ['value'],
    summary: 'The values that are not NULL, in the order of their rows.',
    examples: overColumn('collect_list(x)', [2, 1, 'NULL', 2], '[2,1,2]'),
    signatures: [
      aggregating([ANY], ARRAY_OF_VALUES, ({ types }) => ({
        returns: arrayType(types[0]),
        aggregator: listing(
          (value: Present) => value,
          (values) => values.slice(),
        ),
      })),
    ],
  }),
  aggregate({
    name: 'collect_set',
    parameters: ['value'],
    summary: 'The distinct values that are not NULL, in order of first appearance.',
    examples: overColumn('collect_set(x)', [1, 2, 'NULL', 1], '[1,2]'),
    signatures: [
      aggregating([ORDERABLE], ARRAY_OF_VALUES, ({ types }) => ({
        returns: arrayType(types[0]),
        aggregator: distinctValues(types[0]),
      })),
    ],
  }),
  aggregate({
    name: 'listagg',
    aliases: ['string_agg'],
    parameters: ['value', 'delimiter'],
    summary: 'The values that are not NULL, joined in the order of their rows or of WITHIN GROUP.',
    examples: overColumn("listagg(x, '-') WITHIN GROUP (ORDER BY x)", ["'b'", "'a'"], '"a-b"'),
    signatures: [aggregating([ANY, rest(nullable(ORDERABLE))], 'STRING or BINARY', bindListagg)],
  }),
];
