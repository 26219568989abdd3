import type { ColumnChunk, RowGroup } from 'hyparquet';
import { type Field, structType } from '../../../types/types.js';
import type { List } from '../../../values/value.js';
import type { RowWriter, WriterOptions } from '../../writer.js';
import { MAGIC } from '../footer.js';
import { loadEncoders } from '../packages.js';
import { sparkSchemaEntry } from '../spark-schema.js';
import type { WritingContext } from './chunk-writer.js';
import { RowGroupWriter } from './row-group.js';

/** A row group ends at whichever comes first. It is all that is held, and what one thread of a reader takes. */
const [GROUP_ROWS, GROUP_BYTES] = [128 * 1024, 32 * 1024 * 1024];

/** Writes columns whose types are known, a row group at a time. */
export class ParquetWriter implements RowWriter {
  readonly independentRows = false;
  private readonly context: WritingContext;
  private readonly groups: RowGroup[] = [];
  private group: RowGroupWriter;
  private offset = 0;

  constructor(
    private readonly columns: readonly Field[],
    private readonly options: WriterOptions,
  ) {
    this.context = { encoders: loadEncoders(), settings: options.settings, held: 0 };
    this.group = new RowGroupWriter(columns, this.context);
  }

  begin(): void {
    this.append(Buffer.from(MAGIC));
  }

  write(row: List): void {
    this.group.add(row);
    if (this.group.rows >= GROUP_ROWS || this.context.held >= GROUP_BYTES) this.closeGroup();
  }

  end(): void {
    if (this.group.rows > 0) this.closeGroup();
    const { ByteWriter, writeMetadata } = this.context.encoders;
    const footer = new ByteWriter();
    const metadata = {
      version: 1,
      created_by: 'sqlx',
      schema: this.group.schema,
      num_rows: this.groups.reduce((sum, { num_rows }) => sum + num_rows, 0n),
      row_groups: this.groups,
      key_value_metadata: [sparkSchemaEntry(structType(this.columns))],
      metadata_length: 0,
    };
    writeMetadata(footer, metadata, Infinity);
    this.append(footer.getBytes());
    this.append(Buffer.from(MAGIC));
  }

  private closeGroup(): void {
    const columns: ColumnChunk[] = [];
    let size = 0n;
    for (const chunk of this.group.chunks) {
      const { parts, metadata } = chunk.close(this.offset);
      for (const part of parts) this.append(part);
      columns.push({ file_offset: 0n, meta_data: metadata });
      size += metadata.total_uncompressed_size;
    }
    this.groups.push({ columns, total_byte_size: size, num_rows: BigInt(this.group.rows) });
    this.context.held = 0;
    this.group = new RowGroupWriter(this.columns, this.context);
  }

  private append(bytes: Uint8Array): void {
    this.options.output.append(bytes);
    this.offset += bytes.length;
  }
}
