import { excerpt } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import { builtInCall, type Expr, literal } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { quoteName } from '../tree/names.js';
import { typeLabel } from '../types/traits.js';
import { STRING, VARIANT } from '../types/types.js';
import type { Variant, VariantObject } from '../values/value.js';
import { matchKey, objectIn, ownType } from '../values/variant.js';
import type { Builder } from './builder.js';
import type { Entry } from './context.js';

type Part = Omit<Entry<Expr>, 'value'>;

const NO_FIELDS: VariantObject = new Map();

/** One VARIANT object with the fields of all the entries, open records among them. */
export function recordOf(builder: Builder, entries: readonly Entry<Expr>[]): Expr {
  const values = entries.map(({ value }) => builder.cast(value, VARIANT));
  const prepared = entries.map(({ name, open }) => literal(STRING, open ? '*' : name));
  const kernel = (...given: (Variant | null)[]): VariantObject => assemble(entries, given);
  return builtInCall('record', VARIANT, values, kernel as Kernel, { prepared, strict: false });
}

function assemble(parts: readonly Part[], values: readonly (Variant | null)[]): VariantObject {
  const objects = parts.map(({ open }, index) => (open ? fieldsOf(values[index]) : NO_FIELDS));
  const taken = parts.map(({ open, name }) => (open ? undefined : keyIn(objects, name)));
  const replaced = parts.map(({ replaces, longName }, index) =>
    replaces && !longName ? taken[index] : undefined,
  );

  const record = new Map<string, Variant | null>();
  const add = (key: string, value: Variant | null, table?: string): void => {
    if (!record.has(key)) record.set(key, value);
    else if (table !== undefined) record.set(freeName(key, table, record), value);
    else throw clash(key);
  };
  for (const [index, { open, name, longName, table }] of parts.entries()) {
    for (const [key, value] of objects[index]) {
      const replacement = replaced.indexOf(key);
      if (replacement < 0 || record.has(parts[replacement].name)) add(key, value, table);
      else add(parts[replacement].name, values[replacement]);
    }
    if (!open && replaced[index] === undefined)
      add(taken[index] === name ? (longName ?? name) : name, values[index], table);
  }
  return record;
}

/** Renames each column of a star whose name an earlier column has. */
export function toldApart<Named extends Part>(columns: readonly Named[]): Named[] {
  const taken = new Set(columns.map(({ name }) => name));
  const seen = new Set<string>();
  return columns.map((column) => {
    const { name, table, open } = column;
    const clashes = seen.has(name) && !open && table !== undefined;
    const renamed = clashes ? { ...column, name: freeName(name, table, taken) } : column;
    for (const names of [seen, taken]) names.add(renamed.name);
    return renamed;
  });
}

/** For a second `id`: `users.id`, or `id_2` where its table has no name. */
function freeName(name: string, table: string, taken: { has(name: string): boolean }): string {
  const stem = table ? `${table}.${name}` : name;
  let free = stem;
  for (let number = 2; taken.has(free); number++) free = `${stem}_${number}`;
  return free;
}

function keyIn(objects: readonly VariantObject[], name: string): string | undefined {
  for (const object of objects) {
    const key = matchKey(object, name);
    if (key !== undefined) return key;
  }
  return undefined;
}

function fieldsOf(value: Variant | null): VariantObject {
  const object = value === null ? NO_FIELDS : objectIn(value);
  if (object) return object;
  throw rowError(
    'DATATYPE_MISMATCH',
    `.* needs an object, but got a value of type ${typeLabel(ownType(value as Variant))}.`,
  );
}

function clash(key: string): Error {
  const name = excerpt(quoteName(key));
  return rowError('COLUMN_ALREADY_EXISTS', `The result would have two fields named ${name}.`, {
    hint: `Leave one out, as in t.* EXCEPT (${name}), or give it another name with AS.`,
  });
}
