import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { FormatOptions } from '../formats/options.js';
import { quoteName } from '../tree/names.js';
import { matchName } from '../types/traits.js';
import { CELL, type Schema, VARIANT } from '../types/types.js';
import type { Dialect } from './dialect.js';

export const OPEN_SCHEMA: Schema = { fields: [], open: true };

/** The columns of CSV with these names: cells, but for those that a declared schema types. */
export function headerSchema(
  names: readonly string[],
  declared: Schema | undefined,
  { inferTypes }: FormatOptions,
): Schema {
  const cells = names.map((name) => ({ name, type: inferTypes ? VARIANT : CELL }));
  const typed = new Map(
    (declared?.fields ?? []).map((field) => [
      matchName(cells, field.name)[0] ?? missing(field.name, names),
      field,
    ]),
  );
  if (declared && !declared.open) return declared;
  return { fields: cells.map((cell) => typed.get(cell) ?? cell), open: false };
}

function missing(name: string, names: readonly string[]): never {
  throw queryError(
    'UNRESOLVED_COLUMN',
    `The schema declares ${excerpt(quoteName(name))}, but the header has no such column.`,
    {
      hint: didYouMean(name, names) ?? 'If the file has no header, pass --no-header.',
    },
  );
}

/** With no header, the declared columns name the cells in order. */
export function namedBySchema(
  dialect: Dialect,
  declared: Schema | undefined,
  { header }: FormatOptions,
): Dialect {
  if (dialect.kind !== 'csv' || header !== false || !declared) return dialect;
  const { names } = dialect.layout;
  const { fields, open } = declared;
  if (fields.length > names.length || (!open && fields.length < names.length)) {
    const hint = fields.length < names.length ? 'End the schema with ", *" to admit the rest.' : undefined;
    throw queryError(
      'NUM_COLUMNS_MISMATCH',
      `The schema has ${fields.length} columns, but the first row has ${names.length} cells.`,
      { hint },
    );
  }
  return {
    kind: 'csv',
    layout: { ...dialect.layout, names: names.map((name, index) => fields[index]?.name ?? name) },
  };
}

/** The columns of several headers together, matched by name, in order of first appearance. */
export function allNames(headers: readonly (readonly string[])[]): string[] {
  const columns: { name: string }[] = [];
  for (const header of headers) {
    const earlier = [...columns];
    for (const name of header) if (matchName(earlier, name).length === 0) columns.push({ name });
  }
  return columns.map(({ name }) => name);
}
