import { readFileSync } from 'node:fs';
import type { Table } from '../analyzer/context.js';
import { isRowError } from '../errors/error.js';
import { ObjectCursor } from '../formats/objects/cursor.js';
import type { WantedField } from '../formats/reader.js';
import { ioError } from '../hosts/node/io-error.js';
import { isGzip, zlib } from '../hosts/node/source.js';
import { VARIANT } from '../types/types.js';
import type { Settings, Variant } from '../values/value.js';
import { objectIn } from '../values/variant.js';
import { type Dialect, dialectAt, give, type ReadOptions, readerFor, startOf } from './dialect.js';
import type { RunOptions, Warning } from './options.js';
import { type Records, recordsOf } from './records.js';
import { headerSchema } from './schema.js';

/** A table that is held in memory, for joins and subqueries. */
export interface LookupTable extends Table {
  readonly notes: readonly Warning[];
  records(fields: readonly WantedField[]): Records;
}

export function tableOfObjects(name: string, rows: readonly unknown[], settings: Settings): LookupTable {
  return openTable((fields) => objectRecords(rows, new ObjectCursor(fields, settings, 'closures'), name));
}

export function objectRecords(
  rows: readonly unknown[],
  cursor: ObjectCursor,
  source: string | undefined,
): Records {
  const next = (): boolean => {
    if (cursor.line === rows.length) return false;
    cursor.moveTo(rows[cursor.line]);
    return true;
  };
  return { source, cursor, next };
}

/** Reads the file now. Its separator and header are its own, whatever the options say of the input's. */
export function tableOfFile(path: string, settings: Settings, given: RunOptions): LookupTable {
  const { nullText, inferTypes } = given.csv;
  const options: ReadOptions = { ...given, input: undefined, csv: { nullText, inferTypes } };
  let bytes: Buffer;
  let dialect: Dialect;
  try {
    bytes = readFileSync(path);
    if (isGzip(path)) bytes = zlib().gunzipSync(bytes);
    if (given.encoding) bytes = Buffer.from(decodeWhole(bytes, given.encoding));
    dialect = dialectAt(bytes, true, path, options) as Dialect;
  } catch (error) {
    throw ioError(error, 'read', path);
  }
  const records = (fields: readonly WantedField[]): Records => {
    const reader = readerFor(dialect, fields, settings, options);
    give(reader, bytes.subarray(startOf(dialect).offset));
    reader.end();
    return recordsOf(reader, path);
  };
  if (dialect.kind !== 'csv') return openTable(records);
  return {
    ...headerSchema(dialect.layout.names, undefined, options.csv),
    notes: notesOf(dialect, path),
    records,
  };
}

/** Node 20 reads Windows-1252 as Latin-1 unless it is decoding a stream. */
function decodeWhole(bytes: Buffer, encoding: string): string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

export function notesOf(dialect: Dialect, source: string | undefined): Warning[] {
  const notes = dialect.kind === 'csv' ? dialect.layout.notes : [];
  return notes.map(({ code, message }) => ({ code, message: source ? `${source}: ${message}` : message }));
}

function openTable(records: LookupTable['records']): LookupTable {
  let names: string[] | undefined;
  const known = (): string[] => {
    names ??= namesIn(records([{ path: [], type: VARIANT }]));
    return names;
  };
  return { fields: [], open: true, known, notes: [], records };
}

function namesIn({ cursor, next }: Records): string[] {
  const names = new Set<string>();
  const record = cursor.field(0);
  for (let more = true; more; ) {
    try {
      more = next();
      for (const name of (more && objectIn(record() as Variant)?.keys()) || []) names.add(name);
    } catch (error) {
      // The run reports it, when it reads the table.
      if (!isRowError(error)) throw error;
    }
  }
  return [...names];
}
