import { displayWidth, escapeControls } from '../../errors/display.js';
import { VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import type { Variant } from '../../values/value.js';
import { membersFor } from '../records.js';
import type { RowWriter, WriterOptions } from '../writer.js';
import { GAP } from './fit.js';
import { isNumeral } from './numbers.js';
import { paintFor } from './palette.js';

/** Writes a field on each line, with the values aligned, and a blank line between rows. */
export function verticalWriter(options: WriterOptions): RowWriter {
  const membersOf = membersFor(options);
  const textOf = plainTextFor(VARIANT, options.settings);
  const paint = paintFor(options.color);
  const shown = (value: Variant | null): string => {
    if (value === null) return paint('null', 'NULL');
    const text = textOf(value);
    return paint(isNumeral(VARIANT, value, text) ? 'number' : 'text', escapeControls(text));
  };
  let separator = '';
  return {
    independentRows: false,
    begin() {},
    write(row) {
      const fields = Array.from(membersOf(row), ([name, value]) => [escapeControls(name), shown(value)]);
      const width = fields.reduce((widest, [name]) => Math.max(widest, displayWidth(name)), 0);
      const lines = fields.map(
        ([name, value]) => `${paint('name', name)}${' '.repeat(width - displayWidth(name))}${GAP}${value}\n`,
      );
      options.output.text(separator + lines.join(''));
      separator = '\n';
    },
    end() {},
  };
}
