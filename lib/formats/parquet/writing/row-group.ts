import type { SchemaElement } from 'hyparquet';
import { quoted } from '../../../errors/display.js';
import { queryError, type SqlxError } from '../../../errors/error.js';
import { BINARY, type Field, type SqlType } from '../../../types/types.js';
import type { List, Present, SqlMap, Value, Variant } from '../../../values/value.js';
import { MAX_LEVEL } from '../schema.js';
import { encodeVariant } from '../variant/encode.js';
import { ChunkWriter, type LeafPlace, type WritingContext } from './chunk-writer.js';
import { storageOf } from './storage.js';

/** Gives each leaf below a node its entries for one value. The first of them has this repetition level. */
type Shred<Input = Value> = (value: Input, repetition: number) => void;

type Element = Omit<SchemaElement, 'num_children'>;

const LIST = { converted_type: 'LIST', logical_type: { type: 'LIST' } } as const;
const MAP = { converted_type: 'MAP', logical_type: { type: 'MAP' } } as const;

/** Takes rows apart into the leaves of their schema. It is the reverse of `assemble.ts`. */
export class RowGroupWriter {
  /** The schema's nodes, each before its children. */
  readonly schema: SchemaElement[] = [];
  readonly chunks: ChunkWriter[] = [];
  rows = 0;
  private readonly shred: Shred<List>;

  constructor(
    columns: readonly Field[],
    private readonly context: WritingContext,
  ) {
    this.shred = this.struct({ name: 'schema' }, columns, { path: [], definition: 0, repetition: 0 });
  }

  add(row: List): void {
    this.shred(row, 0);
    this.rows++;
  }

  private field({ name, type }: Field, outer: LeafPlace, isRequired = false): Shred {
    const place = {
      ...outer,
      path: [...outer.path, name],
      definition: outer.definition + Number(!isRequired),
    };
    if (place.definition >= MAX_LEVEL) throw unwritable(place.path.slice(0, 1), 'is nested too deeply');
    const first = this.chunks.length;
    const shred = this.content({ name, repetition_type: isRequired ? 'REQUIRED' : 'OPTIONAL' }, type, place);
    const leaves = this.chunks.slice(first);
    return (value, repetition) => {
      if (value !== null) shred(value as never, repetition);
      else for (const leaf of leaves) leaf.addGap(repetition, outer.definition);
    };
  }

  private content(element: Element, type: SqlType, place: LeafPlace): Shred<never> {
    switch (type.kind) {
      case 'struct':
        if (type.fields.length === 0) throw unwritable(place.path, 'is a STRUCT with no fields');
        return this.struct(element, type.fields, place);
      case 'array':
        return this.list({ ...element, ...LIST }, { name: 'list', num_children: 1 }, place, (inner) =>
          this.field({ name: 'element', type: type.element }, inner),
        );
      case 'map': {
        const pairs = this.list(
          { ...element, ...MAP },
          { name: 'key_value', num_children: 2 },
          place,
          (inner) =>
            together([
              this.field({ name: 'key', type: type.key }, inner, true),
              this.field({ name: 'value', type: type.value }, inner),
            ]) as Shred,
        );
        return (map: SqlMap, repetition) => pairs([...map], repetition);
      }
      case 'variant': {
        this.schema.push({ ...element, logical_type: { type: 'VARIANT' }, num_children: 2 });
        const parts = together(
          ['metadata', 'value'].map((name) => this.field({ name, type: BINARY }, place, true)),
        );
        return (variant: Variant, repetition) =>
          parts(encodeVariant(variant, this.context.settings), repetition);
      }
      default: {
        const chunk = new ChunkWriter(type, place, this.context);
        this.schema.push({ ...element, ...storageOf(type).element });
        this.chunks.push(chunk);
        return (value: Present, repetition) => chunk.add(repetition, value);
      }
    }
  }

  private struct(element: Element, fields: readonly Field[], place: LeafPlace): Shred<List> {
    const names = new Set<string>();
    for (const { name } of fields) {
      if (names.has(name)) {
        const reason = `Two columns are named ${quoted([...place.path, name].join('.'))}, which Parquet cannot hold.`;
        throw queryError('COLUMN_ALREADY_EXISTS', reason, { hint: 'Give one of them another name with AS.' });
      }
      names.add(name);
    }
    this.schema.push({ ...element, num_children: fields.length });
    return together(fields.map((field) => this.field(field, place)));
  }

  private list(
    element: Element,
    repeated: SchemaElement,
    { path, definition, repetition }: LeafPlace,
    itemAt: (inner: LeafPlace) => Shred,
  ): Shred<List> {
    this.schema.push({ ...element, num_children: 1 }, { ...repeated, repetition_type: 'REPEATED' });
    const first = this.chunks.length;
    const item = itemAt({
      path: [...path, repeated.name],
      definition: definition + 1,
      repetition: repetition + 1,
    });
    const leaves = this.chunks.slice(first);
    return (items, start) => {
      if (items.length === 0) for (const leaf of leaves) leaf.addGap(start, definition);
      for (let index = 0; index < items.length; index++)
        item(items[index], index === 0 ? start : repetition + 1);
    };
  }
}

function together(fields: readonly Shred[]): Shred<List> {
  return (values, repetition) => {
    for (let index = 0; index < fields.length; index++) fields[index](values[index], repetition);
  };
}

function unwritable(path: readonly string[], why: string): SqlxError {
  const reason = `The column ${quoted(path.join('.'))} ${why}, which Parquet cannot hold.`;
  return queryError('PARQUET_TYPE_NOT_SUPPORTED', reason, { hint: 'Write it as text, with to_json.' });
}
