import type { Field, SqlType } from '../types/types.js';
import type { Present, Settings, Value } from '../values/value.js';
import type { OutputBuffer } from './output-buffer.js';
import type { Verbatim } from './verbatim.js';

/** A result has known columns, or else each row is one VARIANT object, as from `*` over JSON. */
export type ResultShape =
  { readonly kind: 'columns'; readonly columns: readonly Field[] } | { readonly kind: 'records' };

export type OutputRow = readonly (Value | Verbatim)[];

/** The text around a row's values. */
export interface RowTemplate {
  readonly prefixes: readonly string[];
  readonly suffix: string;
  /** Between cells of CSV. It is 0 where the values are JSON. */
  readonly delimiter: number;
  readonly output: OutputBuffer;
  /** Writes one column's value alone. */
  writeValue(index: number, value: Present | Verbatim): void;
}

/** Turns rows into bytes in an `OutputBuffer`. It does no I/O. */
export interface RowWriter {
  /** Loads the code that it needs. It is awaited before `begin`. */
  open?(): Promise<void>;
  /** Writes what comes before any row, such as a header that is known. */
  begin(): void;
  /** Writes a whole row, or throws a row error and writes nothing. */
  write(row: OutputRow): void;
  /** Called when the input pauses: writes any rows that were held back. */
  idle?(): void;
  /** Called after the last row and before `end`: writes what it has kept. The output may be taken at each step. */
  finish?(): Iterable<unknown>;
  end(hasRows: boolean): void;
  /** For a checkpoint: what later rows depend on, as JSON. A new writer that has begun takes it in `resume`. */
  save?(): unknown;
  resume?(saved: unknown): void;
  /** Whether each row's bytes depend on that row alone, so that threads can write rows apart. */
  readonly independentRows: boolean;
  /** Whether it takes `Verbatim` values. */
  readonly copies?: boolean;
  /** Present where the copier can write its rows too. */
  readonly template?: RowTemplate | undefined;
  /** How many bytes at the start of each row part it from the row before. The first row must lose them. */
  readonly separatorLength?: number;
}

/** Temporary storage for rows that cannot be written until the last has been seen. */
export interface Spool {
  /** The row may be changed once this returns. */
  write(row: readonly Value[]): void;
  /** The rows in order. It is called once, after the last `write`. */
  rows(): Iterable<readonly Value[]>;
}

export interface WriterOptions {
  readonly shape: ResultShape;
  readonly output: OutputBuffer;
  readonly settings: Settings;
  /** Without it, rows are kept in memory. */
  readonly spool?: (() => Spool) | undefined;
  /** Whether nested objects become columns that are named by their paths. */
  readonly flatten?: boolean | undefined;
  /** Whether a header waits for the end, so that it has every field of any record. */
  readonly allColumns?: boolean | undefined;
  /** For a table: the terminal's columns, and whether to colour. */
  readonly width?: number | undefined;
  readonly color?: boolean | undefined;
}

export function spoolFor({ spool }: WriterOptions): Spool {
  if (spool) return spool();
  const rows: (readonly Value[])[] = [];
  return { write: (row) => rows.push([...row]), rows: () => rows };
}

/** Whether a JavaScript number of this type is written as JavaScript prints it. A DATE is a number too. */
export function printsBare({ kind }: SqlType): boolean {
  return kind === 'variant' || kind === 'double' || kind === 'bigint' || kind === 'int';
}
