import { foldName, matchName, sameType } from '../types/traits.js';
import { type SqlType, VARIANT } from '../types/types.js';
import type { Value, Variant } from '../values/value.js';
import { objectIn } from '../values/variant.js';
import { cellReader } from './cells.js';
import type { ReaderOptions, RecordCursor, WantedField } from './reader.js';

/** A field that a record gets from outside itself, as from its file's folder. */
export interface AddedField {
  readonly name: string;
  text(): string | null;
  variantOf(text: string): Variant;
}

/**
 * Makes a cursor give more fields than its records have. It changes the cursor itself, so that the
 * records' own fields are read just as fast as before.
 */
export function addFields(
  cursor: RecordCursor,
  fields: readonly WantedField[],
  added: readonly AddedField[],
  place: 'first' | 'last',
  options: ReaderOptions,
): void {
  const readers = fields.map(({ path, type }, index): (() => Value) | undefined => {
    if (path.length === 0) return wholeRecord(cursor.field(index), added, place, options);
    const [field] = path.length === 1 ? matchName(added, path[0]) : [];
    return field && readerOf(field, type, options);
  });
  const field = cursor.field.bind(cursor);
  const hasSeen = cursor.hasSeen.bind(cursor);
  const number = cursor.number?.bind(cursor);
  const test = cursor.test?.bind(cursor);
  const verbatim = cursor.verbatim?.bind(cursor);
  const slot = cursor.slot?.bind(cursor);
  cursor.field = (index) => readers[index] ?? field(index);
  cursor.hasSeen = (index) => readers[index] !== undefined || hasSeen(index);
  if (number) cursor.number = (index, slow) => (readers[index] ? slow : number(index, slow));
  if (test) cursor.test = (index, text, slow) => (readers[index] ? slow : test(index, text, slow));
  if (verbatim) cursor.verbatim = (index, decodes) => readers[index] ?? verbatim(index, decodes);
  if (slot) cursor.slot = (index) => (readers[index] ? undefined : slot(index));
}

function readerOf({ name, text, variantOf }: AddedField, type: SqlType, options: ReaderOptions): () => Value {
  if (!sameType(type, VARIANT)) return cellReader(text, { name, type }, options);
  return () => {
    const found = text();
    return found === null ? null : variantOf(found);
  };
}

function wholeRecord(
  read: () => Value,
  added: readonly AddedField[],
  place: 'first' | 'last',
  options: ReaderOptions,
): () => Value {
  const taken = new Set(added.map(({ name }) => foldName(name)));
  const readers = added.map((field) => readerOf(field, VARIANT, options));
  return () => {
    const own = [...(objectIn(read() as Variant) ?? [])].filter(([name]) => !taken.has(foldName(name)));
    const more = added.map(({ name }, index) => [name, readers[index]() as Variant | null] as const);
    return new Map(place === 'first' ? [...more, ...own] : [...own, ...more]);
  };
}
