import { awaitingColumns } from './all-columns.js';
import { csvWriter, excelWriter, tsvWriter } from './csv/writer.js';
import { flattening } from './flatten.js';
import { jsonArrayWriter, ndjsonWriter } from './json/writer.js';
import { ParquetWriter } from './parquet/writing/writer.js';
import { settlingTypes } from './survey/settle.js';
import { logfmtWriter } from './text/logfmt.js';
import { markdownWriter } from './text/markdown.js';
import { prettyWriter } from './text/pretty.js';
import { rawWriter } from './text/raw.js';
import { tableWriter } from './text/table.js';
import { verticalWriter } from './text/vertical.js';

/** Each output format's writer, with the layout options that apply to it. */
export const WRITERS = {
  ndjson: flattening(ndjsonWriter),
  json: flattening(jsonArrayWriter),
  csv: flattening(awaitingColumns(csvWriter)),
  tsv: flattening(awaitingColumns(tsvWriter)),
  table: flattening(awaitingColumns(tableWriter)),
  raw: flattening(awaitingColumns(rawWriter)),
  excel: flattening(awaitingColumns(excelWriter)),
  pretty: flattening(prettyWriter),
  vertical: flattening(verticalWriter),
  markdown: flattening(awaitingColumns(markdownWriter)),
  logfmt: flattening(logfmtWriter),
  parquet: flattening(settlingTypes((columns, options) => new ParquetWriter(columns, options))),
};
