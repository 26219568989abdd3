import { existsSync, readFileSync } from 'node:fs';
import type { Options } from '../api/options.js';
import { quoted } from '../errors/display.js';
import type { ParsedQuery } from '../exec/program.js';
import { ioError } from '../hosts/node/io-error.js';
import { parseQuery } from '../parser/index.js';
import type { Arguments } from './arguments.js';
import type { Flags } from './flags.js';
import { chosenFormat } from './output.js';
import { filesOf, readingOf, type TableFile } from './tables.js';
import { SYNOPSIS, usageError } from './usage.js';

/** A query to run, and the files to run it on. */
export interface Request extends ParsedQuery {
  readonly files: readonly string[];
  readonly tables: readonly TableFile[];
  readonly flags: Flags;
  /** Plain data, fit for a worker thread. */
  readonly options: Options;
}

const QUERY_START = /^\s*(?:select|where|with|from|values|\()/i;
const QUOTING = 'The query needs quotes, to be one argument: sqlx "SELECT name WHERE price > 2" FILE';

export function requestOf({ flags, operands }: Arguments): Request {
  if (flags.file !== undefined) return requestFor(readQuery(flags.file), operands, flags);
  const [sql, ...files] = operands;
  if (sql === undefined) throw usageError(`There is no query. Usage: ${SYNOPSIS}; sqlx --help says more.`);
  if (/^(?:select|where|with|from)$/i.test(sql) && files.length > 0) throw usageError(QUOTING);
  if (!looksLikeSql(sql) && (existsSync(sql) || /^[^\s(]+\.\w+$/.test(sql))) {
    throw usageError(
      `${quoted(sql)} looks like a file, but the query comes first.`,
      /\.sql$/i.test(sql) ? 'To read the query from it, pass -f.' : `Try: sqlx "SELECT *" ${quoted(sql)}`,
    );
  }
  return requestFor(sql, files, flags);
}

function requestFor(sql: string, files: readonly string[], given: Flags): Request {
  const query = parseQuery(sql);
  const { input, tables } = filesOf(query, given);
  if (input && files.length > 0)
    throw usageError(`The query names its own input, so ${quoted(files[0])} would not be read.`);
  const flags = { ...given, ...input?.flags };
  return { sql, query, files: input ? [input.path] : files, tables, flags, options: optionsOf(flags) };
}

export function looksLikeSql(text: string): boolean {
  return QUERY_START.test(text) && /[\s(]/.test(text);
}

/** For a file that does not exist, the hint where it is more likely a piece of the query. */
export function strayWordsHint(file: string): string | undefined {
  const isSql =
    looksLikeSql(file) ||
    /^(?:where|from|and|or|as|limit|order|group|having|join|like|in)\b(?!\S)|[=<>,]$/i.test(file);
  return isSql ? QUOTING : undefined;
}

export function optionsOf(flags: Flags): Options {
  const keeps = (['rejects', 'max-errors'] as const).find((name) => flags[name] !== undefined);
  if (keeps && flags['on-error'] === 'fail')
    throw usageError(`--${keeps} skips bad records, so it cannot go with --on-error fail.`);
  return {
    files: true,
    tables: flags.table,
    timeZone: flags.tz,
    watermark: flags.watermark,
    ...readingOf(flags),
    every: flags.every,
    outputMode: flags['output-mode'],
    idle: flags.idle,
    maxFuture: flags['max-future'],
    output: chosenFormat(flags),
    flatten: flags.flatten,
    allColumns: flags['all-columns'],
    decimalComma: flags['decimal-comma'],
    onError: keeps ? 'skip' : flags['on-error'],
    maxErrors: flags['max-errors'],
    strict: flags.strict,
    maxMemory: flags['max-memory'],
  };
}

function readQuery(path: string): string {
  try {
    // Unlike `toString`, this drops a byte order mark.
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw ioError(error, 'read', path);
  }
}
