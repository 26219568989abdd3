import type { Options, RunOptions } from './api/options.js';
import { compileQuery, type QueryBase } from './api/query.js';
import type { Stats } from './exec/stats.js';
import { QueryTransform } from './hosts/web/transform.js';

export * from './api/index.js';

/** It gives `Uint8Array` chunks where `output` names a format. */
export interface QueryStream<Row> extends TransformStream<unknown, Row> {
  /** The counts so far. */
  readonly stats: Stats;
}

/** A compiled query. It holds no state between runs, so one can serve many streams at once. */
export interface Query<Row = Record<string, unknown>> extends QueryBase<Row> {
  /** A new TransformStream, with no second compilation. */
  transform(options?: RunOptions): QueryStream<Row>;
}

/**
 * Compiles a query, for use on single records or on any number of streams.
 *
 * @throws {SqlxError} If the query or an option is wrong.
 */
export function compile<Row = Record<string, unknown>>(sql: string, options: Options = {}): Query<Row> {
  return compileQuery<Row, QueryStream<Row>>(sql, options, (...run) => new QueryTransform<Row>(...run));
}

/**
 * A TransformStream that runs a query. Objects go in and come out, unless `input` or `output` names a format.
 *
 * @example
 * const rows = response.body.pipeThrough(sqlx('SELECT name WHERE price > 2', { input: 'csv' }));
 *
 * @throws {SqlxError} If the query or an option is wrong. An unknown CSV column is found later, at the header.
 */
export function sqlx<Row = Record<string, unknown>>(sql: string, options: Options = {}): QueryStream<Row> {
  return compile<Row>(sql, options).transform();
}
