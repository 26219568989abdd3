import type { Field } from '../types/types.js';
import type { Settings, Value } from '../values/value.js';
import type { OutputBuffer } from './output-buffer.js';
import type { Verbatim } from './reader.js';

/** A result has known columns, or else each row is one VARIANT object, as from `*` over JSON. */
export type ResultShape =
  { readonly kind: 'columns'; readonly columns: readonly Field[] } | { readonly kind: 'records' };

export type OutputRow = readonly (Value | Verbatim)[];

/** Turns rows into bytes in an `OutputBuffer`. It does no I/O. */
export interface RowWriter {
  /** Writes what comes before any row, such as a header that is known. */
  begin(): void;
  /** Writes a whole row, or throws a row error and writes nothing. */
  write(row: OutputRow): void;
  /** Called when the input pauses: writes any rows that were held back. */
  idle?(): void;
  end(): void;
  /** Whether each row's bytes depend on that row alone, so that threads can write rows apart. */
  readonly independentRows: boolean;
  /** The reader whose `Verbatim` values it takes. */
  readonly copiesFrom?: 'json' | 'csv';
}

export interface WriterOptions {
  readonly shape: ResultShape;
  readonly output: OutputBuffer;
  readonly settings: Settings;
  /** For a table: the terminal's columns, and whether to colour. */
  readonly width?: number | undefined;
  readonly color?: boolean | undefined;
}
