import { excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { builtInCall, type Expr, literal } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { quotePath } from '../tree/names.js';
import type { NameSyntax, StarSyntax } from '../tree/syntax.js';
import { foldName, matchName, typeLabel } from '../types/traits.js';
import { arrayType, type SqlType, STRING, structType } from '../types/types.js';
import type { List, Value, Variant } from '../values/value.js';
import { arrayIn, objectIn } from '../values/variant.js';
import { at, type Entry, shownOf } from './context.js';
import { type Environment, resolve, watch } from './expression.js';
import { fieldIndex, fieldOf } from './fields.js';
import { Scope } from './scope.js';
import { atPosition } from './select-list.js';

/** The entries that a star stands for, less those of its EXCEPT list. */
export function expandStar(star: StarSyntax, env: Environment): Entry<Expr>[] {
  const entries = at(star.span, () => entriesOf(star, env)).map(
    (entry): Entry<Expr> => ({
      ...entry,
      table: entry.qualifier ?? entry.table ?? '',
    }),
  );
  return star.except.reduce((left, name) => at(name.span, () => except(left, name, env)), entries);
}

function entriesOf({ qualifier, position, span }: StarSyntax, env: Environment): Entry<Expr>[] {
  if (position !== undefined) return [atPosition(position, shownOf(env.scope.entries), 'GROUP')];
  if (qualifier.length === 0) return shownOf(env.scope.entries);
  const table = qualifier.length === 1 ? env.scope.table(qualifier[0]) : undefined;
  if (table)
    return table.filter(({ hidden }) => hidden !== 'fact').map((entry) => ({ ...entry, hidden: undefined }));

  const value = resolve({ kind: 'name', parts: qualifier, quoted: true, children: [], span }, env);
  if (value.type.kind === 'struct') {
    return value.type.fields.map(({ name }) => ({ name, value: fieldOf(env.context.builder, value, name) }));
  }
  if (value.type.kind !== 'variant') {
    throw queryError(
      'CANNOT_RESOLVE_STAR_EXPAND',
      `.* needs a table, struct or object, but got ${typeLabel(value.type)}.`,
    );
  }
  const found = env.scope.find(qualifier);
  const root = found?.entry.open?.origin;
  return [{ name: '*', value, open: { origin: root && { ...root, path: [...root.path, ...found.path] } } }];
}

function except(
  entries: readonly Entry<Expr>[],
  { parts, span }: NameSyntax,
  env: Environment,
): Entry<Expr>[] {
  const inTable = (entry: Entry<Expr>): boolean => foldName(entry.qualifier ?? '') === foldName(parts[0]);
  const qualified = parts.length > 1 && entries.some(inTable);
  const path = parts.slice(qualified ? 1 : 0);
  const targets = qualified ? entries.filter(inTable) : entries;
  const columns = matchName(
    targets.filter(({ open }) => !open),
    path[0],
  );
  const records = targets.filter(({ open }) => open);
  if (columns.length + records.length === 0) {
    throw new Scope(entries as readonly Entry[]).notFound(parts, env.context.sql.slice(span.start), []);
  }
  if (columns.length === 0 && records.length === 1) watch(env.context, records[0], path, 'read');

  return entries.flatMap((entry) => {
    if (records.includes(entry)) return { ...entry, value: without(entry.value, path) };
    if (!columns.includes(entry)) return entry;
    return path.length === 1 ? [] : { ...entry, value: without(entry.value, path.slice(1)) };
  });
}

/** A struct or object, less the field at `path`. */
export function without(value: Expr, path: readonly string[]): Expr {
  const { type, remove } = removal(value.type, path);
  return builtInCall('except', type, [value], remove as Kernel, {
    prepared: [literal(STRING, quotePath(path))],
  });
}

function removal(type: SqlType, path: readonly string[]): { type: SqlType; remove: (value: Value) => Value } {
  if (type.kind === 'variant')
    return { type, remove: (value) => variantWithout(value as Variant | null, path) };
  if (type.kind === 'array') {
    const element = removal(type.element, path);
    return { type: arrayType(element.type), remove: (list) => list && (list as List).map(element.remove) };
  }
  if (type.kind !== 'struct') {
    throw queryError(
      'INVALID_EXTRACT_BASE_FIELD_TYPE',
      `${typeLabel(type)} has no fields, so no ${excerpt(path[0])} to leave out.`,
    );
  }
  const index = fieldIndex(type, path[0]);
  if (path.length === 1) {
    return {
      type: structType(type.fields.toSpliced(index, 1)),
      remove: (struct) => struct && (struct as List).toSpliced(index, 1),
    };
  }
  const inner = removal(type.fields[index].type, path.slice(1));
  return {
    type: structType(type.fields.with(index, { name: type.fields[index].name, type: inner.type })),
    remove: (struct) => struct && (struct as List).with(index, inner.remove((struct as List)[index])),
  };
}

function variantWithout(variant: Variant | null, path: readonly string[]): Variant | null {
  if (variant === null) return null;
  const object = objectIn(variant);
  if (!object) return arrayIn(variant)?.map((element) => variantWithout(element, path)) ?? variant;
  const [name, ...below] = path;
  const keys = object.has(name)
    ? [name]
    : [...object.keys()].filter((key) => foldName(key) === foldName(name));
  if (keys.length === 0) return variant;
  const copy = new Map(object);
  for (const key of keys) {
    if (below.length === 0) copy.delete(key);
    else copy.set(key, variantWithout(object.get(key) ?? null, below));
  }
  return copy;
}
