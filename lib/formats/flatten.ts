import { quoted } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import type { Field, SqlType } from '../types/types.js';
import type { List, Value, Variant } from '../values/value.js';
import { objectIn, ownValue } from '../values/variant.js';
import { type Member, membersFor } from './records.js';
import type { OutputRow, ResultShape, RowWriter, WriterOptions } from './writer.js';

interface Flattening {
  readonly shape: ResultShape;
  readonly flatten: (row: OutputRow) => OutputRow;
}

/** The same writer, which under `flatten` gets a column for each path into a nested object. */
export function flattening(
  writerFor: (options: WriterOptions) => RowWriter,
): (options: WriterOptions) => RowWriter {
  return (options) => {
    if (!options.flatten) return writerFor(options);
    const { shape, flatten } = byTypes(options.shape) ?? byValues(options);
    const writer = writerFor({ ...options, shape });
    return {
      // A row may fail here, and its record is then to blame.
      independentRows: false,
      separatorLength: writer.separatorLength ?? 0,
      ...(writer.open && { open: writer.open.bind(writer) }),
      ...((writer.independentRows || writer.save) && { save: () => writer.save?.() }),
      resume: (saved) => writer.resume?.(saved),
      begin: () => writer.begin(),
      write: (row) => writer.write(flatten(row)),
      idle: () => writer.idle?.(),
      finish: () => writer.finish?.() ?? [],
      end: (hasRows) => writer.end(hasRows),
    };
  };
}

/** Whether a value is a null or an empty object, where other rows had an object whose fields are columns. */
export function isVacantParent(name: string, value: Variant | null, columns: Iterable<string>): boolean {
  if (!isVacant(value)) return false;
  for (const column of columns) if (column.startsWith(`${name}.`)) return true;
  return false;
}

export function isVacant(value: Variant | null): boolean {
  return value === null || ownValue(value) === null || objectIn(value)?.size === 0;
}

/** Where the types name every path, the columns are known before any row. */
function byTypes(shape: ResultShape): Flattening | undefined {
  if (shape.kind === 'records') return undefined;
  const columns = shape.columns.flatMap(leavesOf);
  if (columns.some(({ type }) => type.kind === 'variant' || type.kind === 'map')) return undefined;
  return {
    shape: { kind: 'columns', columns },
    flatten: (row) => shape.columns.flatMap(({ type }, index) => leafValues(type, row[index] as Value)),
  };
}

function leavesOf({ name, type }: Field): Field[] {
  if (type.kind !== 'struct' || type.fields.length === 0) return [{ name, type }];
  return type.fields.flatMap((field) => leavesOf({ name: `${name}.${field.name}`, type: field.type }));
}

function leafValues(type: SqlType, value: Value): Value[] {
  if (type.kind !== 'struct' || type.fields.length === 0) return [value];
  return type.fields.flatMap((field, index) =>
    leafValues(field.type, (value as List | null)?.[index] ?? null),
  );
}

function byValues(options: WriterOptions): Flattening {
  const membersOf = membersFor(options);
  return {
    shape: { kind: 'records' },
    flatten(row) {
      const flat = new Map<string, Variant | null>();
      addLeaves(flat, membersOf(row), '');
      return [flat];
    },
  };
}

function addLeaves(flat: Map<string, Variant | null>, members: Iterable<Member>, prefix: string): void {
  for (const [name, value] of members) {
    const path = prefix + name;
    const object = value === null ? undefined : objectIn(value);
    if (object?.size) addLeaves(flat, object, `${path}.`);
    else if (!flat.has(path)) flat.set(path, value);
    else {
      const reason = `Two fields are both named ${quoted(path)} once they are flattened.`;
      throw rowError('COLUMN_ALREADY_EXISTS', reason, { hint: 'Give one of them another name with AS.' });
    }
  }
}
