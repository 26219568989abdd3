import type { ByteSource } from '../exec/source.js';
import type { CsvLayout } from '../formats/csv/layout.js';
import type { StreamInput, StreamLayout } from '../formats/format.js';
import { inputFormatOf, inputNamed, inputOptionsOf } from '../formats/index.js';
import { jsonReader } from '../formats/json/reader.js';
import type { ByteReader, WantedField } from '../formats/reader.js';
import { ioError } from '../hosts/node/io-error.js';
import type { Settings } from '../values/value.js';
import type { RunOptions } from './options.js';

/** How one source is written, as its start shows. It is plain data, fit for a worker thread. */
export type Dialect =
  | { readonly kind: 'json'; readonly layout?: StreamLayout }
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
  const given = inputOptionsOf({
    ...options.csv,
    input: options.input,
    maxRecordSize: options.maxRecordSize,
  });
  const format = inputFormatOf(name, head, ended, given);
  const layout = format && (inputNamed(format) as StreamInput).inspect(head, ended, given);
  if (!layout) return undefined;
  if (layout === 'empty') return { kind: 'empty' };
  const names = layout.columns?.map((column) => column.name);
  return names ? { kind: 'csv', layout: { ...(layout as CsvLayout), names } } : { kind: 'json', layout };
}

/** The column names of each source that is CSV. */
export function headersOf(dialects: readonly Dialect[]): (readonly string[])[] {
  return dialects.flatMap((dialect) => (dialect.kind === 'csv' ? [dialect.layout.names] : []));
}

/** Where a source's records begin. */
export function startOf(dialect: Dialect): { offset: number; line: number } {
  return (dialect.kind !== 'empty' && dialect.layout?.start) || { offset: 0, line: 1 };
}

/** A reader that expects the bytes from `startOf(dialect)`. */
export function readerFor(
  dialect: Dialect,
  fields: readonly WantedField[],
  settings: Settings,
  options: ReadOptions,
): ByteReader {
  const common = { settings, maxRecordSize: options.maxRecordSize, scanner: options.engine.scanner };
  if (dialect.kind === 'empty' || !dialect.layout) return jsonReader(fields, common);
  const input = inputNamed(dialect.layout.format) as StreamInput;
  return input.reader(dialect.layout, fields, { ...options.csv, ...common });
}

export function give(reader: ByteReader, bytes: Uint8Array): void {
  reader.reserve(bytes.length).set(bytes);
  reader.commit(bytes.length);
}
