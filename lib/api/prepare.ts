import type { Table } from '../analyzer/context.js';
import { excerpt } from '../errors/display.js';
import { withinTime } from '../errors/time-limit.js';
import { DEFAULT_TUNING, type RunOptions as Resolved, type Tuning } from '../exec/options.js';
import { ReplaceableTable } from '../exec/replaceable-table.js';
import type { StatementParts } from '../exec/statement.js';
import { Statement, schemaKey } from '../exec/statement.js';
import type { HeldTable, TableFacts } from '../exec/tables.js';
import { tableOfBytes, tableOfFacts, tableOfObjects } from '../exec/tables.js';
import { checkInput, inputOptionsOf } from '../formats/index.js';
import { tableOptions } from '../formats/options.js';
import { OPEN_SCHEMA } from '../formats/schema.js';
import { FILE_NAME } from '../functions/misc/index.js';
import { HOST, wholeFile } from '../hosts/index.js';
import { parseQuery, parseSchema } from '../parser/index.js';
import { type Literal, literal } from '../tree/expression.js';
import { filesNamedIn, fileTableName } from '../tree/files.js';
import type { Query } from '../tree/query.js';
import { CELL, type Field, STRING } from '../types/types.js';
import { checkTimeZone } from '../values/time/zone.js';
import type { Settings } from '../values/value.js';
import { checkOptions, invalidOption } from './check-options.js';
import { durationOf, timingOf } from './durations.js';
import type { Options, RunOptions, TableFile } from './options.js';
import { literalsOf } from './parameters.js';
import { defineUserFunction } from './user-functions.js';

/** What the command, the Kafka runner and the tests can set beyond the public options. It is plain data. */
export interface Extras {
  /** Parameters from the command line, which are cells. */
  readonly cellParams?: Readonly<Record<string, string>> | undefined;
  /** More columns that describe a record, and are no part of `*`. */
  readonly facts?: readonly Field[] | undefined;
  /** In milliseconds. Every thread of a run must have the same. */
  readonly now?: number | undefined;
  /** Tables that the caller reads from their files. */
  readonly fileTables?: ReadonlyMap<string, TableFacts> | undefined;
  readonly tuning?: Partial<Tuning> | undefined;
}

/** Parses a query and loads all that it refers to, apart from the input. */
export function prepare(sql: string, options: Options, extras: Extras = {}, parsed?: Query): Statement {
  if (typeof sql !== 'string') throw invalidOption('The query must be a string.');
  checkOptions(options, 'compile');
  const parts = partsOf(sql, options, extras);
  const query = parsed ?? withinTime(options.maxTime, 'query', () => parseQuery(sql));
  if (!options.files) return new Statement({ ...parts, sql, query });

  const files = filesNamedIn(query, [...parts.tables.keys()]);
  const named = files.tables.map((path): [string, Table] => {
    const name = fileTableName(path);
    // Beside a named input they are opened for each run, and their columns are not known until then.
    const table = parts.tables.get(name) ?? (files.input === undefined ? undefined : OPEN_SCHEMA);
    return [name, table ?? tableOfFile({ path }, sql, parts.settings, resolveRunOptions(options, extras))];
  });
  return new Statement({ ...parts, sql, query, files, tables: new Map([...parts.tables, ...named]) });
}

/** All that a query is compiled against. Only the words of `sql` matter. */
export function partsOf(
  sql: string,
  options: Options,
  extras: Extras = {},
): Omit<StatementParts, 'sql' | 'query'> {
  const { timeZone = 'UTC', decimalComma = false, bigint = 'auto', maxTime } = options;
  checkTimeZone(timeZone);
  const settings: Settings = { timeZone, decimalComma, maxTime, now: (extras.now ?? Date.now()) * 1000 };
  const resolved = resolveRunOptions(options, extras);
  // A fact shows in every step of --explain, so this one is offered only to a query that may want it.
  const fileName = /input_file_name/i.test(sql) ? [{ name: FILE_NAME, type: STRING }] : [];
  return {
    files: { input: undefined, tables: [] },
    settings,
    declared: options.schema === undefined ? undefined : parseSchema(options.schema),
    facts: [...fileName, ...(extras.facts ?? [])],
    params: new Map([
      ...literalsOf(options.params),
      ...Object.entries(extras.cellParams ?? {}).map(([name, text]): [string, Literal] => [
        name,
        literal(CELL, text || null),
      ]),
    ]),
    tables: new Map([
      ...[...(extras.fileTables ?? [])].map(([name, facts]): [string, Table] => [
        name,
        tableOfFacts(name, facts),
      ]),
      ...Object.entries(options.tables ?? {}).map(([name, rows]): [string, Table] => [
        name,
        new ReplaceableTable(loadTable(name, rows, sql, settings, resolved)),
      ]),
    ]),
    functions: new Map(
      Object.entries(options.functions ?? {}).map(([name, given]) => [
        name.toLowerCase(),
        defineUserFunction(name, given, { settings, bigint, backend: 'closures' }),
      ]),
    ),
    watermark: options.watermark === undefined ? undefined : durationOf(options.watermark, 'watermark'),
    optimized: resolved.tuning.optimized,
  };
}

