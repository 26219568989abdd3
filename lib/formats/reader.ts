import { isUtf8 } from '../platform/utf8.js';
import type { SqlType } from '../types/types.js';
import type { Settings, Value } from '../values/value.js';
import type { InputOptions } from './options.js';
import type { FieldSlot, ScannedRecords } from './scanner/copier.js';
import type { Verbatim } from './verbatim.js';

/** Something that a query reads from each record. */
export interface WantedField {
  /** Names from the record down. None means the whole record. */
  readonly path: readonly string[];
  /** VARIANT or CELL for the value as it comes; any other type was declared, and is checked. */
  readonly type: SqlType;
}

/** A test of text that a reader may be able to make on bytes, with nothing decoded. */
export interface TextTest {
  readonly kind: 'equals' | 'startsWith' | 'endsWith' | 'contains';
  /** It holds if it holds for any of these. */
  readonly texts: readonly string[];
}

/** The values of a current row. Each is decoded when it is asked for, and not before. */
export interface Cursor {
  /** The first line, from 1, of the record that the row came from. */
  readonly line: number | undefined;
  /** That record as it came, for the rejects. */
  raw(): unknown;
  /** Its bytes, which cost less to keep than its text. */
  rawBytes?(): Verbatim;

  /** Reads wanted field `index`. */
  field(index: number): () => Value;
  /** Reads it as a cast to NUMBER would, from its bytes; `slow` answers where they spell no plain number. */
  number?(index: number, slow: () => Value): () => Value;
  /** Tests it on its bytes; `slow` answers where it is anything but plain text. */
  test?(index: number, test: TextTest, slow: () => Value): () => Value;
  /** Reads it as its bytes where it can. With `decodesScalars`, a JSON number or boolean is still a value. */
  verbatim?(index: number, decodesScalars: boolean): () => Value | Verbatim;
  /** Present where the copier can read the records. */
  readonly scanned?: ScannedRecords;
  /** Where the copier finds the field, if that holds what `verbatim` gives. */
  slot?(index: number): FieldSlot | undefined;
  /** Reads it for `toHost` alone, which gives a program's own value back unconverted. */
  passOn?(index: number): () => Value;
}

/** A cursor over the records of a source. */
export interface RecordCursor extends Cursor {
  readonly line: number;
  /** Whether any record so far has had it, even as null. */
  hasSeen(index: number): boolean;
  /** Paths met in a sample of the records, for suggestions. Sampling stops once every field is seen. */
  samplePaths(): Iterable<readonly string[]>;
}

/** A record's text, or a copy of its bytes where no text would hold them. */
export function textOrBytes(record: Buffer): string | Buffer {
  return isUtf8(record) ? record.toString() : Buffer.from(record);
}

/** Turns bytes, in chunks of any size, into records. It does no I/O, and never waits for more than one record. */
export interface ByteReader extends RecordCursor {
  /** Room for the next `size` bytes, so that a file can be read straight into the scanner's memory. */
  reserve(size: number): Buffer;
  /** Takes the first `length` bytes of that room. Call it only after `next` has given false. */
  commit(length: number): void;
  /** Says that no more bytes will come. */
  end(): void;
  /** Moves to the next whole record, if there is one. For a bad one it moves, then throws a row error. */
  next(): boolean;
  /** The offset of the first byte that is not yet consumed, once `next` has given false. */
  readonly offset: number;
  /** The line that this offset is on. */
  readonly nextLine: number;
  /** Whether a reader that is new at this offset would read on just as this one does. */
  readonly resumable: boolean;
  /** Forgets all buffered input, and goes on at the start of a line elsewhere in the same source. */
  restart(offset: number, line: number): void;
}

export interface ReaderOptions extends InputOptions {
  readonly settings: Settings;
  /** False leaves every record to the plain reader. */
  readonly scanner: boolean;
  /** Whether no program will keep a text that is read, which may then be a slice of a longer one. */
  readonly slices?: boolean | undefined;
}
