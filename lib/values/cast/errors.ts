import { excerpt, quoted } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { isNumeric, typeLabel } from '../../types/traits.js';
import type { DecimalType, SqlType } from '../../types/types.js';
import { localNumberHint, nullWordHint } from '../spelled.js';

export function tryCastHint(to: SqlType): string {
  return `try_cast(x AS ${typeLabel(to)}) gives NULL for such values.`;
}

export function malformed(text: string, to: SqlType): SqlxError {
  const hint = [isNumeric(to) && localNumberHint(text), nullWordHint(text), tryCastHint(to)]
    .filter(Boolean)
    .join(' ');
  return rowError('CAST_INVALID_INPUT', `The value ${quoted(text)} cannot be cast to ${typeLabel(to)}.`, {
    hint,
  });
}

export function castOverflow(shown: string, to: SqlType): SqlxError {
  return rowError('CAST_OVERFLOW', `The value ${shown} is outside the range of ${typeLabel(to)}.`, {
    hint: tryCastHint(to),
  });
}

export function decimalOverflow(shown: string, to: DecimalType, hint = tryCastHint(to)): SqlxError {
  const reason = `The value ${excerpt(shown)} has too many digits for ${typeLabel(to)}.`;
  return rowError('NUMERIC_VALUE_OUT_OF_RANGE', reason, { hint });
}
