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
};

const INPUT = {
  input: { alias: 'i', ...chosen('FORMAT', INPUT_FORMATS, INPUT_FORMATS.join(' ')) },
  root: valued('PATH', read.anyText, 'The JSON array that holds the records'),
  pattern: valued('REGEX', read.anyText, 'Read lines by named groups, combined or syslog'),
  'record-start': valued('REGEX', read.anyText, 'Other lines continue the record before them'),
  prefix: valued('NAME', read.anyText, "Read the text before each line's JSON as NAME"),
  encoding: valued('NAME', read.encoding, "The input's encoding (default: UTF-8)"),
  null: valued('TEXT', read.anyText, 'A CSV cell that means NULL'),
  'infer-types': { summary: 'Make CSV cells into numbers and booleans' },
  'decimal-comma': { summary: 'Read 2,5 as 2.5' },
};

const CSV = {
  delimiter: valued('CHAR', read.separator, "The input's CSV separator (default: detected)"),
  'no-header': { summary: 'The first CSV row is data' },
  'header-rows': valued('N', read.atLeast(1), 'Rows in the CSV header; the first has the names'),
  'skip-lines': valued('N', read.atLeast(0), 'Lines above the CSV header'),
  'skip-footer': valued('N', read.atLeast(0), 'Rows at the end of CSV that are no data'),
  comment: valued('TEXT', read.anyText, 'Skip CSV lines that start with this'),
  quote: valued('CHAR', read.anyText, 'The CSV quote, or none (default: ")'),
  escape: valued('CHAR', read.anyText, 'Makes the next CSV character text'),
  ragged: { summary: 'Missing CSV cells are NULL' },
};

const OUTPUT = {
  output: { alias: 'o', ...chosen('FORMAT', OUTPUT_FORMATS, OUTPUT_FORMATS.join(' ')) },
  out: valued('FILE', read.path, 'Write here, in the format of its extension'),
  flatten: { summary: 'Make nested fields into columns, such as req.id' },
  'all-columns': { summary: 'Wait for the end, so the header has every field' },
};

const ERRORS = {
  'on-error': chosen('MODE', ['fail', 'skip'], 'fail (default) or skip, at a bad record'),
  rejects: valued('FILE', read.path, 'Skip bad records, and keep them here'),
  'max-errors': valued('N', read.atLeast(0), 'Skip at most this many bad records'),
  strict: { summary: 'Make warnings fatal' },
};

const RESOURCES = {
  'max-memory': valued('SIZE', read.size, 'The most held for sorts, groups and joins'),
  'max-spill': valued('SIZE', read.sizeOrZero, 'The most of that to put on disk; 0 forbids it'),
  'max-record-size': valued('SIZE', read.size, 'The largest record (default: 64MB)'),
  threads: valued('N', read.atLeast(1), 'Threads for large files (default: all cores)'),
};

const LONG_RUNS = {
  follow: { summary: 'Read files as they grow, through rotation' },
  every: valued('DURATION', read.anyText, 'Show the result so far this often, as in 2s'),
  watermark: valued('DELAY', read.anyText, "Close time windows live, as in '10 seconds'"),
  checkpoint: valued('DIR', read.path, 'Save positions and state here, and resume'),
  'output-mode': chosen('MODE', ['complete', 'update'], 'With --every: complete (default) or update'),
  idle: valued('DURATION', read.anyText, 'Let the clock close windows after this silence'),
  'max-future': valued('DURATION', read.anyText, 'Set aside a row whose time is this far ahead'),
  'checkpoint-every': valued('DURATION', read.anyText, 'How often to save (default: every few seconds)'),
};

const REPORTS = {
  describe: { summary: "Show the input's fields and types; takes no query" },
  functions: { summary: 'List the functions, or show those that match a word' },
  explain: { summary: "Show the query's plans" },
  stats: { summary: 'Report counts and time on standard error' },
  'to-spark': { summary: 'Print a Spark SQL script that runs the query' },
  completion: { summary: 'Print a completion script for bash or zsh' },
  help: { alias: 'h', summary: 'Show the flags, or explain those that match a word' },
  version: { summary: 'Show the version' },
};

/** The flags for one job. */
export interface FlagGroup {
  readonly flags: Readonly<Record<string, Flag>>;
  /** Those that `--help` explains unasked. It only names the others. */
  readonly common: readonly string[];
}

function group<Group extends FlagGroup['flags']>(flags: Group, common: (keyof Group & string)[]): FlagGroup {
  return { flags, common };
}

/** The one table of flags. Parsing, `--help` and completion all read it. */
export const FLAG_GROUPS: Readonly<Record<string, FlagGroup>> = {
  Query: group(QUERY, ['file', 'schema', 'param', 'table', 'tz']),
  Input: group(INPUT, ['input', 'root', 'pattern']),
  'CSV input': group(CSV, ['delimiter']),
  Output: group(OUTPUT, ['output', 'out', 'flatten', 'all-columns']),
  Errors: group(ERRORS, ['on-error', 'rejects']),
  Resources: group(RESOURCES, ['max-memory']),
  'Long runs': group(LONG_RUNS, ['follow', 'every', 'watermark', 'checkpoint']),
  Reports: group(REPORTS, ['describe', 'functions']),
};

export const FLAGS: ReadonlyMap<string, Flag> = new Map(
  Object.values(FLAG_GROUPS).flatMap(({ flags }) => Object.entries(flags)),
);

type Table = typeof QUERY &
  typeof INPUT &
  typeof CSV &
  typeof OUTPUT &
  typeof ERRORS &
  typeof RESOURCES &
  typeof LONG_RUNS &
  typeof REPORTS;

type Given<Entry> = Entry extends { repeats: true }
  ? Readonly<Record<string, string>>
  : Entry extends { value: { read: read.ValueReader<infer Result> } }
    ? Result
    : true;

/** The flags that were given, with their values read. */
export type Flags = { readonly [Name in keyof Table]?: Given<Table[Name]> };
