// What the user should know of how the start of a source was read.
import { counted, quoted } from '../../errors/display.js';
import { option } from '../../errors/option-names.js';
import type { Warning } from '../../errors/warnings.js';
import type { InputOptions } from '../options.js';
import type { Row } from './preview.js';
import { separatorName } from './problems.js';
import { holdsData, isComment } from './title.js';

/** As in `s`, `m/s`, `[kg]` or `°C`. */
const UNIT =
  /^(?:[[(][^\d,"]{1,10}[\])]|°[CF]?|[%$€£¥]|deg ?[CF]|[kmµunchMG]?(?:[smgAVWJN]|Pa|Hz|bar|Wh)(?:\/[a-z]{1,3}\^?[23²³]?|[²³])?|km\/h)$/;

export function titleNote(first: Row, header: Row): Warning {
  const skipped = `Skipped ${counted(header.line - 1, 'line')} above the header, from ${quoted(first.text)}.`;
  const comments = isComment(first) ? ` ${commentOption(first)} skips comments anywhere.` : '';
  return {
    code: 'CSV_TITLE_SKIPPED',
    message: `${skipped} ${option('skipLines')} says how many to skip.${comments}`,
  };
}

export function trailingSeparatorNote({ line, delimiter }: Row): Warning {
  const found = `The first row, line ${line}, ends in a ${separatorName(delimiter)} that the header lacks.`;
  return {
    code: 'CSV_TRAILING_SEPARATOR',
    message: `${found} Empty cells past the last column are ignored.`,
  };
}

/** For a header that the user has not pointed out, and the row under it. */
export function doubtsAbout(header: Row, under: Row | undefined, options: InputOptions): Warning[] {
  const isRead = `Line ${header.line}, ${quoted(header.text)}, is read as the header`;
  const confirm = `if it is the header, ${option('skipLines', header.line - 1)} says so.`;
  if (holdsData(header)) {
    const message = `${isRead}, but it looks like data. If it is, pass ${option('header', false)}; ${confirm}`;
    return [{ code: 'CSV_HEADER_LOOKS_LIKE_DATA', message }];
  }
  // `#id,name` is a header as many programs write it, but `#made by hand` is not.
  if (isComment(header) || /^#\S+ \S/.test(header.cells[0])) {
    const message = `${isRead}, but it looks like a comment. If it is, pass ${commentOption(header)}; ${confirm}`;
    return [{ code: 'CSV_HEADER_LOOKS_LIKE_COMMENT', message }];
  }
  return under ? [...unitsNotes(under, options), ...dumpNotes(under, options)] : [];
}

function unitsNotes({ cells, line, text }: Row, { headerRows }: InputOptions): Warning[] {
  const filled = cells.filter((cell) => cell !== '' && cell !== '-');
  // Single letters alone are as likely to be data.
  const isUnits = filled.every((cell) => UNIT.test(cell)) && filled.some((cell) => /[^a-z]/i.test(cell));
  const isSparse = filled.length === 1 && (cells.length === 1 || /^[[(]/.test(filled[0]));
  if (headerRows !== undefined || !isUnits || isSparse) return [];
  const choices = `${option('headerRows', 2)} skips it, and ${option('headerRows', 1)} says that it is data.`;
  const message = `Line ${line}, ${quoted(text)}, looks like a row of units, and is read as data. ${choices}`;
  return [{ code: 'CSV_UNITS_ROW', message }];
}

/** PostgreSQL and MySQL write NULL so, in dumps whose other backslashes are escapes too. */
export function dumpNotes({ cells, line }: Row, options: InputOptions): Warning[] {
  if (!cells.includes('\\N') || options.escape !== undefined || options.nullText !== undefined) return [];
  const found = `Line ${line} has the cell \\N, as a database's dump does, and it is read as text.`;
  return [{ code: 'CSV_LOOKS_ESCAPED', message: `${found} For a dump, pass ${option('escape', '\\')}.` }];
}

function commentOption({ text }: Row): string {
  return option('comment', /^(?:\/\/|```)/.exec(text)?.[0] ?? '#');
}
