import { orNull } from '../../errors/error.js';
import { collectingWarnings } from '../../errors/warnings.js';
import { isFloating } from '../../types/traits.js';
import { comparatorFor } from '../../values/order.js';
import type { Settings, Value } from '../../values/value.js';
import type { Extent } from '../format.js';
import type { StoredStatistics } from './footer.js';
import type { Decoders } from './packages.js';
import type { Leaf } from './schema.js';
import { joinedStrings, storedValues } from './stored.js';

const WIDTHS: Partial<Record<string, number>> = { BOOLEAN: 1, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8 };

/** What a row group's statistics prove of a leaf's values, and no more. */
export function extentOf(
  leaf: Leaf,
  statistics: StoredStatistics,
  rows: bigint,
  context: { readonly decoders: Decoders; readonly settings: Settings },
): Extent {
  const mayBeNull = statistics.nulls !== 0n;
  if (statistics.nulls === rows) return { mayBeNull, ranges: [] };
  const stored = leaf.order && (statistics.bounds ?? (leaf.order === 'signed' && statistics.signedBounds));
  const [least = null, greatest = null] = stored
    ? stored.map((bytes) => boundIn(bytes, leaf, context.decoders))
    : [];
  if (least === null || greatest === null || Number.isNaN(least) || Number.isNaN(greatest))
    return { mayBeNull };
  if (comparatorFor(leaf.type, context.settings)(least, greatest) > 0) return { mayBeNull };
  // Bounds leave NaN out, and in SQL it is above every number.
  const mayHaveNaN = isFloating(leaf.type) && statistics.nans !== 0n;
  return {
    mayBeNull,
    ranges: [[least, greatest], ...(mayHaveNaN ? [[Number.NaN, Number.NaN] as const] : [])],
  };
}

/** NULL for a bound that is no value of the type, such as text that was cut inside a character. */
function boundIn(bytes: Uint8Array, { element, convert }: Leaf, decoders: Decoders): Value {
  const width =
    element.type === 'BYTE_ARRAY' ? bytes.length : (WIDTHS[element.type ?? ''] ?? element.type_length);
  if (bytes.length !== width) return null;
  const stored =
    element.type === 'BYTE_ARRAY'
      ? joinedStrings([bytes])
      : storedValues(bytes, 1, 'PLAIN', element, decoders);
  // A bound is no row, so what its conversion would warn of is dropped.
  return collectingWarnings(new Map(), () => orNull(convert(stored))(0));
}
