import { quoted } from '../../errors/display.js';
import { queryError, rowError } from '../../errors/error.js';
import { typeLabel } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import type { List, Value } from '../../values/value.js';
import type { Options } from './options.js';

/** Where a struct has the field that receives the text of a malformed record, or -1. */
export function corruptFieldIn(type: SqlType, options: Options): number {
  const fields = type.kind === 'struct' ? type.fields : [];
  const name = options.text('columnNameOfCorruptRecord') ?? '_corrupt_record';
  const field = fields.find((candidate) => candidate.name === name);
  if (field && field.type.kind !== 'string') {
    throw queryError('INVALID_CORRUPT_RECORD_TYPE', `The field ${quoted(name)} must be a STRING.`);
  }
  return field ? fields.indexOf(field) : -1;
}

/** What the `mode` option makes of text that does not fit its schema, given the part of it that does. */
export function malformedHandler(type: SqlType, options: Options): (text: string, partial?: Value) => Value {
  const mode = options.text('mode')?.toUpperCase();
  if (mode === 'DROPMALFORMED') {
    throw queryError(
      'PARSE_MODE_UNSUPPORTED',
      'The mode must be PERMISSIVE or FAILFAST: a function drops no rows.',
    );
  }
  const corruptField = corruptFieldIn(type, options);
  return (text, partial) => {
    if (mode === 'FAILFAST') {
      throw rowError('MALFORMED_RECORD_IN_PARSING', `The text ${quoted(text)} is not a ${typeLabel(type)}.`, {
        hint: 'The mode PERMISSIVE gives NULL for what does not fit.',
      });
    }
    if (type.kind !== 'struct') return partial ?? null;
    return type.fields.map((_, index) =>
      index === corruptField ? text : ((partial as List | undefined)?.[index] ?? null),
    );
  };
}
