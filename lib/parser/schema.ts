import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { type Field, type Schema, type SqlType, structType } from '../types/types.js';
import { isIntervalUnit } from '../values/time/interval.js';
import type { TokenCursor } from './cursor.js';
import { parseDataType, parseField } from './type.js';

/** `a INT, b STRING` with an optional last `*`, or `STRUCT<a: INT, b: STRING>`. */
export function parseColumns(cursor: TokenCursor): Schema {
  const { start } = cursor.token;
  const whole = cursor.at('struct', '<') || cursor.at('struct', '<>') ? parseDataType(cursor) : undefined;
  const schema = whole?.kind === 'struct' ? { fields: whole.fields, open: false } : parseColumnList(cursor);
  const names = new Set<string>();
  for (const { name } of schema.fields) {
    if (names.has(name)) {
      const reason = `The column ${quoted(name)} is declared twice.`;
      throw queryError('COLUMN_ALREADY_EXISTS', reason, { span: cursor.spanFrom(start) });
    }
    names.add(name);
  }
  return schema;
}

function parseColumnList(cursor: TokenCursor): Schema {
  const fields: Field[] = [];
  do {
    if (cursor.accept('*')) return { fields, open: true };
    fields.push(parseField(cursor));
  } while (cursor.accept(','));
  return { fields, open: false };
}

/** A type, or a list of fields, which stands for a STRUCT. */
export function parseTypeOrFields(cursor: TokenCursor): SqlType {
  return beginsField(cursor) ? structType(cursor.list(parseField)) : parseDataType(cursor);
}

function beginsField(cursor: TokenCursor): boolean {
  if (cursor.token.kind !== 'word') return true;
  const next = cursor.peek(1);
  if (cursor.at('timestamp', 'without') || (cursor.at('interval') && isIntervalUnit(next.key))) return false;
  return next.key === ':' || (next.kind === 'word' && next.key !== 'collate');
}
