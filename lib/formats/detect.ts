import { runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { RECORD_SEPARATOR } from '../values/json/characters.js';
import type { InputFormat } from './index.js';
import type { InputOptions } from './options.js';

/** No more than this is looked at. */
const HEAD_SIZE = 256 * 1024;
/** The magic bytes, and the first of a page's header or of the footer. */
const PARQUET_START = 'PAR1\x15';
const BYTE_ORDER_MARK = '\xef\xbb\xbf';

/** The first bytes, as Latin-1, of files that people pipe in by mistake, and what to do with each. */
const SIGNATURES: readonly (readonly [start: string, what: string, hint: () => string])[] = [
  ['\xff\xfe', 'UTF-16 text', () => `Pass ${option('encoding', 'utf-16le')}.`],
  ['\xfe\xff', 'UTF-16 text', () => `Pass ${option('encoding', 'utf-16be')}.`],
  ['\x1f\x8b', 'gzip data', () => 'Pipe it through gunzip, or name a file that ends in .gz.'],
  ['\x28\xb5\x2f\xfd', 'zstd data', () => 'Pipe it through zstd -d, or name a file that ends in .zst.'],
  ['PK\x03\x04', 'a zip archive or an Excel workbook', () => 'Unzip it, or save the sheet as CSV.'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook', () => 'Save the sheet as CSV.'],
  [PARQUET_START, 'a Parquet file', () => `Pass ${option('input', 'parquet')}.`],
];

const CSV_OPTIONS = ['delimiter', 'quote', 'escape', 'comment', 'headerRows'] as const;

/** The format that the options name or imply, given the one that the file's name suggests. */
export function formatByOptions(
  options: InputOptions,
  byName: InputFormat | undefined,
): InputFormat | undefined {
  const saysCsv = options.header === false || CSV_OPTIONS.some((name) => options[name] !== undefined);
  return (options.input as InputFormat | undefined) ?? byName ?? (saysCsv ? 'csv' : undefined);
}

export function isParquet(head: Buffer): boolean {
  return head.toString('latin1', 0, PARQUET_START.length) === PARQUET_START;
}

/** Refuses what is known not to be UTF-8 text. False asks for more bytes. */
export function isText(head: Buffer, ended: boolean): boolean {
  const text = head.toString('latin1', 0, 8);
  const signature = SIGNATURES.find(([start]) => text.startsWith(start));
  if (signature) {
    throw runError('INVALID_ENCODING', `This is ${signature[1]}, not UTF-8 text.`, { hint: signature[2]() });
  }
  if (/^(?:[^\0]\0|\0[^\0]){2}/.test(text)) {
    throw runError('INVALID_ENCODING', 'This looks like UTF-16 text.', {
      hint: `Pass ${option('encoding', text[0] === '\0' ? 'utf-16be' : 'utf-16le')}.`,
    });
  }
  const mayBeUtf16 = text.length < 4 && (text.includes('\0') || /^[^\n]$/.test(text));
  const starts = [BYTE_ORDER_MARK, ...SIGNATURES.map(([start]) => start)];
  return ended || !(mayBeUtf16 || starts.some((start) => start.startsWith(text)));
}

/** The format that a source's first characters show, or undefined until enough have come. */
export function formatByContent(head: Buffer, ended: boolean): InputFormat | undefined {
  const text = head.toString('latin1', 0, HEAD_SIZE).replaceAll(String.fromCharCode(RECORD_SEPARATOR), ' ');
  const [, first, second] = /^(?:\xef\xbb\xbf)?[ \t\r\n]*([^ \t\r\n]?)[ \t\r\n]*([^ \t\r\n]?)/.exec(
    text,
  ) as string[];
  if (first === '' || (first === '[' && second === ''))
    return ended || head.length >= HEAD_SIZE ? 'ndjson' : undefined;
  // `[id],[name]` is a header as SQL Server writes it.
  return first === '{' || (first === '[' && !/[a-z]/i.test(second)) ? 'ndjson' : 'csv';
}
