import fc from 'fast-check';
import { readCsvHeader } from '../../dist/lib/formats/csv/header.js';
import { csvReader } from '../../dist/lib/formats/csv/reader.js';
import { OutputBuffer } from '../../dist/lib/formats/output-buffer.js';
import { CELL } from '../../dist/lib/types/types.js';

export const settings = { timeZone: 'UTC', now: 0, decimalComma: false };
const defaults = { settings, maxRecordSize: 1 << 20, scanner: true };

export const cellsOf = (layout) => layout.names.map((name) => ({ path: [name], type: CELL }));
const byField = (reader, index) => reader.field(index);

export function layoutOf(input, options = {}) {
  return readCsvHeader(Buffer.from(input), true, { ...defaults, ...options });
}

/** What a reader gives for the bytes so far: `{ line, raw }` with `cells` or `error`, for each record. */
function drain(reader, accessors) {
  const events = [];
  for (;;) {
    try {
      if (!reader.next()) return events;
      events.push({ line: reader.line, raw: reader.raw(), cells: accessors.map((read) => read()) });
    } catch (error) {
      if (error.kind !== 'row') throw error;
      events.push({ line: reader.line, raw: reader.raw(), error: error.code, message: error.message });
    }
  }
}

export function feed(reader, bytes) {
  reader.reserve(bytes.length).set(bytes);
  reader.commit(bytes.length);
}

export function open(layout, { fields = cellsOf(layout), access = byField, ...options } = {}) {
  const reader = csvReader(layout, fields, { ...defaults, ...options });
  const accessors = fields.map((_, index) => access(reader, index));
  return { reader, take: () => drain(reader, accessors) };
}

export function read(input, { sizes = [1 << 16], ...options } = {}) {
  const bytes = Buffer.from(input);
  const layout = options.layout ?? layoutOf(bytes, options);
  const { reader, take } = open(layout, options);
  const events = [];
  for (let at = layout.start.offset, turn = 0; at < bytes.length; turn++) {
    const chunk = bytes.subarray(at, at + sizes[turn % sizes.length]);
    feed(reader, chunk);
    events.push(...take());
    at += chunk.length;
  }
  reader.end();
  return events.concat(take());
}

export const rowsOf = (input, options) =>
  read(input, options).map((event) => event.cells ?? `${event.error}@${event.line}`);

export function write(writerOf, columns, rows, options) {
  const output = new OutputBuffer();
  const fields = columns?.map((column) => (column.type ? column : { name: column, type: CELL }));
  const shape = fields ? { kind: 'columns', columns: fields } : { kind: 'records' };
  const writer = writerOf({ shape, output, settings, ...options });
  writer.begin();
  for (const row of rows) {
    if (row === 'idle') writer.idle();
    else writer.write(fields ? row : [new Map(Object.entries(row))]);
  }
  writer.end();
  return output.take().toString();
}

export const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 4 });
export const cellText = fc.oneof(
  textOf(['a', 'b c', '1', 'é', '张', ',', ';', '|', '\t', ' ', '"', '\n', '\r', '#', 'a'.repeat(40)], 4),
  textOf(['0', '1', '25', '.', '-', ',', 'e'], 4),
  fc.constantFrom('NA', 'sep=', '\ufeff'),
);
