import { withDetails } from '../../errors/error.js';
import { matchName, sameType } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { toVariant } from '../../values/cast/to-variant.js';
import { declaredReader } from '../../values/declared.js';
import type { Present, Settings, Value } from '../../values/value.js';
import { variantAt } from '../../values/variant.js';
import type { WantedField } from '../reader.js';
import { assemblerFor } from './assemble.js';
import type { LeafCursor } from './leaf-cursor.js';
import { type Leaf, type Node, type StructNode, structNode } from './schema.js';

/** Reads one wanted field from the leaves that it needs, and no others. */
export interface FieldReader {
  /** There are none where the file lacks the field, which is then NULL. */
  readonly cursors: readonly LeafCursor[];
  /** The leaf whose values are the field's just as they are, if there is one. */
  readonly leaf?: Leaf | undefined;
  /** Its value in a row of the current row group. It takes the rows in order, and unless it has a `leaf`, each at most once. */
  readonly at: (row: number) => Value;
}

export function fieldReader(
  record: StructNode,
  { path, type }: WantedField,
  settings: Settings,
): FieldReader {
  const found = descend(record, path);
  if (!found) return { cursors: [], at: () => null };
  const node = found.rest.length === 0 ? narrowed(found.node, type) : found.node;
  const isExact = found.rest.length === 0 && sameType(node.type, type);
  const { cursors, next } = assemblerFor(node);
  const convert = isExact ? undefined : converter(node.type, found.rest, type, settings);
  const field = path.join('.') || undefined;
  if (isExact && node.kind === 'leaf')
    return { cursors, leaf: node, at: (row) => cursors[0].valueInRow(row) };
  return {
    cursors,
    at(row) {
      try {
        for (let index = 0; index < cursors.length; index++) cursors[index].seek(row);
        const value = cursors.length > 0 ? next() : [];
        return convert && value !== null ? convert(value) : value;
      } catch (error) {
        throw withDetails(error, { field });
      }
    },
  };
}

/** Follows a path as far as structs lead, since each of their fields is stored apart. */
function descend(node: Node, path: readonly string[]): { node: Node; rest: readonly string[] } | undefined {
  if (path.length === 0 || node.kind !== 'struct') return { node, rest: path };
  const field = matchName(node.fields, path[0]).at(-1);
  return field && descend(field.node, path.slice(1));
}

/** The node, less the fields that a declared type leaves out. */
function narrowed(node: Node, type: SqlType): Node {
  if (node.kind === 'leaf' && node.alternative?.type.kind === type.kind) {
    return { ...node, order: undefined, ...node.alternative };
  }
  if (node.kind === 'list' && type.kind === 'array') {
    const element = narrowed(node.element, type.element);
    return { ...node, element, type: { kind: 'array', element: element.type } };
  }
  if (node.kind !== 'struct' || type.kind !== 'struct' || sameType(node.type, type)) return node;
  const fields = type.fields.flatMap(({ name, type }) =>
    matchName(node.fields, name)
      .slice(-1)
      .map((field) => ({ name, node: narrowed(field.node, type) })),
  );
  // Some leaf must say whether the struct itself is null.
  return fields.length > 0 ? structNode(fields, node) : node;
}

function converter(
  from: SqlType,
  path: readonly string[],
  to: SqlType,
  settings: Settings,
): (value: Present) => Value {
  const [wrap, read] = [toVariant(from, settings), declaredReader(to, settings)];
  return (value) => {
    const variant = variantAt(wrap(value), path);
    return variant === null ? null : read(variant);
  };
}
