import { csvWriter, excelWriter, tsvWriter } from './csv/writer.js';
import { jsonArrayWriter, ndjsonWriter } from './json/writer.js';
import { rawWriter } from './text/raw.js';
import { tableWriter } from './text/table.js';
import type { RowWriter, WriterOptions } from './writer.js';

export const INPUT_FORMATS = ['ndjson', 'json', 'csv', 'tsv'] as const;
export const OUTPUT_FORMATS = ['ndjson', 'json', 'csv', 'tsv', 'table', 'raw', 'excel'] as const;

export type InputFormat = (typeof INPUT_FORMATS)[number];
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const WRITERS: Readonly<Record<OutputFormat, (options: WriterOptions) => RowWriter>> = {
  ndjson: ndjsonWriter,
  json: jsonArrayWriter,
  csv: csvWriter,
  tsv: tsvWriter,
  table: tableWriter,
  raw: rawWriter,
  excel: excelWriter,
};
