import { didYouMean, excerpt } from '../errors/display.js';
import type { RunOptions as Resolved } from '../exec/options.js';
import type { Statement } from '../exec/statement.js';
import { inputOptionsOf } from '../formats/index.js';
import { typeName } from '../types/traits.js';
import { checkOptions, invalidOption } from './check-options.js';
import { iterate, type Source } from './iterate.js';
import type { CallOptions, InputRecord, Options, RunOptions, TableFile } from './options.js';
import { CallParameters } from './parameters.js';
import { type Extras, prepare, replaceTable, resolveRunOptions } from './prepare.js';
import { RecordTester } from './record-tester.js';

/** The formats whose records may have any field. The rest have columns, which a query is bound to later. */
const OPEN_FORMATS = ['ndjson', 'json', 'logfmt'];

/** A column of a query's result. */
export interface Column {
  readonly name: string;
  /** As `typeof` spells it, such as `'decimal(6,2)'`. A value that the input has not typed is a `'variant'`. */
  readonly type: string;
}

/** What a compiled query has on every host. Its methods need no `this`. */
export interface QueryBase<Row> {
  /** The result's columns. It is undefined where each record has its own, as under `SELECT *` with no schema. */
  readonly columns: readonly Column[] | undefined;
  /**
   * Whether the query gives a row for this record. A bad record throws, unless `onError` is `'skip'` or a
   * function, which is called and not awaited. A query that looks at several records at once is refused.
   */
  test(record: InputRecord, options: CallOptions | undefined): boolean;
  test(record: InputRecord): boolean;
  /** The query's row for this record, or undefined. As for `test`; and a record that gives several rows is an error. */
  apply(record: InputRecord, options: CallOptions | undefined): Row | undefined;
  apply(record: InputRecord): Row | undefined;
  /**
   * The rows for a source of objects, or of chunks of text or bytes. Leaving the loop closes the source.
   * A query that names its own input needs none.
   */
  run(
    source?: Iterable<unknown> | AsyncIterable<unknown>,
    options?: Omit<RunOptions, 'output'>,
  ): AsyncGenerator<Row, void, undefined>;
  /** Swaps the rows of one of the `tables`, between records, also in the streams that are running. */
  setTable(name: string, rows: Iterable<object> | string | TableFile): void;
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
  let statement = prepare(sql, options, extras);
  const { files } = statement.parts;
  const namesInput = files.input !== undefined;
  const awaitsHeader = namesInput || !OPEN_FORMATS.includes(inputOptionsOf(options).input ?? 'ndjson');
  if (!awaitsHeader) statement.programFor();
  else if (!namesInput || files.tables.length === 0) statement.check();

  const resolve = (overrides: RunOptions): Resolved => {
    checkOptions(overrides, 'run');
    const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
    return resolveRunOptions({ ...options, ...Object.fromEntries(given) }, extras);
  };
  const newParameters = () =>
    new CallParameters(statement, (program) => new RecordTester<Row>(program, resolve({})));
  let parameters = newParameters();
  let tester: RecordTester<Row> | undefined;
  const testerFor = (call: CallOptions | undefined): RecordTester<Row> => {
    if (namesInput)
      throw invalidOption('The query names its own input, so it takes no record.', 'Use run().');
    // An array's `filter` and `map` pass an index.
    if (typeof call === 'object') return parameters.testerFor(call);
    tester ??= new RecordTester(statement.programFor(), resolve({}));
    return tester;
  };
  const runOf = (overrides: RunOptions): Parameters<typeof createTransform> => {
    const resolved = resolve(overrides);
    return [parameters.statementFor(overrides.params), resolved, overrides.signal ?? options.signal];
  };

  return {
    get columns() {
      const shape = statement.knownShape(awaitsHeader);
      return shape?.kind === 'columns'
        ? shape.columns.map(({ name, type }) => ({ name, type: typeName(type) }))
        : undefined;
    },
    test: (record: InputRecord, call?: CallOptions) => testerFor(call).count(record, false) > 0,
    apply: (record: InputRecord, call?: CallOptions) => testerFor(call).apply(record),
    run(source, overrides = {}) {
      const [bound, resolved, signal] = runOf(overrides);
      const rows = iterate(
        bound,
        namesInput ? [] : checkedSource(source as Source),
        { ...resolved, output: 'objects' },
        signal,
      );
      return rows as AsyncGenerator<Row, void, undefined>;
    },
    transform: (overrides = {}) => createTransform(...runOf(overrides)),
    setTable(name, rows) {
      const { tables } = statement.parts;
      if (!tables.has(name))
        throw invalidOption(
          `The query has no table ${excerpt(String(name))}.`,
          didYouMean(String(name), tables.keys()),
        );
      statement = replaceTable(statement, name, rows, resolve({}));
      parameters = newParameters();
      tester = undefined;
    },
    explain: () => statement.programFor().explain(),
  };
}

function checkedSource(source: Source): Source {
  if (Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source)) return source;
  throw invalidOption('run() needs an array, a stream or another iterable.', 'For one record, use apply().');
}
