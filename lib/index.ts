import type { Options } from './api/options.js';
import { compileQuery, type Query, type QueryStream } from './api/query.js';

export type { CompileOptions, Options, RunOptions, UserFunction } from './api/options.js';
export type { Query, QueryStream } from './api/query.js';
export { SqlxError } from './errors/error.js';
export type { Warning } from './errors/warnings.js';

/**
 * Compiles a query, for use on single records or on any number of streams.
 *
 * @example
 * const query = compile('SELECT id WHERE total > :min', { params: { min: 100 } });
 * query.test({ id: 7, total: 250 }); // true
 *
 * @throws {SqlxError} If the query or an option is wrong.
 */
export function compile<Row = Record<string, unknown>>(sql: string, options: Options = {}): Query<Row> {
  return compileQuery(sql, options);
}

/**
 * A Transform that runs a query. Objects go in and come out, unless `input` or `output` names a format.
 *
 * @example
 * await pipeline(source, sqlx('SELECT name WHERE price > 2'), sink);
 *
 * @throws {SqlxError} If the query or an option is wrong. An unknown CSV column is found later, at the header.
 */
export function sqlx<Row = Record<string, unknown>>(sql: string, options: Options = {}): QueryStream<Row> {
  return compile<Row>(sql, options).transform();
}
