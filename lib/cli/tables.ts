import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { Options } from '../api/options.js';
import { didYouMean, quoted } from '../errors/display.js';
import { filesNamedIn, fileTableName } from '../tree/files.js';
import type { Query } from '../tree/query.js';
import { FLAGS, type Flags } from './flags.js';
import { usageError } from './usage.js';

/** The flags that say how an input is written, and the option that each sets. */
const READING_FLAGS = {
  input: 'input',
  encoding: 'encoding',
  delimiter: 'delimiter',
  quote: 'quote',
  escape: 'escape',
  comment: 'comment',
  ragged: 'ragged',
  'header-rows': 'headerRows',
  'skip-lines': 'skipLines',
  'skip-footer': 'skipFooter',
  pattern: 'pattern',
  'record-start': 'recordStart',
  prefix: 'prefix',
  root: 'root',
  null: 'nullText',
  'infer-types': 'inferTypes',
  'max-record-size': 'maxRecordSize',
  schema: 'schema',
} as const satisfies Partial<Record<keyof Flags, keyof Options>>;

const NAMES = [...Object.keys(READING_FLAGS), 'no-header', 'i'];

/** A lookup table that stays in its files. */
export interface TableFile {
  readonly name: string;
  readonly path: string;
  readonly options: Options;
}

export function readingOf(flags: Flags): Options {
  const given = Object.entries(READING_FLAGS).map(([flag, name]) => [name, flags[flag as keyof Flags]]);
  return { ...Object.fromEntries(given), header: flags['no-header'] ? false : undefined };
}

/** The files that `--table` and the query name. `input` is present where the query names its own. */
export function filesOf(query: Query, flags: Flags): { input?: FlaggedPath; tables: TableFile[] } {
  const given = Object.entries(flags.table ?? {});
  const named = filesNamedIn(
    query,
    given.map(([name]) => name),
  );
  const input = named.input === undefined ? undefined : flaggedPath(named.input);
  // A table's format, separator and header are its own, whatever the flags say of the input's.
  const { encoding, null: nullText, 'infer-types': inferTypes, 'max-record-size': maxRecordSize } = flags;
  const common = {
    encoding,
    null: nullText,
    'infer-types': inferTypes,
    'max-record-size': maxRecordSize,
  } as Flags;
  const tableOf = (name: string, text: string, mayBeLikeInput: boolean): TableFile => {
    const { path, flags: own } = flaggedPath(text);
    const isLikeInput = mayBeLikeInput && input && extname(input.path) === extname(path) && path === text;
    const { schema: _, ...ofInput } = flags;
    return { name, path, options: readingOf({ ...(isLikeInput ? ofInput : common), ...own }) };
  };
  const tables = [
    ...given.map(([name, text]) => tableOf(name, text, false)),
    ...named.tables.map((text) => tableOf(fileTableName(text), text, true)),
  ];
  return input ? { input, tables } : { tables };
}

interface FlaggedPath {
  readonly path: string;
  readonly flags: Flags;
}

/** Reads `FILE?no-header&delimiter=;`. In a glob, a `?` is followed by no flag. */
function flaggedPath(text: string): FlaggedPath {
  const marks = existsSync(text) ? [] : [...text.matchAll(/\?([a-z][a-z-]*)(?=[=&]|$)/g)];
  const mark = marks.find(({ 1: name, index }) => NAMES.includes(name) || existsSync(text.slice(0, index)));
  if (!mark) return { path: text, flags: {} };
  // An `&` that no name follows is part of a value.
  const settings = text.slice(mark.index + 1).split(/&(?=[a-z][a-z-]*(?:[=&]|$))/);
  return { path: text.slice(0, mark.index), flags: Object.fromEntries(settings.map(flagIn)) };
}

function flagIn(setting: string): [name: string, value: unknown] {
  const [, typed, text] = /^([^=]*)(?:=(.*))?$/s.exec(setting) as (string | undefined)[] as [
    string,
    string,
    string?,
  ];
  if (!NAMES.includes(typed))
    throw usageError(`${quoted(typed)} is no flag of a table's input.`, didYouMean(typed, NAMES));
  const name = typed === 'i' ? 'input' : typed;
  const value = FLAGS.get(name)?.value;
  if (!value && text === undefined) return [name, true];
  if (value && text !== undefined) return [name, value.read(text, name)];
  throw usageError(value ? `${name} needs a value: ${name}=${value.label}.` : `${name} takes no value.`);
}
