import type { FileInput, RandomAccess } from '../format.js';
import { rebaseFor } from './calendar.js';
import { decoding } from './errors.js';
import { readFooter } from './footer.js';
import { loadDecoders } from './packages.js';
import { type ParquetFile, ParquetReader } from './reader.js';
import { recordNode } from './schema.js';
import { sparkSchemaIn } from './spark-schema.js';

export const parquetInput: FileInput = {
  access: 'file',
  inspect(file, { maxRecordSize }) {
    const { record } = open(file, maxRecordSize);
    const columns = record.type.fields.map((field) => ({ ...field, trusted: true }));
    return { format: 'parquet', columns, output: 'ndjson', notes: [] };
  },
  reader(_layout, file, fields, { maxRecordSize, settings }) {
    return new ParquetReader(open(file, maxRecordSize), fields, settings);
  },
};

function open(file: RandomAccess, maxRecordSize: number): ParquetFile {
  const decoders = loadDecoders();
  const footer = readFooter(file, decoders);
  const { metadata } = footer;
  const record = decoding('its schema', () => {
    const context = { rebase: rebaseFor(metadata), maxRecordSize, parseFloat16: decoders.parseFloat16 };
    return recordNode(decoders.parquetSchema(metadata), sparkSchemaIn(metadata), context);
  });
  return { file, footer, record, decoders, maxRecordSize };
}
