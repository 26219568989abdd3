import { existsSync, readFileSync } from 'node:fs';
import type { Options } from '../api/options.js';
import { quoted } from '../errors/display.js';
import { ioError } from '../hosts/node/io-error.js';
import type { Arguments } from './arguments.js';
import type { Flags } from './flags.js';
import { chosenFormat } from './output.js';
import { SYNOPSIS, usageError } from './usage.js';

/** A query to run, and the files to run it on. */
export interface Request {
  readonly sql: string;
  readonly files: readonly string[];
  readonly flags: Flags;
  /** Plain data, fit for a worker thread. */
  readonly options: Options;
}

const QUERY_START = /^\s*(?:select|where|with|from|values|\()/i;
const QUOTING = 'The query needs quotes, to be one argument: sqlx "SELECT name WHERE price > 2" FILE';

export function requestOf({ flags, operands }: Arguments): Request {
  const options = optionsOf(flags);
  if (flags.file !== undefined) return { sql: readQuery(flags.file), files: operands, flags, options };
  const [sql, ...files] = operands;
  if (sql === undefined) throw usageError(`There is no query. Usage: ${SYNOPSIS}; sqlx --help says more.`);
  if (/^(?:select|where|with|from)$/i.test(sql) && files.length > 0) throw usageError(QUOTING);
  if (!looksLikeSql(sql) && (existsSync(sql) || /^[^\s(]+\.\w+$/.test(sql))) {
    throw usageError(
      `${quoted(sql)} looks like a file, but the query comes first.`,
      /\.sql$/i.test(sql) ? 'To read the query from it, pass -f.' : `Try: sqlx "SELECT *" ${quoted(sql)}`,
    );
  }
  return { sql, files, flags, options };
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
    schema: flags.schema,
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

/** The options that say how an input is written. */
export function readingOf(flags: Flags): Options {
  return {
    encoding: flags.encoding,
    delimiter: flags.delimiter,
    quote: flags.quote,
    escape: flags.escape,
    comment: flags.comment,
    ragged: flags.ragged,
    header: flags['no-header'] ? false : undefined,
    headerRows: flags['header-rows'],
    skipLines: flags['skip-lines'],
    skipFooter: flags['skip-footer'],
    pattern: flags.pattern,
    recordStart: flags['record-start'],
    prefix: flags.prefix,
    root: flags.root,
    nullText: flags.null,
    inferTypes: flags['infer-types'],
    maxRecordSize: flags['max-record-size'],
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
