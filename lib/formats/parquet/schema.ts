import type { SchemaElement, SchemaTree } from 'hyparquet';
import { rowError } from '../../errors/error.js';
import { arrayType, mapType, type SqlType, type StructType, structType, VARIANT } from '../../types/types.js';
import { keyFor } from '../../values/key.js';
import type { List, Present, Value } from '../../values/value.js';
import { unsupported } from './errors.js';
import { annotationOf, type LeafContext, type LeafType, leafTypeOf } from './leaf-types.js';
import { type SparkType, sparkField, sparkPart } from './spark-schema.js';
import { variantReader } from './variant/shredded.js';

/** A column, or a part of one, with the levels that tell where its values begin and end. */
export type Node = Leaf | StructNode | ListNode | ConvertedNode;

interface Levels {
  /** A value is null where its entries' definition level is below this. */
  readonly definition: number;
  /** How many lists it lies in. A list counts itself. */
  readonly repetition: number;
}

export interface Leaf extends LeafType, Levels {
  readonly kind: 'leaf';
  readonly name: string;
  /** Its position in a row group. */
  readonly column: number;
  readonly element: SchemaElement;
  /** The name of its type, if that cannot be read. The other columns still can. */
  readonly refused?: string;
}

export interface StructNode extends Levels {
  readonly kind: 'struct';
  readonly type: StructType;
  readonly fields: readonly { readonly name: string; readonly node: Node }[];
}

export interface ListNode extends Levels {
  readonly kind: 'list';
  readonly type: SqlType;
  readonly element: Node;
}

/** A MAP, which is stored as a list, or a VARIANT, which is stored as a struct. */
interface ConvertedNode {
  readonly kind: 'converted';
  readonly type: SqlType;
  readonly stored: Node;
  readonly convert: (stored: List) => Value;
}

/** Levels are kept in bytes. */
export const MAX_LEVEL = 255;

export function recordNode(root: SchemaTree, spark: SparkType | undefined, context: LeafContext): StructNode {
  return new SchemaReader(context).struct(root, { definition: 0, repetition: 0 }, spark);
}

export function structNode(fields: StructNode['fields'], { definition, repetition }: Levels): StructNode {
  const type = structType(fields.map(({ name, node }) => ({ name, type: node.type })));
  return { kind: 'struct', type, fields, definition, repetition };
}

/** Visits the leaves in the order of their columns. */
class SchemaReader {
  private columns = 0;

  constructor(private readonly context: LeafContext) {}

  struct(group: SchemaTree, levels: Levels, spark: SparkType | undefined): StructNode {
    const fields = group.children.filter(hasLeaf).map((child) => {
      const { name } = child.element;
      return { name, node: this.field(child, levels, sparkField(spark, name)) };
    });
    return structNode(fields, levels);
  }

  private field(tree: SchemaTree, outer: Levels, spark: SparkType | undefined): Node {
    const levels = inside(tree, outer);
    if (!isRepeated(tree)) return this.content(tree, levels, spark);
    return listNode(this.content(tree, levels, sparkPart(spark, 'elementType')), outer);
  }

  /** What a field holds, whether it holds one or many. */
  private content(tree: SchemaTree, levels: Levels, spark: SparkType | undefined): Node {
    if (tree.children.length === 0) return this.leaf(tree, levels, spark);
    const annotation = annotationOf(tree.element).type;
    const [repeated] = tree.children;
    const isCollection = tree.children.length === 1 && isRepeated(repeated);
    if (isCollection && annotation === 'MAP' && repeated.children.length === 2)
      return this.map(repeated, levels, spark);
    if (isCollection && (annotation === 'LIST' || annotation === 'MAP')) {
      if (isOwnElement(repeated, tree)) return this.field(repeated, levels, spark);
      return listNode(
        this.field(repeated.children[0], inside(repeated, levels), sparkPart(spark, 'elementType')),
        levels,
      );
    }
    const stored = this.struct(tree, levels, spark);
    if (annotation !== 'VARIANT' && spark !== 'variant') return stored;
    return {
      kind: 'converted',
      type: VARIANT,
      stored,
      convert: variantReader(stored.type, tree.path.join('.')),
    };
  }

  private map(pair: SchemaTree, outer: Levels, spark: SparkType | undefined): Node {
    const levels = inside(pair, outer);
    const key = this.field(pair.children[0], levels, sparkPart(spark, 'keyType'));
    const value = this.field(pair.children[1], levels, sparkPart(spark, 'valueType'));
    const fields = Object.entries({ key, value }).map(([name, node]) => ({ name, node }));
    const stored = listNode(structNode(fields, levels), outer);
    return { kind: 'converted', type: mapType(key.type, value.type), stored, convert: mapReader(key.type) };
  }

  private leaf({ element, path }: SchemaTree, levels: Levels, spark: SparkType | undefined): Leaf {
    const leafType = leafTypeOf(element, spark, this.context) ?? {
      type: VARIANT,
      convert: () => () => null,
      refused: describe(element),
    };
    return { kind: 'leaf', name: path.join('.'), column: this.columns++, element, ...levels, ...leafType };
  }
}

function listNode(element: Node, { definition, repetition }: Levels): ListNode {
  return { kind: 'list', type: arrayType(element.type), element, definition, repetition: repetition + 1 };
}

function inside(tree: SchemaTree, { definition, repetition }: Levels): Levels {
  if (definition === MAX_LEVEL)
    throw unsupported(`The Parquet schema is more than ${MAX_LEVEL} levels deep.`);
  return {
    definition: definition + Number(tree.element.repetition_type !== 'REQUIRED'),
    repetition: repetition + Number(isRepeated(tree)),
  };
}

function isRepeated({ element }: SchemaTree): boolean {
  return element.repetition_type === 'REPEATED';
}

function hasLeaf({ element, children }: SchemaTree): boolean {
  return children.length === 0 ? element.type !== undefined : children.some(hasLeaf);
}

/** Old writers had no wrapper around a list's element. These are the format's rules for telling so. */
function isOwnElement({ children, element: { name } }: SchemaTree, list: SchemaTree): boolean {
  return (
    children.length !== 1 ||
    isRepeated(children[0]) ||
    name === 'array' ||
    name === `${list.element.name}_tuple`
  );
}

function mapReader(keyType: SqlType): (pairs: List) => Value {
  const keyOf = keyFor(keyType);
  return (pairs) => {
    const map = new Map(pairs as readonly [Present, Value][]);
    if (map.has(null as never)) throw rowError('NULL_MAP_KEY', 'A key of the map is NULL.');
    if (new Set(Array.from(map.keys(), keyOf)).size === pairs.length) return map;
    throw rowError('DUPLICATED_MAP_KEY', 'The map has one key twice.');
  };
}

function describe(element: SchemaElement): string {
  const annotation = annotationOf(element);
  if (annotation.type === 'DECIMAL') return `DECIMAL(${annotation.precision},${annotation.scale})`;
  return `${annotation.type ?? 'an unknown logical type'} on ${element.type}`;
}
