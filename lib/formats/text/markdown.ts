import { escapeControls } from '../../errors/display.js';
import type { Value } from '../../values/value.js';
import type { RowWriter, WriterOptions } from '../writer.js';
import { Columns } from './columns.js';

/** What would start a cell, emphasis, code, a link, HTML or a formula. An underscore inside a word does not. */
const MARKUP = /[\\|*`~[\]<&$]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu;

/** Writes a table as GitHub renders it. A record with further keys starts another table. */
export function markdownWriter(options: WriterOptions): RowWriter {
  const columns = new Columns(options);
  const { output } = options;
  let headed = 0;
  const writeHeader = (): void => {
    if (columns.list.length === headed) return;
    if (headed > 0) output.text('\n');
    output.text(line(columns.list.map(({ name }) => literal(name))) + line(columns.list.map(() => '---')));
    headed = columns.list.length;
  };
  return {
    independentRows: false,
    begin: writeHeader,
    write(row: readonly Value[]) {
      const cells = columns
        .valuesOf(row)
        .map((value, index) => (value === null ? '' : literal(columns.list[index].textOf(value))));
      writeHeader();
      output.text(cells.length > 0 ? line(cells) : '\n');
    },
    end() {},
  };
}

function line(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |\n`;
}

/** Markdown that shows as this very text. */
function literal(text: string): string {
  return escapeControls(text.replace(MARKUP, '\\$&').replace(/\r\n?|\n/g, '<br>'));
}
