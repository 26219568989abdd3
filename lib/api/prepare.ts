import type { Table } from '../analyzer/context.js';
import { excerpt } from '../errors/display.js';
import { DEFAULT_TUNING, type RunOptions as Resolved, type Tuning } from '../exec/options.js';
import { Statement } from '../exec/statement.js';
import type { HeldTable, TableFacts } from '../exec/tables.js';
import { tableOfBytes, tableOfFacts, tableOfObjects } from '../exec/tables.js';
import { checkInput, inputOptionsOf } from '../formats/index.js';
import { fromHost } from '../formats/objects/from-host.js';
import type { InputOptions } from '../formats/options.js';
import { FILE_NAME } from '../functions/misc/index.js';
import { HOST, wholeFile } from '../hosts/index.js';
import { parseQuery, parseSchema } from '../parser/index.js';
import { type Literal, literal, NULL } from '../tree/expression.js';
import { isNested } from '../types/traits.js';
import { CELL, type Field, INT, STRING, VARIANT } from '../types/types.js';
import { checkTimeZone } from '../values/time/zone.js';
import type { Settings } from '../values/value.js';
import { ownType, ownValue } from '../values/variant.js';
import { checkOptions, invalidOption } from './check-options.js';
import { durationOf, timingOf } from './durations.js';
import type { Options, RunOptions } from './options.js';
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
export function prepare(sql: string, options: Options, extras: Extras = {}): Statement {
  if (typeof sql !== 'string') throw invalidOption('The query must be a string.');
  checkOptions(options, 'compile');
  const { timeZone = 'UTC', decimalComma = false, bigint = 'auto' } = options;
  checkTimeZone(timeZone);
  const settings: Settings = { timeZone, decimalComma, now: (extras.now ?? Date.now()) * 1000 };
  const resolved = resolveRunOptions(options, extras);
  const params = Object.entries(options.params ?? {}).filter(([, value]) => value !== undefined);
  // A fact shows in every step of --explain, so this one is offered only to a query that may want it.
  const fileName = /input_file_name/i.test(sql) ? [{ name: FILE_NAME, type: STRING }] : [];
  return new Statement({
    sql,
    query: parseQuery(sql),
    settings,
    declared: options.schema === undefined ? undefined : parseSchema(options.schema),
    facts: [...fileName, ...(extras.facts ?? [])],
    params: new Map([
      ...params.map(([name, value]): [string, Literal] => [name, literalOf(value)]),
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
        loadTable(name, rows, sql, settings, resolved),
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
  });
}

export function resolveRunOptions(
  options: RunOptions & Pick<Options, 'bigint'>,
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
    strict: options.strict ?? false,
    maxErrors: options.maxErrors ?? Infinity,
    maxMemory: options.maxMemory ?? HOST.defaultMemory,
    // A program that sets a limit, and says nothing of spilling, counts on the error.
    maxSpill: options.maxSpill ?? (options.maxMemory === undefined && HOST.hasDisk ? Infinity : 0),
    ...timingOf(options),
    threads: 1,
    tuning: { ...DEFAULT_TUNING, ...tuning },
    host: HOST,
  };
}

/** A parameter is typed as the literal of its value would be. Arrays and objects are VARIANTs. */
function literalOf(value: unknown): Literal {
  if (typeof value === 'number' && (value | 0) === value) return literal(INT, value | 0);
  const variant = fromHost(value);
  if (variant === null) return NULL;
  return isNested(ownType(variant))
    ? literal(VARIANT, variant)
    : literal(ownType(variant), ownValue(variant));
}

function loadTable(
  name: string,
  rows: Iterable<object> | string,
  sql: string,
  settings: Settings,
  options: Resolved,
): HeldTable {
  if (typeof rows === 'string') return tableOfFile(rows, sql, settings, options);
  if (typeof rows?.[Symbol.iterator] === 'function') return tableOfObjects(name, [...rows], settings);
  throw invalidOption(`The table ${excerpt(name)} must be an array of objects, or the path of a file.`);
}

function tableOfFile(
  path: string,
  sql: string,
  settings: Settings,
  { reading, encoding, tuning, host }: Resolved,
): HeldTable {
  try {
    return tableOfBytes(path, wholeFile(path, encoding), sql, {
      ...tableOptions(reading),
      settings,
      scanner: tuning.scanner,
    });
  } catch (error) {
    throw host.readError(error, path);
  }
}

/** A table's format, separator and header are its own, whatever the options say of the input's. */
export function tableOptions({ nullText, inferTypes, maxRecordSize }: InputOptions): InputOptions {
  return { nullText, inferTypes, maxRecordSize };
}

/** The arguments of `prepare`, as plain data for a worker thread. */
export interface Recipe {
  readonly sql: string;
  readonly options: Options;
  readonly extras: Extras;
}
