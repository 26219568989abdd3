import type { Field } from '../../types/types.js';
import { VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import type { Present, Value, Variant } from '../../values/value.js';
import { isVacantParent } from '../flatten.js';
import { recordIn } from '../records.js';
import type { OutputRow, WriterOptions } from '../writer.js';

export interface TextColumn extends Field {
  readonly textOf: (value: Present) => string;
}

/** Lays a result out in columns. Records have none of their own, so each key makes one when it is first met. */
export class Columns {
  readonly list: TextColumn[] = [];
  /** Whether the columns come from the query, and so never change. */
  readonly fixed: boolean;
  private readonly positions = new Map<string, number>();
  private readonly variantText: (value: Present) => string;
  private readonly isFlattened: boolean;

  constructor({ shape, settings, flatten = false }: WriterOptions) {
    this.isFlattened = flatten;
    this.fixed = shape.kind === 'columns';
    this.variantText = plainTextFor(VARIANT, settings);
    if (shape.kind !== 'columns') return;
    for (const { name, type } of shape.columns)
      this.list.push({ name, type, textOf: plainTextFor(type, settings) });
  }

  /** The first key of a record that has no column yet. */
  newKeyIn(row: OutputRow): string | undefined {
    for (const [name, value] of recordIn(row)) if (this.needsColumn(name, value)) return name;
    return undefined;
  }

  /** A row's value for each column, the new ones that it makes included. */
  valuesOf<Row extends OutputRow>(row: Row): Row | readonly Value[] {
    if (this.fixed) return row;
    const values = new Array<Value>(this.list.length).fill(null);
    for (const [name, value] of recordIn(row)) {
      const position = this.needsColumn(name, value) ? this.add(name) : this.positions.get(name);
      if (position !== undefined) values[position] = value;
    }
    return values;
  }

  private needsColumn(name: string, value: Variant | null): boolean {
    if (this.positions.has(name)) return false;
    return !(this.isFlattened && isVacantParent(name, value, this.positions.keys()));
  }

  add(name: string): number {
    this.positions.set(name, this.list.length);
    return this.list.push({ name, type: VARIANT, textOf: this.variantText }) - 1;
  }
}
