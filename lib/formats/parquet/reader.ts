import type { ColumnMetaData } from 'hyparquet';
import { quoted } from '../../errors/display.js';
import { orNull, SqlxError } from '../../errors/error.js';
import { VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { Settings, Value, Variant } from '../../values/value.js';
import type { Extent, FieldTest, PartReader, RandomAccess } from '../format.js';
import type { WantedField } from '../reader.js';
import { Verbatim } from '../verbatim.js';
import { damaged, unsupported } from './errors.js';
import { type FieldReader, fieldReader } from './fields.js';
import type { Footer } from './footer.js';
import type { LeafCursor } from './leaf-cursor.js';
import { compressorsFor, type Decoders } from './packages.js';
import { Pages } from './pages.js';
import type { Leaf, StructNode } from './schema.js';
import { extentOf } from './statistics.js';

export interface ParquetFile {
  readonly file: RandomAccess;
  readonly footer: Footer;
  readonly record: StructNode;
  readonly decoders: Decoders;
  readonly maxRecordSize: number;
}

const ALL_NULL: Extent = { mayBeNull: true, ranges: [] };
const OTHER_COLUMNS = 'Select only the other columns.';

/** Its parts are the row groups. A page is fetched and decoded only once a row's value in it is asked for. */
export class ParquetReader implements PartReader {
  private readonly fields: readonly FieldReader[];
  private readonly getters: (() => Value)[] = [];
  /** How many rows lie before each row group. */
  private readonly starts = [0];
  private part = 0;
  private rows = 0;
  private row = -1;
  /** Counts every move, so that a field knows when the value that it has is stale. */
  private moves = 0;
  /** Every column, for the rejects. */
  private columns: readonly (readonly [string, () => Value])[] | undefined = undefined;

  constructor(
    private readonly source: ParquetFile,
    wanted: readonly WantedField[],
    private readonly settings: Settings,
  ) {
    this.fields = wanted.map((field) => fieldReader(source.record, field, settings));
    for (const [part, group] of source.footer.metadata.row_groups.entries()) {
      if (!(group.num_rows >= 0n)) throw damaged('a row group has no count of its rows');
      this.starts.push(this.starts[part] + Number(group.num_rows));
    }
    // What cannot be read is refused before any row.
    for (const { leaf } of this.fields.flatMap(({ cursors }) => cursors)) {
      if (leaf.refused) {
        throw unsupported(
          `The column ${quoted(leaf.name)} has the type ${leaf.refused}, which sqlx cannot read.`,
          OTHER_COLUMNS,
        );
      }
    }
  }

  get line(): number {
    return this.starts[this.part] + this.row + 1;
  }

  parts(tests: readonly FieldTest[]): number[] {
    const { footer, record, decoders } = this.source;
    const { settings } = this;
    const checks = tests.map((test) => ({ test, ...fieldReader(record, test.field, settings) }));
    return footer.metadata.row_groups.flatMap(({ num_rows: rows }, part) => {
      const isWanted = checks.every(({ test, leaf, cursors }) => {
        if (cursors.length === 0) return test.mayPass(ALL_NULL);
        const statistics = leaf && footer.statistics(part, leaf.column);
        return !statistics || test.mayPass(extentOf(leaf, statistics, rows, { decoders, settings }));
      });
      return isWanted && rows > 0n ? [part] : [];
    });
  }

  load(part: number): void {
    this.part = part;
    this.rows = this.starts[part + 1] - this.starts[part];
    this.row = -1;
    this.columns = undefined;
    for (const { cursors } of this.fields) for (const cursor of cursors) this.restart(cursor);
  }

  next(): boolean {
    if (this.row + 1 >= this.rows) return false;
    this.row++;
    this.moves++;
    return true;
  }

  field(index: number): () => Value {
    this.getters[index] ??= this.getterFor(this.fields[index]);
    return this.getters[index];
  }

  verbatim(index: number): () => Value | Verbatim {
    const {
      leaf,
      cursors: [cursor],
    } = this.fields[index];
    const [slow, verbatim] = [this.field(index), new Verbatim()];
    if (!leaf?.isText) return slow;
    const { maxRecordSize } = this.source;
    return () => {
      cursor.seek(this.row);
      return cursor.pointAtText(verbatim, maxRecordSize) ? verbatim : slow();
    };
  }

  /** The record as JSON, less any column that cannot be read. */
  raw(): string {
    const { record } = this.source;
    this.columns ??= record.fields.flatMap(({ name }) => {
      const reader = fieldReader(record, { path: [name], type: VARIANT }, this.settings);
      return this.canStart(reader) ? [[name, this.getterFor(reader)] as const] : [];
    });
    const values = new Map<string, Variant | null>();
    for (const [name, read] of this.columns) orNull(() => values.set(name, read() as Variant | null))();
    return jsonTextFor(VARIANT, this.settings)(values);
  }

  hasSeen(index: number): boolean {
    return this.fields[index].cursors.length > 0;
  }

  samplePaths(): Iterable<readonly string[]> {
    return this.source.record.fields.map(({ name }) => [name]);
  }

  /** Cursors cannot go back, so a field keeps its value, or its fault, for as long as the row is current. */
  private getterFor({ at, leaf, cursors: [cursor] }: FieldReader): () => Value {
    if (leaf) return () => cursor.valueInRow(this.row);
    let [readAt, value, fault]: [number, Value, unknown] = [0, null, undefined];
    return () => {
      if (readAt !== this.moves) {
        readAt = this.moves;
        fault = undefined;
        try {
          value = at(this.row);
        } catch (error) {
          fault = error;
        }
      }
      if (fault) throw fault;
      return value;
    };
  }

  private restart(cursor: LeafCursor): void {
    const { file, decoders } = this.source;
    const metadata = this.chunkOf(cursor.leaf);
    const compressors = compressorsFor(metadata.codec);
    if (!['UNCOMPRESSED', 'SNAPPY'].includes(metadata.codec) && !compressors[metadata.codec]) {
      const codec = metadata.codec ?? 'an unknown codec';
      throw unsupported(
        `The column ${quoted(cursor.leaf.name)} is compressed with ${codec}, which sqlx cannot read.`,
      );
    }
    cursor.restart(new Pages(cursor.leaf, metadata, { file, decoders, compressors }));
  }

  private canStart({ cursors }: FieldReader): boolean {
    try {
      for (const cursor of cursors) this.restart(cursor);
      return cursors.every(({ leaf }) => !leaf.refused);
    } catch (error) {
      if (error instanceof SqlxError) return false;
      throw error;
    }
  }

  private chunkOf({ column, name, element }: Leaf): ColumnMetaData {
    const chunk = this.source.footer.metadata.row_groups[this.part].columns[column];
    const subject = `The column ${quoted(name)}`;
    if (chunk?.crypto_metadata)
      throw unsupported(`${subject} is encrypted, which sqlx cannot read.`, OTHER_COLUMNS);
    if (chunk?.file_path)
      throw unsupported(`${subject} lies in another file, ${quoted(chunk.file_path)}.`, 'Read that file.');
    if (chunk?.meta_data && chunk.meta_data.type === element.type) return chunk.meta_data;
    throw damaged(`a row group has no column ${quoted(name)} of the type that the schema gives`);
  }
}
