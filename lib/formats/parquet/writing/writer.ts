import { type Field, structType } from '../../../types/types.js';
import type { List } from '../../../values/value.js';
import type { RowWriter, WriterOptions } from '../../writer.js';
import { MAGIC } from '../footer.js';
import { loadEncoders } from '../packages.js';
import { sparkSchemaEntry } from '../spark-schema.js';
import type { WritingContext } from './chunk-writer.js';
import { footerOf, type GroupSummary } from './footer.js';
import { RowGroupWriter } from './row-group.js';

/** A row group ends at whichever comes first. It is all that is held, and what one thread of a reader takes. */
const [GROUP_ROWS, GROUP_BYTES] = [128 * 1024, 32 * 1024 * 1024];

/** Writes columns whose types are known, a row group at a time. */
export class ParquetWriter implements RowWriter {
  readonly independentRows = false;
  private readonly context: WritingContext;
  private readonly groups: GroupSummary[] = [];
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
    const note = sparkSchemaEntry(structType(this.columns));
    this.append(footerOf(this.group.schema, this.groups, note, this.context.encoders));
    this.append(Buffer.from(MAGIC));
  }

  private closeGroup(): void {
    const chunks = this.group.chunks.map((chunk) => {
      const { parts, summary } = chunk.close(this.offset);
      for (const part of parts) this.append(part);
      return summary;
    });
    this.groups.push({ rows: this.group.rows, chunks });
    this.context.held = 0;
    this.group = new RowGroupWriter(this.columns, this.context);
  }

  private append(bytes: Uint8Array): void {
    this.options.output.append(bytes);
    this.offset += bytes.length;
  }
}
