import type { Value } from '../../values/value.js';
import type { RowWriter, WriterOptions } from '../writer.js';
import { Columns } from './columns.js';

/** Writes each row's values as plain text with tabs between: no header, no quotes, and NULL as nothing. */
export function rawWriter(options: WriterOptions): RowWriter {
  const columns = new Columns(options);
  return {
    independentRows: columns.fixed,
    begin(): void {},
    write(row: readonly Value[]): void {
      const texts = columns
        .valuesOf(row)
        .map((value, index) => (value === null ? '' : columns.list[index].textOf(value)));
      options.output.text(`${texts.join('\t')}\n`);
    },
    end(): void {},
  };
}
