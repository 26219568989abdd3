import { counted, quoted } from '../../errors/display.js';
import { queryError, runError } from '../../errors/error.js';
import type { Warning } from '../../errors/warnings.js';
import type { InputOptions } from '../options.js';
import { cellColumns, namedBySchema } from '../schema.js';
import type { CsvLayout } from './layout.js';
import { nameColumns, positionalName } from './names.js';
import { fits, MORE_BYTES, type Place, Preview, type Row, usedWidth } from './preview.js';
import { INVALID_ENCODING, type Problem, separatorName } from './problems.js';
import { CARRIAGE_RETURN, LINE_FEED } from './syntax.js';
import { findHeader, holdsData } from './title.js';
import { csvHeaderOf } from './writer.js';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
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
  checkDelimiter(options.delimiter);
  // A shortcut, so that asking again and again about one endless line stays cheap.
  const inFirstLine = !ended && !bytes.includes(LINE_FEED) && !bytes.includes(CARRIAGE_RETURN);
  if (inFirstLine && bytes.length <= maxRecordSize) return undefined;

  try {
    const preview = new Preview(bytes, ended, maxRecordSize);
    const hasMark = BYTE_ORDER_MARK.equals(bytes.subarray(0, BYTE_ORDER_MARK.length));
    const top = { offset: hasMark ? BYTE_ORDER_MARK.length : 0, line: 1 };
    const start = preview.readings(skipPreamble(preview, bytes, top, options));
    return start.length === 0 ? 'empty' : layoutFrom(preview, start, options);
  } catch (thrown) {
    if (thrown === MORE_BYTES) return undefined;
    throw thrown;
  }
}

function checkDelimiter(delimiter: string | undefined): void {
  if (delimiter === undefined || /^[^"\r\n]+$/.test(delimiter)) return;
  const hint = 'Give --delimiter one or more characters, with no double quote or line break.';
  throw queryError('INVALID_OPTION', `${quoted(delimiter)} cannot separate cells.`, { hint });
}

/** Passes a `sep=` line and the lines to skip, and tells `preview` the delimiter if it is named. */
function skipPreamble(preview: Preview, bytes: Buffer, top: Place, options: InputOptions): Place {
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

  const header = soleReading(options.skipLines === undefined ? findHeader(preview, start) : start);
  if (!header.validUtf8) refuse(INVALID_ENCODING, header.line);
  const next = preview.rowUnder(header);
  const row = next && fits(header, next) ? next : header;

  // Nameless columns at the right that the first row leaves empty are only separators at a line's end.
  const { names, notes } = nameColumns(header.cells.slice(0, Math.max(1, usedWidth(header), usedWidth(row))));
  if (header.line > first.line) notes.unshift(titleNote(first, header));
  if (options.skipLines === undefined && holdsData(header)) notes.push(dataInHeaderNote(header));
  if (row.cells.length > header.cells.length) notes.push(trailingSeparatorNote(row));
  const { delimiter, padded } = header;
  const maxCells = Math.max(header.cells.length, row.cells.length);
  const data = preview.past(header.end);
  return layoutOf({ names, delimiter, padded, maxCells, start: data, notes }, options);
}

function headlessLayout({ cells, delimiter, padded, offset, line }: Row, options: InputOptions): CsvLayout {
  const names = namedBySchema(
    cells.map((_, index) => positionalName(index)),
    options,
  );
  return layoutOf(
    { names, delimiter, padded, maxCells: names.length, start: { offset, line }, notes: [] },
    options,
  );
}

function layoutOf(
  found: Pick<CsvLayout, 'names' | 'delimiter' | 'padded' | 'maxCells' | 'start' | 'notes'>,
  options: InputOptions,
): CsvLayout {
  const output = found.delimiter === '\t' ? 'tsv' : 'csv';
  const layout = {
    ...found,
    format: 'csv',
    columns: cellColumns(found.names, options),
    output,
    splittable: true,
  };
  return { ...layout, header: csvHeaderOf(layout) };
}

function soleReading(readings: readonly Row[]): Row {
  const [{ text, line }] = readings;
  if (readings.length === 1) return readings[0];
  const names = readings.map(({ delimiter }) => `a ${separatorName(delimiter)}`).join(' or ');
  const hint = `Pass ${readings.map(({ delimiter }) => `--delimiter ${quoted(delimiter)}`).join(' or ')}.`;
  throw runError('AMBIGUOUS_CSV_DELIMITER', `The separator in ${quoted(text)} may be ${names}.`, {
    hint,
    line,
  });
}

function refuse({ code, reason, hint }: Problem, line: number): never {
  const title = code === 'MALFORMED_CSV_RECORD' ? ' If this line is a title, pass --skip-lines.' : '';
  throw runError(code, reason, { hint: hint + title, line });
}

function titleNote(first: Row, header: Row): Warning {
  const skipped = `Skipped ${counted(header.line - 1, 'line')} above the header, from ${quoted(first.text)}.`;
  return { code: 'CSV_TITLE_SKIPPED', message: `${skipped} --skip-lines says how many to skip.` };
}

function dataInHeaderNote({ line, text }: Row): Warning {
  const found = `Line ${line}, ${quoted(text)}, is read as the header, but it looks like data.`;
  const choices = `If it is, pass --no-header; if it is the header, --skip-lines ${line - 1} says so.`;
  return { code: 'CSV_HEADER_LOOKS_LIKE_DATA', message: `${found} ${choices}` };
}

function trailingSeparatorNote({ line, delimiter }: Row): Warning {
  const found = `The first row, line ${line}, ends in a ${separatorName(delimiter)} that the header lacks.`;
  return {
    code: 'CSV_TRAILING_SEPARATOR',
    message: `${found} Empty cells past the last column are ignored.`,
  };
}
