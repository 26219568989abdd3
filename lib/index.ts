import type { Options, RunOptions } from './api/options.js';
import { compileQuery, type QueryBase } from './api/query.js';
import { createTransform, type QueryStream } from './hosts/node/transform.js';

export * from './api/index.js';
export type { QueryStream };

/** A compiled query. It holds no state between runs, so one can serve many streams at once. */
export interface Query<Row = Record<string, unknown>> extends QueryBase<Row> {
  /** A new Transform, with no second compilation. */
  transform(options?: RunOptions): QueryStream<Row>;
}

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
  return compileQuery<Row, QueryStream<Row>>(sql, options, createTransform);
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
