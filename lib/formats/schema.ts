import { didYouMean, excerpt } from '../errors/display.js';
import { queryError, runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { quoteName } from '../tree/names.js';
import { matchName, sameType } from '../types/traits.js';
import { CELL, type Field, type Schema, VARIANT } from '../types/types.js';
import type { SourceLayout } from './format.js';
import type { InputOptions } from './options.js';

export const OPEN_SCHEMA: Schema = { fields: [], open: true };

/**
 * The columns of several sources together, matched by name, with the types that were declared.
 * `sources` has their names, for a message.
 */
export function schemaOf(
  layouts: readonly (SourceLayout | 'empty')[],
  declared: Schema | undefined,
  sources: readonly (string | undefined)[] = [],
): Schema {
  const found = layouts.filter((layout) => layout !== 'empty');
  const closed = found.find(({ columns }) => columns);
  if (!closed) return declared ?? OPEN_SCHEMA;
  const open = found.find(({ columns }) => !columns);
  if (open) {
    const reason = `This is ${familyOf(open)}, but other inputs are ${familyOf(closed)}.`;
    const hint = `To combine them, give one with ${option('tables')}.`;
    throw runError('MIXED_INPUT_FORMATS', reason, { source: sources[layouts.indexOf(open)], hint });
  }
  const columns = allColumns(found.map((layout) => layout.columns ?? []));
  const typed = new Map(
    (declared?.fields ?? []).map((field) => [
      matchName(columns, field.name)[0] ?? missing(field.name, columns, closed),
      field,
    ]),
  );
  if (declared && !declared.open) return declared;
  return { fields: columns.map((column) => typed.get(column) ?? column), open: false };
}

/** Columns of text that may spell anything. */
export function cellColumns(names: readonly string[], { inferTypes }: InputOptions): Field[] {
  return names.map((name) => ({ name, type: inferTypes ? VARIANT : CELL }));
}

/** With no header, the declared columns name the first row's cells in order. */
export function namedBySchema(names: readonly string[], { declared }: InputOptions): readonly string[] {
  if (!declared) return names;
  const { fields, open } = declared;
  if (fields.length > names.length || (!open && fields.length < names.length)) {
    const reason = `The schema has ${fields.length} columns, but the first row has ${names.length} cells.`;
    const hint = fields.length < names.length ? 'End the schema with ", *" to admit the rest.' : undefined;
    throw queryError('NUM_COLUMNS_MISMATCH', reason, { hint });
  }
  return names.map((name, index) => fields[index]?.name ?? name);
}

/** In order of first appearance. A column whose type differs between sources is untyped. */
function allColumns(lists: readonly (readonly Field[])[]): Field[] {
  const columns: Field[] = [];
  for (const list of lists) {
    const earlier = [...columns];
    for (const [index, column] of list.entries()) {
      const [same] =
        earlier[index]?.name === column.name ? [earlier[index]] : matchName(earlier, column.name);
      if (!same) columns.push(column);
      else if (!sameType(same.type, column.type)) columns[earlier.indexOf(same)] = { ...same, type: VARIANT };
    }
  }
  return columns;
}

function familyOf({ format }: SourceLayout): string {
  return { ndjson: 'JSON', csv: 'CSV', parquet: 'Parquet' }[format] ?? format;
}

function missing(name: string, columns: readonly Field[], { format }: SourceLayout): never {
  const holder = format === 'csv' ? 'header' : 'input';
  const reason = `The schema declares ${excerpt(quoteName(name))}, but the ${holder} has no such column.`;
  const noHeader =
    format === 'csv' ? `If the file has no header, pass ${option('header', false)}.` : undefined;
  const names = columns.map((column) => column.name);
  throw queryError('UNRESOLVED_COLUMN', reason, { hint: didYouMean(name, names) ?? noHeader });
}
