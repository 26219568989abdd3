import { printName } from '../../tree/print-literal.js';
import { typeLabel } from '../../types/traits.js';
import { type Field, type Schema, type SqlType, structType, VARIANT } from '../../types/types.js';
import type { Settings, Variant } from '../../values/value.js';
import type { WantedField } from '../reader.js';
import { type PathSummary, Shape, shapeContext } from './shape.js';

/** What a whole input holds. */
export interface Findings {
  readonly records: number;
  readonly paths: readonly PathSummary[];
  /** It fits every record. It is open where there are too many keys, or some differ only in letter case. */
  readonly schema: Schema;
  /** The schema as `--schema` takes it. */
  readonly ddl: string;
}

/** Learns what `--describe` shows from records, in bounded memory. */
export class Survey {
  /** What to ask a reader for, and give to `add`. */
  static readonly FIELD: WantedField = { path: [], type: VARIANT };
  private readonly shape: Shape;

  constructor(settings: Settings) {
    this.shape = new Shape(shapeContext(settings, { profiles: true }));
  }

  /** Admits the columns that a source has before any row. Each is listed, and a typed one keeps its type. */
  addColumns(columns: readonly Field[]): void {
    this.shape.declare(structType(columns));
  }

  add(record: Variant): void {
    this.shape.add(record);
  }

  findings(): Findings {
    const { shape } = this;
    const fields = shape.declarable;
    const schema = { fields, open: !shape.isClosed || fields.length === 0 };
    return { records: shape.values, paths: [...shape.paths()], schema, ddl: ddlOf(schema) };
  }
}

/** Names are quoted with backticks, which Spark reads too. */
function ddlOf({ fields, open }: Schema): string {
  return [...fields.map((field) => fieldDdl(field, ' ')), ...(open ? ['*'] : [])].join(', ');
}

function fieldDdl({ name, type }: Field, separator: string): string {
  return `${printName(name)}${separator}${typeDdl(type)}`;
}

function typeDdl(type: SqlType): string {
  if (type.kind === 'array') return `ARRAY<${typeDdl(type.element)}>`;
  if (type.kind !== 'struct') return typeLabel(type);
  return `STRUCT<${type.fields.map((field) => fieldDdl(field, ': ')).join(', ')}>`;
}
