import { ObjectRows } from '../batch/batch.js';
import { rowError, type SqlxError } from '../errors/error.js';
import type { RunOptions as Resolved } from '../exec/options.js';
import { refuseState, SingleRecords } from '../exec/single-records.js';
import type { Statement } from '../exec/statement.js';
import { rowToHost } from '../formats/objects/to-host.js';
import type { OutputRow } from '../formats/writer.js';
import type { Row as Values } from '../operators/operator.js';
import { checkOptions, invalidOption } from './check-options.js';
import { iterate, type Source } from './iterate.js';
import type { Options, RunOptions } from './options.js';
import { type Extras, prepare, resolveRunOptions } from './prepare.js';

/** One record: an object, or the JSON of one as text or bytes. */
export type InputRecord = object | string | Uint8Array;

/** What a compiled query has on every host. */
export interface QueryBase<Row> {
  /**
   * Whether the query gives a row for this record. A bad record throws, unless `onError` is
   * `'skip'` or a function, which is called and not awaited. A query that looks at several records at once, as GROUP BY does, is refused.
   */
  test(record: InputRecord): boolean;
  /** The query's row for this record, or undefined. As for `test`; and a record that gives several rows is an error. */
  apply(record: InputRecord): Row | undefined;
  /** The rows for a source of objects, or of chunks of text or bytes. Leaving the loop closes the source. */
  run(
    source: Iterable<unknown> | AsyncIterable<unknown>,
    options?: Omit<RunOptions, 'output'>,
  ): AsyncGenerator<Row, void, undefined>;
  /** The parsed, analyzed and optimized plans, for people to read. The text may change between releases. */
  explain(): string;
}

/** @internal */
export function compileQuery<Row, Stream>(
  sql: string,
  options: Options,
  createTransform: (statement: Statement, options: Resolved, signal: AbortSignal | undefined) => Stream,
  extras: Extras = {},
): QueryBase<Row> & { transform(options?: RunOptions): Stream } {
  const statement = prepare(sql, options, extras);
  if (options.input === 'csv' || options.input === 'tsv' || options.input === 'parquet') statement.check();
  else statement.programFor();

  const resolve = (overrides: RunOptions): Resolved => {
    checkOptions(overrides, 'run');
    const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
    return resolveRunOptions({ ...options, ...Object.fromEntries(given) }, extras);
  };
  let tester: RecordTester<Row> | undefined;
  const recordTester = (): RecordTester<Row> => {
    tester ??= new RecordTester(statement, resolve({}));
    return tester;
  };
  return {
    test: (record) => recordTester().count(record, false) > 0,
    apply: (record) => recordTester().apply(record),
    run: (source, overrides = {}) =>
      iterate(
        statement,
        checkedSource(source),
        { ...resolve(overrides), output: 'objects' },
        overrides.signal ?? options.signal,
      ) as AsyncGenerator<Row, void, undefined>,
    transform: (overrides = {}) =>
      createTransform(statement, resolve(overrides), overrides.signal ?? options.signal),
    explain: () => statement.programFor().explain(),
  };
}

function checkedSource(source: Source): Source {
  if (Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source)) return source;
  throw invalidOption('run() needs an array, a stream or another iterable.', 'For one record, use apply().');
}

/** What is behind `test` and `apply`. */
class RecordTester<Row> {
  private readonly records: SingleRecords;
  private rows = 0;
  private wantsRow = false;
  private row: Row | undefined;

  constructor(statement: Statement, options: Resolved) {
    const program = statement.programFor();
    refuseState(program, 'with test() or apply()');
    const { shape, settings } = program;
    const toObject = rowToHost(shape, { settings, bigint: options.bigint, backend: options.tuning.backend });
    const output = new ObjectRows();
    const write = (values: OutputRow): void =>
      output.add(this.wantsRow ? toObject(values as Values) : undefined);
    let isReady = false;
    const onError = (error: SqlxError): void => {
      // A table's bad record is never skipped: no caller could tell.
      if (options.onError === 'fail' || !isReady) throw error;
      if (options.onError !== 'skip') options.onError(error);
    };
    this.records = new SingleRecords(
      program,
      { ...options, onError },
      { output, passing: 'objects', write },
      (row) => {
        this.rows++;
        this.row = row as Row;
      },
    );
    isReady = true;
  }

  count(record: InputRecord, wantsRow: boolean): number {
    this.rows = 0;
    this.wantsRow = wantsRow;
    this.records.push(record);
    return this.rows;
  }

  apply(record: InputRecord): Row | undefined {
    const rows = this.count(record, true);
    if (rows <= 1) return rows === 1 ? this.row : undefined;
    throw rowError('TOO_MANY_ROWS', `The record gives ${rows} rows, and apply() can return only one.`, {
      record,
      hint: 'Use run() or transform().',
    });
  }
}
