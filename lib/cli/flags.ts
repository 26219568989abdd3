import { INPUT_FORMATS, OUTPUT_FORMATS } from '../formats/index.js';
import * as read from './flag-values.js';

export interface Flag<Result = unknown> {
  readonly summary: string;
  readonly alias?: string;
  /** Absent for a switch. */
  readonly value?: { readonly label: string; readonly read: read.ValueReader<Result> };
  /** What the shell offers for its value. */
  readonly choices?: readonly string[];
  /** Whether it may be given many times, as `name=value`. */
  readonly repeats?: boolean;
}

function valued<Result>(label: string, reader: read.ValueReader<Result>, summary: string) {
  return { summary, value: { label, read: reader } };
}

function chosen<Choice extends string>(label: string, choices: readonly Choice[], summary: string) {
  return { ...valued(label, read.oneOf(choices), summary), choices };
}

function named(label: string, summary: string) {
  return { ...valued(label, read.assignment, summary), repeats: true } as const;
}

const QUERY = {
  file: { alias: 'f', ...valued('FILE', read.path, 'Read the query from a file') },
  schema: valued('DDL', read.anyText, "Declare columns, as in 'id BIGINT, at DATE, *'"),
  param: named('NAME=VALUE', 'Give :NAME a value; may be repeated'),
  table: named('NAME=FILE', 'Load a lookup table; may be repeated'),
  tz: valued('ZONE', read.anyText, 'The time zone (default: UTC)'),
  watermark: valued('DELAY', read.anyText, "Close time windows live, as in '10 seconds'"),
};

const FORMATS = {
  input: { alias: 'i', ...chosen('FORMAT', INPUT_FORMATS, `${INPUT_FORMATS.join(' ')} (default: detected)`) },
  output: { alias: 'o', ...chosen('FORMAT', OUTPUT_FORMATS, OUTPUT_FORMATS.join(' ')) },
  out: valued('FILE', read.path, 'Write here, in the format of its extension'),
  flatten: { summary: 'Make nested fields into columns, such as req.id' },
  'all-columns': { summary: 'Wait for the end, so the header has every field' },
  encoding: valued('NAME', read.encoding, "The input's encoding (default: UTF-8)"),
  delimiter: valued('CHAR', read.separator, "The input's CSV separator (default: detected)"),
  quote: valued('CHAR', read.anyText, 'The CSV quote, or none (default: ")'),
  escape: valued('CHAR', read.anyText, 'Makes the next CSV character text'),
  comment: valued('TEXT', read.anyText, 'Skip CSV lines that start with this'),
  ragged: { summary: 'Missing CSV cells are NULL' },
  'no-header': { summary: 'The first CSV row is data' },
  'header-rows': valued('N', read.atLeast(1), 'Rows in the CSV header; the first has the names'),
  'skip-lines': valued('N', read.atLeast(0), 'Lines above the CSV header'),
  'skip-footer': valued('N', read.atLeast(0), 'Rows at the end of CSV that are no data'),
  pattern: valued('REGEX', read.anyText, 'Read lines by named groups, combined or syslog'),
  'record-start': valued('REGEX', read.anyText, 'Other lines continue the record before them'),
  prefix: valued('NAME', read.anyText, "Read the text before each line's JSON as NAME"),
  root: valued('PATH', read.anyText, 'The JSON array that holds the records'),
  null: valued('TEXT', read.anyText, 'A CSV cell that means NULL'),
  'infer-types': { summary: 'Make CSV cells into numbers and booleans' },
  'decimal-comma': { summary: 'Read 2,5 as 2.5' },
};

const FAULTS = {
  'on-error': chosen('MODE', ['fail', 'skip'], 'fail (default) or skip, at a bad record'),
  'max-errors': valued('N', read.atLeast(0), 'Skip at most this many bad records'),
  rejects: valued('FILE', read.path, 'Skip bad records, and keep them here'),
  strict: { summary: 'Make warnings fatal' },
  'max-record-size': valued('SIZE', read.size, 'The largest record (default: 64MB)'),
  'max-memory': valued('SIZE', read.size, 'The most held for sorts, groups and joins'),
  'max-spill': valued('SIZE', read.sizeOrZero, 'The most of that to put on disk; 0 forbids it'),
  threads: valued('N', read.atLeast(1), 'Threads for large files (default: all cores)'),
};

const LONG_RUNS = {
  every: valued('DURATION', read.anyText, 'Show the result so far this often, as in 2s'),
  'output-mode': chosen('MODE', ['complete', 'update'], 'With --every: complete (default) or update'),
  idle: valued('DURATION', read.anyText, 'Let the clock close windows after this silence'),
  'max-future': valued('DURATION', read.anyText, 'Set aside a row whose time is this far ahead'),
  follow: { summary: 'Read files as they grow, through rotation' },
  checkpoint: valued('DIR', read.path, 'Save positions and state here, and resume'),
  'checkpoint-every': valued('DURATION', read.anyText, 'How often to save (default: every few seconds)'),
};

const REPORTS = {
  describe: { summary: "Show the input's fields and types; takes no query" },
  explain: { summary: "Show the query's plans" },
  stats: { summary: 'Report counts and time on standard error' },
  'to-spark': { summary: 'Print a Spark SQL script that runs the query' },
  functions: { summary: 'List the functions, or show those that match a word' },
  completion: { summary: 'Print a completion script for bash or zsh' },
  help: { alias: 'h', summary: 'Show this help' },
  version: { summary: 'Show the version' },
};

/** The one table of flags. Parsing, `--help` and completion all read it. */
export const FLAG_GROUPS: Readonly<Record<string, Readonly<Record<string, Flag>>>> = {
  Query: QUERY,
  Formats: FORMATS,
  'Bad records and limits': FAULTS,
  'Long runs': LONG_RUNS,
  Reports: REPORTS,
};

export const FLAGS: ReadonlyMap<string, Flag> = new Map(Object.values(FLAG_GROUPS).flatMap(Object.entries));

type Table = typeof QUERY & typeof FORMATS & typeof FAULTS & typeof LONG_RUNS & typeof REPORTS;

type Given<Entry> = Entry extends { repeats: true }
  ? Readonly<Record<string, string>>
  : Entry extends { value: { read: read.ValueReader<infer Result> } }
    ? Result
    : true;

/** The flags that were given, with their values read. */
export type Flags = { readonly [Name in keyof Table]?: Given<Table[Name]> };
