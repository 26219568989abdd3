import type { Generate } from '../../tree/plan.js';
import type { List, Value } from '../../values/value.js';
import type { Bindings } from './bindings.js';

/** A step that turns one row into any number. It can stop between them, so that its output stays bounded. */
export interface Loop {
  /** Starts on the current row. */
  open(): void;
  /** Makes the next of that row's rows the current one. */
  next(): boolean;
}

const NO_ROWS: readonly List[] = [];

export class Generating implements Loop {
  private readonly generate: () => Iterable<List>;
  private readonly registers: Value[];
  private readonly first: number;
  private readonly whenEmpty: readonly List[];
  private rows = NO_ROWS;
  private position = 0;
  /** Present for a generator that makes its rows as they are asked for. */
  private lazy: Iterator<List> | undefined = undefined;

  constructor({ args, kernel, outer, columns }: Omit<Generate, 'children'>, bindings: Bindings) {
    const { registers } = bindings;
    const gather = bindings.gather(args, 'values');
    this.generate =
      args.length === 1
        ? () => kernel(gather(registers)[0] as Value)
        : () => kernel(...(gather(registers) as Value[]));
    this.registers = registers;
    this.first = bindings.allocate(columns);
    this.whenEmpty = outer ? [columns.map(() => null)] : NO_ROWS;
  }

  open(): void {
    const rows = this.generate();
    const isList = Array.isArray(rows);
    this.lazy = isList ? undefined : rows[Symbol.iterator]();
    this.rows = isList && rows.length > 0 ? rows : this.whenEmpty;
    this.position = 0;
  }

  next(): boolean {
    let row: List | undefined = this.lazy?.next().value;
    if (row) this.rows = NO_ROWS;
    else if (this.position < this.rows.length) row = this.rows[this.position++];
    else return false;
    for (let index = 0; index < row.length; index++) this.registers[this.first + index] = row[index];
    return true;
  }
}
