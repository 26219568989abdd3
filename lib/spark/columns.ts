import { excerpt } from '../errors/display.js';
import type { Description } from '../exec/describe.js';
import { literal } from '../parser/nodes.js';
import { quoteName } from '../tree/names.js';
import { printType } from '../tree/print-literal.js';
import type { Syntax } from '../tree/syntax.js';
import { foldName, isNested, isNumeric, matchName, sameType } from '../types/traits.js';
import {
  arrayType,
  type Field,
  type Schema,
  type SqlType,
  STRING,
  structType,
  VOID,
} from '../types/types.js';
import { apply, cast } from './nodes.js';
import { cannotExport } from './refusal.js';

/** A column of a view. Its type is VOID where the files have only nulls. */
export interface ViewColumn extends Field {
  /** What Spark's reader is asked for. */
  readonly stored: SqlType;
  /** For cells: whether the reader gives `""` as empty text, where sqlx has NULL. */
  readonly mayBeEmpty?: boolean;
  /** For cells that all spell numbers: the type that holds them. */
  readonly spells?: SqlType | undefined;
}

/** `bound` is the schema that sqlx binds the query to: declared fields, cells, or neither. */
export function viewColumns(
  bound: Schema,
  description: Description,
  isCsv: boolean,
  readsEmpty: boolean,
): ViewColumn[] {
  const seen = describedFields(description);
  const typeSeen = (name: string): SqlType | undefined => matchName(seen, name)[0]?.type;
  const columns = bound.fields.map(({ name, type, trusted }): ViewColumn => {
    if (trusted && type.kind !== 'cell') return { name, type, stored: type };
    const described = typeSeen(name);
    if (type.kind === 'cell')
      return {
        name,
        type: STRING,
        stored: STRING,
        mayBeEmpty: readsEmpty,
        spells: described && isNumeric(described) ? described : undefined,
      };
    if (!isCsv) checkSpelling({ name, type }, seen);
    const hasText = described?.kind === 'string' || described?.kind === 'variant';
    const isText = isCsv || (hasText && !isNested(type) && type.kind !== 'variant');
    return { name, type, stored: isText ? STRING : type };
  });
  if (bound.open && description.schema.open && description.paths.length > 0) {
    throw cannotExport(
      'An input with so many keys, or with keys that differ only in letter case,',
      'Declare the columns with --schema.',
    );
  }
  const described = (bound.open ? seen : []).map(
    ({ name, type }) => matchName(columns, name)[0] ?? { name, type, stored: withoutVoid(type) },
  );
  const all = [...new Set([...described, ...columns])];
  const clash = all.find(
    ({ name }, index) => all.findIndex((other) => foldName(other.name) === foldName(name)) < index,
  );
  if (clash)
    throw cannotExport(
      `The column ${excerpt(quoteName(clash.name))}, which differs from another only in letter case,`,
      'Rename one.',
    );
  return all;
}

/** The value of a column, from what the reader gives. */
export function fromStored(stored: Syntax, { type, stored: storedType, mayBeEmpty }: ViewColumn): Syntax {
  const text = (value: string): Syntax => literal(STRING, value, stored.span);
  const present = apply('nullif', stored, text(''));
  if (sameType(withoutVoid(type), storedType)) return mayBeEmpty ? present : stored;
  if (type.kind === 'binary') return apply('unbase64', stored);
  if (!isNested(type)) return cast(present, type);
  return apply('from_json', present, text(printType(type)), apply('map', text('mode'), text('FAILFAST')));
}

/** A description gives VARIANT both for values of several kinds and for no values at all. */
function describedFields({ schema, paths }: Description): Field[] {
  const empty = new Set(paths.filter(({ values }) => values === 0).map(({ path }) => path));
  const typeAt = (path: string, type: SqlType): SqlType => {
    if (type.kind === 'array') return arrayType(typeAt(`${path}[]`, type.element));
    if (type.kind === 'struct') return structType(fieldsAt(`${path}.`, type.fields));
    return type.kind === 'variant' && empty.has(path) ? VOID : type;
  };
  const fieldsAt = (prefix: string, fields: readonly Field[]): Field[] =>
    fields.map(({ name, type }) => ({ name, type: typeAt(prefix + quoteName(name), type) }));
  return fieldsAt('', schema.fields);
}

function withoutVoid(type: SqlType): SqlType {
  if (type.kind === 'array') return arrayType(withoutVoid(type.element));
  if (type.kind === 'struct')
    return structType(type.fields.map((field) => ({ ...field, type: withoutVoid(field.type) })));
  return type.kind === 'void' ? STRING : type;
}

/** Spark's JSON reader gives NULL for a key in another letter case. */
function checkSpelling({ name, type }: Field, seen: readonly Field[]): void {
  const [match] = matchName(seen, name);
  if (!match) return;
  if (match.name !== name) {
    throw cannotExport(
      `The declared name ${excerpt(quoteName(name))}`,
      `Spell it as the data does: ${excerpt(quoteName(match.name))}.`,
    );
  }
  const [declared, found] = [type, match.type].map(fieldsWithin);
  for (const field of declared) checkSpelling(field, found);
}

function fieldsWithin(type: SqlType): readonly Field[] {
  return type.kind === 'array' ? fieldsWithin(type.element) : type.kind === 'struct' ? type.fields : [];
}
