import { withDetails } from '../errors/error.js';
import { isText, matchName, sameType } from '../types/traits.js';
import { CELL, type Field, type SqlType, VARIANT } from '../types/types.js';
import { declaredReader } from '../values/declared.js';
import { JSON_NUMBER } from '../values/json/number.js';
import { withDecimalPoint } from '../values/spelled.js';
import type { Boxed, Settings, Value, Variant } from '../values/value.js';
import { spelledNumber } from '../values/variant.js';
import type { ReaderOptions, WantedField } from './reader.js';

const WHOLE_CELL_NUMBER = new RegExp(`^${JSON_NUMBER.source}$`);

export function boxedCell(text: string): Boxed {
  return { type: CELL, value: text };
}

/** Reads a cell of text as the type that is wanted of its column. */
export function cellReader(
  readText: () => string | null,
  { name, type }: Field,
  options: ReaderOptions,
): () => Value {
  // A file that quotes every cell spells a missing value as "". Only declared text or bytes can be empty.
  const readCell = type.kind === 'string' || type.kind === 'binary' ? readText : () => readText() || null;
  if (isText(type)) return readCell;
  const convert = sameType(type, VARIANT)
    ? variantReader(options)
    : typedReader(name, type, options.settings);
  return () => {
    const text = readCell();
    return text === null ? null : convert(text);
  };
}

/** Where a wanted field is among a row's columns. */
export type ColumnPlace = number | 'wholeRow' | 'absent';

export function placesOf(fields: readonly WantedField[], names: readonly string[]): ColumnPlace[] {
  const columns = names.map((name, index) => ({ name, index }));
  const byExactName = new Map(columns.map((column) => [column.name, column]));
  return fields.map(({ path }) => {
    if (path.length === 0) return 'wholeRow';
    return (byExactName.get(path[0]) ?? matchName(columns, path[0]).at(-1))?.index ?? 'absent';
  });
}

/** Makes a VARIANT of a cell's text. */
export function variantReader({ inferTypes, settings }: ReaderOptions): (text: string) => Variant {
  if (!inferTypes) return boxedCell;
  return (text) => {
    if (text === 'true' || text === 'false') return text === 'true';
    const spelling = settings.decimalComma && text === text.trim() ? withDecimalPoint(text) : text;
    // A code such as 52E9001 is spelt as a number, but as none that a DOUBLE can hold.
    const isNumber = WHOLE_CELL_NUMBER.test(spelling) && Number.isFinite(Number(spelling));
    return isNumber ? spelledNumber(spelling) : boxedCell(text);
  };
}

/** Makes a value of a declared type of a cell's text, which for a nested type is JSON. */
function typedReader(field: string, type: SqlType, settings: Settings): (text: string) => Value {
  const read = declaredReader(type, settings);
  return (text) => {
    try {
      return read(boxedCell(text));
    } catch (error) {
      throw withDetails(error, { field });
    }
  };
}

/** Reads a field of untyped input as the type that is wanted of it. */
export function fieldReader(
  read: () => Variant | null,
  { path, type }: WantedField,
  settings: Settings,
): () => Value {
  if (sameType(type, VARIANT)) return read;
  const convert = declaredReader(type, settings);
  return () => {
    try {
      const variant = read();
      return variant === null ? null : convert(variant);
    } catch (error) {
      throw withDetails(error, { field: path.join('.') });
    }
  };
}
