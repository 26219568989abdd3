import type { Warning } from '../errors/warnings.js';
import type { Field } from '../types/types.js';
import type { Present } from '../values/value.js';
import type { InputOptions } from './options.js';
import type { ByteReader, ReaderOptions, RecordCursor, WantedField } from './reader.js';
import type { RowWriter, WriterOptions } from './writer.js';

/** One way to spell records as bytes. It does no I/O. */
export interface Format {
  /** The extensions of its files, in lower case and without the dot. */
  readonly extensions: readonly string[];
  readonly input?: StreamInput | FileInput;
  readonly writer?: (options: WriterOptions) => RowWriter;
}

/** What the start of one source says about the rest. It is plain data, fit for a thread or a checkpoint. */
export interface SourceLayout {
  /** The format's name in the registry. */
  readonly format: string;
  /** Undefined where a record may have any field. */
  readonly columns: readonly Field[] | undefined;
  /** The name of the format that rows are written in, unless another is asked for. */
  readonly output: string;
  /** Takes the place of `output` for a query that gives `*` alone, as one that only filters does. */
  readonly outputOfStar?: string | undefined;
  /** What the user should know of how it is read. */
  readonly notes: readonly Warning[];
  /** For the rejects: a line under which the source's records read as they did in the source. */
  readonly header?: string | undefined;
}

export interface StreamLayout extends SourceLayout {
  /** Where the first record may begin. */
  readonly start: { readonly offset: number; readonly line: number };
  /** Whether a reader that starts at a later line reads it as one that came from the start would. */
  readonly splittable: boolean;
  /** The byte that starts a record's first line, where a record may have several lines. */
  readonly opener?: number | undefined;
}

/** A format that is read in order, from a file or a pipe. */
export interface StreamInput<Layout extends StreamLayout = StreamLayout> {
  readonly access: 'stream';
  /** Refuses options that make no sense, before any byte is waited for. */
  check?(options: InputOptions): void;
  /** Undefined asks for more bytes. Any other answer is the one that the whole source gives. */
  inspect(head: Buffer, ended: boolean, options: InputOptions): Layout | 'empty' | undefined;
  /** A reader that expects the bytes from `layout.start` on. */
  reader(layout: Layout, fields: readonly WantedField[], options: ReaderOptions): ByteReader;
  /** What the user should know of how the source ends. `tail` is its last bytes, which may start within a record. */
  notesOnEnd?(tail: Buffer, layout: Layout, options: InputOptions): Warning[];
}

/** Bytes that can be read at any offset. */
export interface RandomAccess {
  /** For faults that are found only while a query runs, when a value is asked for. */
  readonly name?: string | undefined;
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

/** What a file's index says of one field's values in one part. */
export interface Extent {
  readonly mayBeNull: boolean;
  /** Each value but NULL lies within one of these. They are absent where no bounds are known. */
  readonly ranges?: readonly (readonly [least: Present, greatest: Present])[];
}

/** A test of one field that every wanted record passes. */
export interface FieldTest {
  readonly field: WantedField;
  /** False only if no value in the extent can pass. */
  mayPass(extent: Extent): boolean;
}

/** A format that is read in parts, such as row groups, which it finds from an index of its own. */
export interface FileInput<Layout extends SourceLayout = SourceLayout> {
  readonly access: 'file';
  inspect(file: RandomAccess, options: InputOptions): Layout;
  reader(
    layout: Layout,
    file: RandomAccess,
    fields: readonly WantedField[],
    options: ReaderOptions,
  ): PartReader;
}

/** Its `line` is the record's position in the file, from 1. */
export interface PartReader extends RecordCursor {
  /** The parts that may hold a record that passes all the tests, in order. */
  parts(tests: readonly FieldTest[]): number[];
  /** Makes the part's records the next ones. */
  load(part: number): void;
  /** Moves to the part's next record, if there is one. For a bad one it moves, then throws a row error. */
  next(): boolean;
}
