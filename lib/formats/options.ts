import { queryError } from '../errors/error.js';
import { MAX_RECORD_SIZE } from '../errors/limits.js';
import { option } from '../errors/option-names.js';
import type { Schema } from '../types/types.js';

/** What a user can say of how an input is written, under the library's names. */
export interface FormatOptions {
  /** What separates CSV cells, or `'whitespace'` for runs of blanks. By default it is found from the header. */
  readonly delimiter?: string | undefined;
  /** The character that quotes a CSV cell, or `'none'`. The default is `"`. */
  readonly quote?: string | undefined;
  /** The character that makes the next one text in CSV, such as a backslash. */
  readonly escape?: string | undefined;
  /** CSV lines that start with this text are skipped. */
  readonly comment?: string | undefined;
  /** False reads the first row as data. The columns are then those of `schema`, or `_c0`, `_c1` and so on. */
  readonly header?: boolean | undefined;
  /** How many rows the CSV header takes. The first names the columns, and the rest are skipped. */
  readonly headerRows?: number | undefined;
  /** How many lines come before the CSV header. Giving it, even as 0, turns off the search for a title. */
  readonly skipLines?: number | undefined;
  /** How many rows at the end of CSV are no data. */
  readonly skipFooter?: number | undefined;
  /** Lets a CSV row lack its last cells, which are then NULL. */
  readonly ragged?: boolean | undefined;
  /** Text that means NULL in an unquoted cell, as an empty cell does. */
  readonly nullText?: string | undefined;
  /** Makes cells that are spelt as JSON numbers or booleans into those. */
  readonly inferTypes?: boolean | undefined;
  /** Reads lines by a regular expression whose named groups are the columns, or as `'combined'` or `'syslog'`. */
  readonly pattern?: string | undefined;
  /** A regular expression. A line that does not start with a match continues the record before it. */
  readonly recordStart?: string | undefined;
  /** For JSON behind a prefix: the name of the field that takes the text before each line's first `{`. */
  readonly prefix?: string | undefined;
  /** The path, such as `'data.items'`, of the array in each JSON value that holds the records. */
  readonly root?: string | undefined;
}

/** All that decides how a source is read. It is plain data. */
export interface InputOptions extends FormatOptions {
  /** The format's name. Undefined finds it from the source's name or first bytes. */
  readonly input?: string | undefined;
  /** The columns that were declared. */
  readonly declared?: Schema | undefined;
  readonly maxRecordSize: number;
}

type Given = { readonly [Name in keyof InputOptions]?: InputOptions[Name] | undefined };

/** Picks these from options that may also hold functions and streams. */
export function inputOptionsOf(given: Given): InputOptions {
  return {
    input: given.input ?? impliedFormat(given),
    declared: given.declared,
    maxRecordSize: given.maxRecordSize ?? MAX_RECORD_SIZE,
    delimiter: given.delimiter,
    quote: given.quote,
    escape: given.escape,
    comment: given.comment,
    header: given.header,
    headerRows: given.headerRows,
    skipLines: given.skipLines,
    skipFooter: given.skipFooter,
    ragged: given.ragged,
    nullText: given.nullText,
    inferTypes: given.inferTypes,
    pattern: given.pattern,
    recordStart: given.recordStart,
    prefix: given.prefix,
    root: given.root,
  } satisfies Record<keyof InputOptions, unknown>;
}

const [CSV, JSON_OBJECTS] = [
  ['csv', 'tsv'],
  ['ndjson', 'json'],
];

/** The formats that read each of these options. */
const FORMATS_BY_OPTION = {
  pattern: ['lines'],
  recordStart: ['lines', 'logfmt'],
  prefix: JSON_OBJECTS,
  root: JSON_OBJECTS,
  quote: CSV,
  escape: CSV,
  comment: CSV,
  headerRows: CSV,
  skipFooter: CSV,
  ragged: [...CSV, 'json-rows'],
} satisfies Partial<Record<keyof FormatOptions, readonly string[]>>;

/** These options say what the input is, whatever its name. */
function impliedFormat(given: Given): string | undefined {
  const name = (['pattern', 'recordStart', 'prefix', 'root'] as const).find(
    (each) => given[each] !== undefined,
  );
  return name && FORMATS_BY_OPTION[name][0];
}

export function checkOptionsSuit(format: string, options: FormatOptions): void {
  for (const [name, formats] of Object.entries(FORMATS_BY_OPTION)) {
    const value = options[name as keyof FormatOptions];
    if (value === undefined || value === false || formats.includes(format)) continue;
    const reason = `The input is read as ${format}, but ${option(name)} is for ${formats.join(' or ')}.`;
    throw queryError('INVALID_OPTION', reason);
  }
  if (options.prefix === '')
    throw queryError('INVALID_OPTION', `Give ${option('prefix')} the name of a field.`);
  if (options.prefix !== undefined && options.root !== undefined)
    throw queryError('INVALID_OPTION', `Pass ${option('prefix')} or ${option('root')}, not both.`);
}

/** A table's format, separator and header are its own, whatever the options say of the input's. */
export function tableOptions({ nullText, inferTypes, maxRecordSize }: InputOptions): InputOptions {
  return { nullText, inferTypes, maxRecordSize };
}
