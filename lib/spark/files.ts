import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { excerpt, quoted } from '../errors/display.js';
import { PipeSource } from '../exec/reading/pipe-source.js';
import type { ByteSource } from '../exec/reading/source.js';
import type { CsvLayout } from '../formats/csv/layout.js';
import type { SourceLayout } from '../formats/format.js';
import type { InputOptions } from '../formats/options.js';
import { isGlob } from '../hosts/node/paths.js';
import { fileSource } from '../hosts/node/source.js';
import { csvQuirkOf } from './csv-quirks.js';
import { jsonLayoutOf } from './json-layout.js';
import { cannotExport, noStandardInput } from './refusal.js';

/** How Spark is to read one file. */
export interface Reading {
  readonly format: 'json' | 'csv' | 'parquet';
  readonly options: Readonly<Record<string, string>>;
}

/** Hadoop hides a file whose name starts so, and takes a colon for the end of a scheme. */
const UNREACHABLE = /^[_.]|:|\._COPYING_$/;
const GLOB_MARKS = /[\\*?[\]{}]/g;

export function checkPath(path: string): void {
  if (path === '-') throw noStandardInput();
  if (isGlob(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw cannotExport(`The folder, glob or table's flags in ${quoted(path)}`, 'Name each file, as it is.');
  if (/\.zst$/i.test(path))
    throw cannotExport(
      `The zstd file ${excerpt(path)}`,
      "Spark reads it only with Hadoop's native library. Decompress it.",
    );
}

export function openFile(path: string): ByteSource {
  checkPath(path);
  const source = fileSource(path, undefined);
  if (source instanceof PipeSource) {
    source.close();
    throw cannotExport(`Reading ${excerpt(path)}, which is no regular file,`, 'Save its data in a file.');
  }
  if (UNREACHABLE.test(basename(path))) {
    throw cannotExport(
      `The file name ${quoted(basename(path))}`,
      'Spark reads no file whose name starts with _ or a dot, or has a colon. Rename it.',
    );
  }
  return source;
}

export function isCsv(layout: SourceLayout | 'empty'): layout is CsvLayout {
  return layout !== 'empty' && 'delimiter' in layout;
}

export function isParquet(layout: SourceLayout | 'empty'): layout is SourceLayout & { format: 'parquet' } {
  return layout !== 'empty' && layout.format === 'parquet';
}

export async function readingOf(
  path: string,
  found: SourceLayout | 'empty',
  csv: InputOptions,
): Promise<Reading> {
  const common = { path: `file:${resolve(path).replace(GLOB_MARKS, '\\$&')}`, mode: 'FAILFAST' };
  if (isParquet(found)) return { format: 'parquet', options: { path: common.path } };
  if (isCsv(found)) {
    const options = { ...common, ...csvOptions(path, found, csv) };
    const quirk = await csvQuirkOf(openFile(path), found.delimiter);
    if (quirk) throw cannotExport(`${quirk} of ${excerpt(path)}`, 'Rewrite the file with -o csv.');
    return { format: 'csv', options };
  }
  if (found !== 'empty' && ['lines', 'logfmt', 'json-rows'].includes(found.format))
    throw cannotExport(`The format ${found.format}`, 'Rewrite the file with -o ndjson.');
  const layout = await jsonLayoutOf(openFile(path));
  if (layout === 'other') {
    throw cannotExport(
      `The layout of ${excerpt(path)}`,
      'Spark reads one record a line, or one array. Rewrite the file with -o ndjson.',
    );
  }
  return { format: 'json', options: { ...common, ...(layout === 'document' && { multiLine: 'true' }) } };
}

function csvOptions(
  path: string,
  layout: CsvLayout,
  { header = true, nullText }: InputOptions,
): Reading['options'] {
  const rewrite = 'Rewrite the file with -o csv.';
  const headerLines = header ? layout.names.join().split('\n').length : 0;
  if (layout.start.line > headerLines + 1) throw cannotExport(`The title lines of ${excerpt(path)}`, rewrite);
  if (layout.maxCells > layout.names.length)
    throw cannotExport(`The separators that end the lines of ${excerpt(path)}`, rewrite);
  return {
    header: String(header),
    sep: layout.delimiter.replaceAll('\\', '\\\\'),
    escape: '"',
    multiLine: 'true',
    ...(nullText && { nullValue: nullText }),
    ...(layout.padded && { ignoreLeadingWhiteSpace: 'true', ignoreTrailingWhiteSpace: 'true' }),
  };
}
