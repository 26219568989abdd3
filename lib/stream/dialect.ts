import type { ByteSource } from '../exec/source.js';
import { readCsvHeader } from '../formats/csv/header.js';
import type { CsvLayout } from '../formats/csv/layout.js';
import { csvReader } from '../formats/csv/reader.js';
import { formatByContent, formatByName } from '../formats/detect.js';
import type { InputFormat } from '../formats/index.js';
import { jsonReader } from '../formats/json/reader.js';
import type { ByteReader, WantedField } from '../formats/reader.js';
import { ioError } from '../hosts/node/io-error.js';
import type { Settings } from '../values/value.js';
import type { RunOptions } from './options.js';

/** How one source is written, as its start shows. It is plain data, fit for a worker thread. */
export type Dialect =
  | { readonly kind: 'json' }
  | { readonly kind: 'empty' }
  | { readonly kind: 'csv'; readonly layout: CsvLayout };

export type ReadOptions = Pick<RunOptions, 'input' | 'csv' | 'maxRecordSize' | 'engine'>;

/** Up to here each chunk is looked at as it comes. Past it, only each doubling, to keep the time linear. */
const EAGER_BYTES = 256 * 1024;

export async function dialectOf(source: ByteSource, options: ReadOptions): Promise<Dialect> {
  const chunks: Uint8Array[] = [];
  let [size, examined] = [0, 0];
  try {
    for await (const chunk of source.read('peek')) {
      size += chunk.length;
      chunks.push(Buffer.from(chunk));
      if (size > EAGER_BYTES && size < 2 * examined) continue;
      examined = size;
      const dialect = dialectAt(Buffer.concat(chunks), false, source.name, options);
      if (dialect) return dialect;
    }
    return dialectAt(Buffer.concat(chunks), true, source.name, options) as Dialect;
  } catch (error) {
    throw ioError(error, 'read', source.name);
  }
}

/** The dialect of a source that starts with `head`, or undefined until enough of it has come. */
export function dialectAt(
  head: Buffer,
  ended: boolean,
  name: string | undefined,
  options: ReadOptions,
): Dialect | undefined {
  const byContent = formatByContent(head.subarray(0, EAGER_BYTES), ended || head.length >= EAGER_BYTES);
  const format: InputFormat | undefined =
    options.input ?? formatByName(name ?? '') ?? (saysCsv(options) ? 'csv' : byContent);
  if (!format || (!byContent && head.length < 8)) return undefined;
  if (format === 'ndjson' || format === 'json')
    return head.length === 0 ? { kind: 'empty' } : { kind: 'json' };
  const delimiter = options.csv.delimiter ?? (format === 'tsv' ? '\t' : undefined);
  const layout = readCsvHeader(head, ended, { ...options.csv, delimiter }, options.maxRecordSize);
  return layout === 'empty' ? { kind: 'empty' } : layout && { kind: 'csv', layout };
}

function saysCsv({ csv }: ReadOptions): boolean {
  return csv.delimiter !== undefined || csv.header === false;
}

/** The column names of each source that is CSV. */
export function headersOf(dialects: readonly Dialect[]): (readonly string[])[] {
  return dialects.flatMap((dialect) => (dialect.kind === 'csv' ? [dialect.layout.names] : []));
}

/** Where a source's records begin. */
export function startOf(dialect: Dialect): { offset: number; line: number } {
  return dialect.kind === 'csv'
    ? { offset: dialect.layout.dataOffset, line: dialect.layout.dataLine }
    : { offset: 0, line: 1 };
}

/** A reader that expects the bytes from `startOf(dialect)`. */
export function readerFor(
  dialect: Dialect,
  fields: readonly WantedField[],
  settings: Settings,
  options: ReadOptions,
): ByteReader {
  const common = { settings, maxRecordSize: options.maxRecordSize, scanner: options.engine.scanner };
  if (dialect.kind !== 'csv') return jsonReader(fields, common);
  const reader = csvReader(dialect.layout, fields, { ...options.csv, ...common });
  reader.restart(dialect.layout.dataOffset, dialect.layout.dataLine);
  return reader;
}

export function give(reader: ByteReader, bytes: Uint8Array): void {
  reader.reserve(bytes.length).set(bytes);
  reader.commit(bytes.length);
}
