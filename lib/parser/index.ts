import { withDetails } from '../errors/error.js';
import type { Query } from '../tree/query.js';
import type { Schema, SqlType } from '../types/types.js';
import { TokenCursor } from './cursor.js';
import { checkDepth } from './depth.js';
import { unexpected } from './diagnose.js';
import { parseFullQuery } from './query.js';
import { parseColumns, parseTypeOrFields } from './schema.js';

export function parseQuery(sql: string): Query {
  return parseAll(sql, 'the end of the query', (cursor) => {
    const query = parseFullQuery(cursor);
    while (cursor.at(';')) cursor.advance();
    checkDepth(query);
    return query;
  });
}

/** A type such as `ARRAY<INT>`. A list of fields, `a INT, b STRING`, is a STRUCT. */
export function parseType(text: string): SqlType {
  return parseAll(text, 'the end of the type', parseTypeOrFields);
}

/** Columns in Spark's DDL. A last `, *` admits any other column. */
export function parseSchema(ddl: string): Schema {
  return parseAll(ddl, "',' or the end of the schema", parseColumns);
}

function parseAll<Result>(sql: string, ending: string, parse: (cursor: TokenCursor) => Result): Result {
  try {
    const cursor = new TokenCursor(sql);
    const result = parse(cursor);
    if (cursor.token.kind !== 'end') throw unexpected(cursor, ending);
    return result;
  } catch (error) {
    throw withDetails(error, { sql });
  }
}