export function resolveRunOptions(
  options: RunOptions & Pick<Options, 'bigint' | 'maxTime'>,
  { tuning }: Extras = {},
): Resolved {
  const { encoding } = options;
  const reading = inputOptionsOf(options);
  if (reading.input !== undefined) checkInput(reading.input, reading);
  return {
    output: options.output ?? 'objects',
    reading,
    writing: { flatten: options.flatten, allColumns: options.allColumns },
    // The readers check UTF-8 themselves, and can say which record is at fault.
    encoding: encoding === undefined || new TextDecoder(encoding).encoding === 'utf-8' ? undefined : encoding,
    bigint: options.bigint ?? 'auto',
    onError: options.onError ?? (options.maxErrors === undefined ? 'fail' : 'skip'),
    onWarning: options.onWarning ?? (() => undefined),
    onStats: options.onStats,
    strict: options.strict ?? false,
    maxErrors: options.maxErrors ?? Infinity,
    maxMemory: options.maxMemory ?? HOST.defaultMemory,
    // A program that sets a limit, and says nothing of spilling, counts on the error.
    maxSpill: options.maxSpill ?? (options.maxMemory === undefined && HOST.hasDisk ? Infinity : 0),
    ...timingOf(options),
    threads: 1,
    // Closures look at the clock at each call.
    tuning: { ...DEFAULT_TUNING, ...(options.maxTime && { backend: 'closures' }), ...tuning },
    host: HOST,
  };
}

/** Swaps a table's rows. It gives a new statement where later runs need a new compilation. */
export function replaceTable(
  statement: Statement,
  name: string,
  rows: Iterable<object> | string | TableFile,
  options: Resolved,
): Statement {
  const { sql, settings, tables } = statement.parts;
  const [old, table] = [tables.get(name) as ReplaceableTable, loadTable(name, rows, sql, settings, options)];
  if (schemaKey(old) !== schemaKey(table))
    throw invalidOption(
      `The new rows of ${excerpt(name)} do not have the columns that the query was compiled for.`,
      'A CSV file can replace only one with the same header. Objects and JSON can replace each other.',
    );
  return old.replace(table) ? new Statement(statement.parts) : statement;
}

function loadTable(
  name: string,
  rows: Iterable<object> | string | TableFile,
  sql: string,
  settings: Settings,
  options: Resolved,
): HeldTable {
  if (typeof rows === 'string') return tableOfFile({ path: rows }, sql, settings, options);
  if (Symbol.iterator in Object(rows)) return tableOfObjects(name, [...(rows as Iterable<object>)], settings);
  if (typeof (rows as TableFile)?.path === 'string')
    return tableOfFile(rows as TableFile, sql, settings, options);
  throw invalidOption(`The table ${excerpt(name)} must be an array of objects, or the path of a file.`);
}

function tableOfFile({ path, ...own }: TableFile, sql: string, settings: Settings, run: Resolved): HeldTable {
  checkOptions(own, 'run');
  const { reading, encoding } = resolveRunOptions({
    ...tableOptions(run.reading),
    encoding: run.encoding,
    ...own,
  } as RunOptions);
  try {
    return tableOfBytes(path, wholeFile(path, encoding), sql, {
      ...reading,
      settings,
      scanner: run.tuning.scanner,
    });
  } catch (error) {
    throw run.host.readError(error, path);
  }
}

/** The arguments of `prepare`, as plain data for a worker thread. */
export interface Recipe {
  readonly sql: string;
  readonly options: Options;
  readonly extras: Extras;
}
