import { quoted } from '../../errors/display.js';
import { option } from '../../errors/option-names.js';
import type { Warning } from '../../errors/warnings.js';
import type { InputOptions } from '../options.js';
import type { CsvLayout } from './layout.js';
import { Preview, type Row } from './preview.js';

const LABEL_WORD = /totals?|totaal|totale|sum|summe|gesamt|gesamtsumme|итого|合計|合计|总计/iu;
const LABEL = new RegExp(`^(?:grand |overall )?(?:${LABEL_WORD.source})\\s*(?:\\(.*\\))?:?$`, 'iu');
const AMOUNT = /^\P{L}*$/u;

/** The warning for a source whose last bytes show a row of totals. */
export function totalsNotes(tail: Buffer, layout: CsvLayout, options: InputOptions): Warning[] {
  if (options.skipFooter !== undefined) return [];
  const rows = lastRows(tail, layout, options);
  const last = rows.pop();
  const at = last?.cells.findIndex((cell) => cell !== '') ?? -1;
  if (!last || !LABEL.test(last.cells[at])) return [];
  const amounts = last.cells.slice(at + 1);
  const isTotals = amounts.every((cell) => AMOUNT.test(cell)) && /\d/.test(amounts.join());
  // Where other rows have the same label, it is a value like any other.
  if (!isTotals || rows.some(({ cells }) => cells[at] === last.cells[at])) return [];
  const found = `The last row, ${quoted(last.text)}, looks like totals, and is read as data.`;
  const choices = `${option('skipFooter', 1)} leaves it out, and ${option('skipFooter', 0)} says that it is data.`;
  return [{ code: 'CSV_TOTALS_ROW', message: `${found} ${choices}` }];
}

/** For a bad record, which ends the run before the source's last row can be looked at. */
export function totalsHint(record: unknown): string | undefined {
  const label = typeof record === 'string' && /^[,;\t|"]*([^,;\t|"]{1,40})"?[,;\t|]/.exec(record)?.[1];
  return label && LABEL.test(label)
    ? `If this is a last row of totals, ${option('skipFooter', 1)} leaves it out.`
    : undefined;
}

function lastRows(tail: Buffer, { delimiter }: CsvLayout, options: InputOptions): Row[] {
  // Most sources have no such word, and need no more than this look.
  if (!LABEL_WORD.test(tail.toString())) return [];
  const preview = new Preview(tail, true, options);
  preview.delimiter = delimiter;
  const rows: Row[] = [];
  for (
    let [row] = preview.readings({ offset: 0, line: 1 });
    row;
    [row] = preview.readings(preview.past(row.end))
  )
    rows.push(row);
  return rows;
}
