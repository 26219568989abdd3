import { runError } from '../errors/error.js';
import type { InputFormat } from './index.js';

const BY_EXTENSION: Readonly<Record<string, InputFormat>> = {
  ndjson: 'ndjson',
  jsonl: 'ndjson',
  json: 'json',
  csv: 'csv',
  tsv: 'tsv',
  tab: 'tsv',
};

/** The first bytes, as Latin-1, of files that people pipe in by mistake, and what to do with each. */
const SIGNATURES: readonly (readonly [start: string, what: string, hint: string])[] = [
  ['\xff\xfe', 'UTF-16 text', 'Pass --encoding utf-16le.'],
  ['\xfe\xff', 'UTF-16 text', 'Pass --encoding utf-16be.'],
  ['\x1f\x8b', 'gzip data', 'Pipe it through gunzip, or name a file that ends in .gz.'],
  ['\x28\xb5\x2f\xfd', 'zstd data', 'Pipe it through zstd -d.'],
  ['PK\x03\x04', 'a zip archive or an Excel workbook', 'Unzip it, or save the sheet as CSV.'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook', 'Save the sheet as CSV.'],
  ['PAR1\x15', 'a Parquet file', 'Convert it to NDJSON or CSV.'],
];

export function formatByName(path: string): InputFormat | undefined {
  const extension = /\.(\w+)(?:\.gz)?$/i.exec(path)?.[1].toLowerCase() ?? '';
  return Object.hasOwn(BY_EXTENSION, extension) ? BY_EXTENSION[extension] : undefined;
}

/** The format that a source's first characters show, or undefined until enough have come. */
export function formatByContent(head: Buffer, ended: boolean): InputFormat | undefined {
  const text = head.toString('latin1');
  if (
    !ended &&
    ['\xef\xbb\xbf', ...SIGNATURES.map(([start]) => start)].some((start) => start.startsWith(text))
  )
    return undefined;
  const signature = SIGNATURES.find(([start]) => text.startsWith(start));
  if (signature)
    throw runError('INVALID_ENCODING', `This is ${signature[1]}, not UTF-8 text.`, { hint: signature[2] });
  if (/^(?:[^\0]\0|\0[^\0]){2}/.test(text)) {
    throw runError('INVALID_ENCODING', 'This looks like UTF-16 text.', {
      hint: `Pass --encoding utf-16${text[0] === '\0' ? 'be' : 'le'}.`,
    });
  }
  const [, first, second] = /^(?:\xef\xbb\xbf)?[ \t\r\n]*([^ \t\r\n]?)[ \t\r\n]*([^ \t\r\n]?)/.exec(
    text,
  ) as string[];
  if (first === '' || (first === '[' && second === '')) return ended ? 'ndjson' : undefined;
  // `[id],[name]` is a header as SQL Server writes it.
  return first === '{' || (first === '[' && !/[a-z]/i.test(second)) ? 'ndjson' : 'csv';
}
