import type { Table } from '../analyzer/context.js';
import { isRowError } from '../errors/error.js';
import type { Warning } from '../errors/warnings.js';
import type { FileInput, RandomAccess, StreamInput, StreamLayout } from '../formats/format.js';
import { inputNamed, schemaOf } from '../formats/index.js';
import { ObjectCursor } from '../formats/objects/cursor.js';
import { fieldNames } from '../formats/objects/fields.js';
import type { ReaderOptions, RecordCursor, WantedField } from '../formats/reader.js';
import { type Schema, VARIANT } from '../types/types.js';
import type { Settings } from '../values/value.js';
import type { Rows } from './pipeline/runner.js';
import { fileInputOf, layoutAt, notesOf } from './reading/layout.js';

export interface Records extends Rows {
  readonly cursor: RecordCursor;
}

/** A lookup table that is in memory, and so can be read without waiting. */
export interface HeldTable extends Table {
  /** Its name, or its file's, for errors. */
  readonly source: string;
  readonly notes: readonly Warning[];
  records(fields: readonly WantedField[]): Records;
}

/** What the compiler must know of a table that stays in its files. It is plain data. */
export interface TableFacts {
  readonly schema: Schema;
  /** In bytes. */
  readonly size: number;
  /** For an open table: those of the query's words that its records have as fields, as far as it has been read for them. */
  names?: { readonly seen: readonly string[]; readonly areAll: boolean };
}

/** Thrown through the analyzer, for a caller that can read the table and compile again. */
export class NamesWanted extends Error {
  constructor(
    readonly table: string,
    readonly wanted: string | undefined,
  ) {
    super(`The fields of ${table} are not known yet.`);
  }
}

export function tableOfFacts(name: string, facts: TableFacts): Table {
  const known = (wanted?: string): readonly string[] => {
    const { seen = [], areAll = false } = facts.names ?? {};
    if (!areAll && !seen.some((field) => field === wanted)) throw new NamesWanted(name, wanted);
    return seen;
  };
  return { ...facts.schema, size: facts.size, known: facts.schema.open ? known : undefined };
}

/** What one of a program's objects is taken to weigh against a file's bytes. */
const BYTES_AN_OBJECT = 100;

export function tableOfObjects(name: string, rows: readonly unknown[], settings: Settings): HeldTable {
  const records = (fields: readonly WantedField[]): Records => {
    const cursor = new ObjectCursor(fields, settings, 'closures');
    const next = (): boolean => {
      if (cursor.line === rows.length) return false;
      cursor.moveTo(rows[cursor.line]);
      return true;
    };
    return { cursor, next };
  };
  const namesOf = (row: unknown): readonly string[] =>
    row instanceof Map
      ? [...row.keys()].map(String)
      : typeof row === 'object' && row !== null
        ? fieldNames(row)
        : [];
  const known = once(() => [...new Set(rows.flatMap(namesOf))]);
  return {
    fields: [],
    open: true,
    known,
    size: BYTES_AN_OBJECT * rows.length,
    source: name,
    notes: [],
    records,
  };
}

export function tableOfBytes(path: string, bytes: Buffer, sql: string, options: ReaderOptions): HeldTable {
  const input = fileInputOf(path, bytes, options);
  if (input) return tableOfParts(path, bytes, input, options);
  const found = layoutAt(path, bytes, true, options) as StreamLayout | 'empty';
  const layout =
    found === 'empty'
      ? (layoutAt(undefined, Buffer.from('{}'), true, { maxRecordSize: 2 }) as StreamLayout)
      : found;
  const records = (fields: readonly WantedField[]): Records => {
    const cursor = (inputNamed(layout.format) as StreamInput).reader(layout, fields, options);
    const body = bytes.subarray(found === 'empty' ? bytes.length : layout.start.offset);
    cursor.reserve(body.length).set(body);
    cursor.commit(body.length);
    cursor.end();
    return { cursor, next: () => cursor.next() };
  };
  const known = once(() => {
    const fields = wordsAsFields(sql);
    const { cursor, next } = records(fields);
    skipRecords(next);
    return namesSeen(cursor, fields);
  });
  const schema = schemaOf([layout], undefined);
  return {
    ...schema,
    known: schema.open ? known : undefined,
    size: bytes.length,
    source: path,
    notes: notesOf(layout, path),
    records,
  };
}

function tableOfParts(path: string, bytes: Buffer, input: FileInput, options: ReaderOptions): HeldTable {
  const file: RandomAccess = {
    name: path,
    size: bytes.length,
    read: (offset, length) => bytes.subarray(offset, offset + length),
  };
  const layout = input.inspect(file, options);
  const records = (fields: readonly WantedField[]): Records => {
    const cursor = input.reader(layout, file, fields, options);
    const parts = cursor.parts([]);
    const next = (): boolean => {
      while (!cursor.next()) {
        if (parts.length === 0) return false;
        cursor.load(parts.shift() as number);
      }
      return true;
    };
    return { cursor, next };
  };
  return {
    ...schemaOf([layout], undefined),
    size: bytes.length,
    source: path,
    notes: notesOf(layout, path),
    records,
  };
}

/** Each word of a query might name a field. Looking for just those is far quicker than listing every key. */
export function wordsAsFields(sql: string): WantedField[] {
  const words = [...sql.matchAll(/`((?:[^`]|``)+)`|[\p{L}\p{N}\p{M}_]+/gu)].map(
    ([word, quoted]) => quoted?.replaceAll('``', '`') ?? word,
  );
  return [...new Set(words)]
    .filter((word) => !/^\d+$/.test(word) || sql.includes(`\`${word}\``))
    .map((word) => ({ path: [word], type: VARIANT }));
}

export function namesSeen(cursor: RecordCursor, fields: readonly WantedField[]): string[] {
  return fields.filter((_, index) => cursor.hasSeen(index)).map(({ path }) => path[0]);
}

export function skipRecords(next: () => boolean): void {
  for (let more = true; more; ) {
    try {
      more = next();
    } catch (error) {
      // The run reports it, when it reads the table.
      if (!isRowError(error)) throw error;
    }
  }
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
