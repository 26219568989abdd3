import { quoted } from '../../errors/display.js';
import { runError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { textStart } from '../byte-order-mark.js';
import type { InputOptions } from '../options.js';
import { invalidEncoding, type Problem } from '../problems.js';
import { cellColumns, namedBySchema } from '../schema.js';
import type { CsvLayout } from './layout.js';
import { marksOf, WHITESPACE } from './marks.js';
import { nameColumns, positionalName } from './names.js';
import { doubtsAbout, dumpNotes, titleNote, trailingSeparatorNote } from './notes.js';
import { fits, type HeadPosition, MORE_BYTES, Preview, type Row, usedWidth } from './preview.js';
import { separatorName } from './problems.js';
import { CARRIAGE_RETURN, LINE_FEED } from './syntax.js';
import { findHeader } from './title.js';
import { csvHeaderOf } from './writer.js';

/** Excel's way to name the separator. */
const SEPARATOR_LINE = /^sep=([^"])\1*$/iu;
const MAX_SEPARATOR_LINE = 1024;

/**
 * Finds the layout from a source's first bytes. `undefined` asks for more of them; any other answer
 * is the one that the whole source gives.
 */
export function readCsvHeader(
  bytes: Buffer,
  ended: boolean,
  options: InputOptions,
): CsvLayout | 'empty' | undefined {
  const { maxRecordSize } = options;
  // A shortcut, so that asking again and again about one endless line stays cheap.
  const inFirstLine = !ended && !bytes.includes(LINE_FEED) && !bytes.includes(CARRIAGE_RETURN);
  if (inFirstLine && bytes.length <= maxRecordSize) return undefined;

  try {
    const preview = new Preview(bytes, ended, options);
    const top = { offset: textStart(bytes), line: 1 };
    const start = preview.readings(skipPreamble(preview, bytes, top, options));
    return start.length === 0 ? 'empty' : layoutFrom(preview, start, options);
  } catch (thrown) {
    if (thrown === MORE_BYTES) return undefined;
    throw thrown;
  }
}

/** Passes a `sep=` line and the lines to skip, and tells `preview` the delimiter if it is named. */
function skipPreamble(
  preview: Preview,
  bytes: Buffer,
  top: HeadPosition,
  options: InputOptions,
): HeadPosition {
  const end = preview.endOfLine(top).offset;
  const named = end <= MAX_SEPARATOR_LINE && SEPARATOR_LINE.exec(bytes.toString('utf8', top.offset, end));
  preview.delimiter = options.delimiter ?? (named ? named[1] : undefined);

  let place = top;
  for (let left = Math.max(options.skipLines ?? 0, named ? 1 : 0); left > 0; left--) {
    const next = preview.past(preview.endOfLine(place));
    if (next.offset === place.offset) break;
    place = next;
  }
  return place;
}

function layoutFrom(preview: Preview, start: Row[], options: InputOptions): CsvLayout {
  const [first] = start;
  if (first.problem) refuse(first.problem, first.end.line);
  if (options.header === false) return headlessLayout(soleReading(start), options);

  // Rows of units, and cells that hold blanks, would mislead the search.
  const isFirst =
    options.skipLines !== undefined || options.headerRows !== undefined || options.delimiter === WHITESPACE;
  const header = soleReading(isFirst ? start : findHeader(preview, start));
  if (!header.validUtf8) refuse(invalidEncoding(), header.line);
  const rows = headerRows(preview, header, options.headerRows ?? 1);
  const last = rows[rows.length - 1];
  const next = preview.rowUnder(last);
  const row = next && fits(header, next) ? next : header;

  // Nameless columns at the right that the first row leaves empty are only separators at a line's end.
  const { names, notes } = nameColumns(header.cells.slice(0, Math.max(1, usedWidth(header), usedWidth(row))));
  if (header.line > first.line) notes.unshift(titleNote(first, header));
  if (options.skipLines === undefined) notes.push(...doubtsAbout(header, next, options));
  if (row.cells.length > header.cells.length) notes.push(trailingSeparatorNote(row));
  const { delimiter, padded } = header;
  const maxCells = Math.max(header.cells.length, row.cells.length);
  const headings = rows.map(({ text }) => text);
  return layoutOf(
    { names, delimiter, padded, maxCells, headings, start: preview.past(last.end), notes },
    options,
  );
}

function headerRows(preview: Preview, header: Row, count: number): Row[] {
  const rows = [header];
  for (let row = header; rows.length < count; rows.push(row)) {
    const next = preview.rowUnder(row);
    if (!next) break;
    row = next;
  }
  return rows;
}

function headlessLayout(row: Row, options: InputOptions): CsvLayout {
  const { cells, delimiter, padded, offset, line } = row;
  const { declared, ragged } = options;
  // The first row does not show how wide these tables are.
  const isOpenEnded =
    delimiter === WHITESPACE
      ? declared?.open === false
      : ragged && (declared?.fields.length ?? 0) > cells.length;
  const width = (isOpenEnded && declared?.fields.length) || cells.length;
  const names = namedBySchema(
    Array.from({ length: width }, (_, index) => positionalName(index)),
    options,
  );
  const notes = dumpNotes(row, options);
  return layoutOf({ names, delimiter, padded, maxCells: width, start: { offset, line }, notes }, options);
}

function layoutOf(
  found: Pick<CsvLayout, 'names' | 'delimiter' | 'padded' | 'maxCells' | 'headings' | 'start' | 'notes'>,
  options: InputOptions,
): CsvLayout {
  const output = found.delimiter === '\t' ? 'tsv' : 'csv';
  const columns = cellColumns(found.names, options);
  const layout = { ...found, format: 'csv', columns, output, splittable: !options.skipFooter };
  const { quote, escape: escaper } = marksOf(options);
  if (quote === '"' && !escaper) return { ...layout, header: csvHeaderOf(layout) };
  const separator = found.delimiter === WHITESPACE ? ' ' : found.delimiter;
  return { ...layout, header: found.headings?.[0] ?? found.names.join(separator) };
}

function soleReading(readings: readonly Row[]): Row {
  const [{ text, line }] = readings;
  if (readings.length === 1) return readings[0];
  const names = readings.map(({ delimiter }) => `a ${separatorName(delimiter)}`).join(' or ');
  const hint = `Pass ${readings.map(({ delimiter }) => option('delimiter', delimiter)).join(' or ')}.`;
  throw runError('AMBIGUOUS_CSV_DELIMITER', `The separator in ${quoted(text)} may be ${names}.`, {
    hint,
    line,
  });
}

function refuse({ code, reason, hint }: Problem, line: number): never {
  const title =
    code === 'MALFORMED_CSV_RECORD' ? ` If this line is a title, pass ${option('skipLines')}.` : '';
  throw runError(code, reason, { hint: hint + title, line });
}
