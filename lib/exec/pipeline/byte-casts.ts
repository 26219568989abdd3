import { utcTimestampIn } from '../../formats/scanner/timestamps.js';
import type { Verbatim } from '../../formats/verbatim.js';
import { type Column, callOf, type Expr } from '../../tree/expression.js';
import { isUntyped } from '../../types/traits.js';
import type { Settings, Value } from '../../values/value.js';

/** A cast that can be made on a field's text while it is still bytes. `read` gives undefined where it cannot tell. */
export interface ByteCast {
  readonly field: Column;
  read(text: Verbatim): Value | undefined;
}

/** These keep nothing of their argument, so it may be the input's own memory. */
const DIGESTS = ['md5', 'sha1', 'sha', 'sha2', 'crc32'];

export function byteCastIn(expr: Expr, parent: Expr, { timeZone }: Settings): ByteCast | undefined {
  const field = callOf(expr, 'cast', 'try_cast')?.children[0];
  if (field?.kind !== 'column' || !isUntyped(field.type)) return undefined;
  const isUtc = timeZone === 'UTC';
  if (expr.type.kind === 'timestamp') return { field, read: (text) => utcTimestampIn(text, isUtc) };
  if (expr.type.kind !== 'binary' || !callOf(parent, ...DIGESTS)) return undefined;
  return { field, read: ({ bytes, start, end }) => new Uint8Array(bytes.buffer, start, end - start) };
}
