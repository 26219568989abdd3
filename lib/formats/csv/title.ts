// The header is the first row that the next one fits, provided that all above it is set off as a title: by
// comment marks, by a blank line, or as prose over a row of names. Where that is in doubt, the run stops.
import { quoted } from '../../errors/display.js';
import { runError, type SqlxError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { fits, type Preview, type Row, usedWidth } from './preview.js';

/** How far down a header is looked for. A live file of one column may wait this long, so it is short. */
const MAX_TITLES = 10;
const MAX_PREAMBLE = 30;
const MAX_COMMENTS = 1000;

const COMMENT = /^(?:#[\s#]|#$|\/\/\s|```)/;
const YEAR = /^(?:19|20)\d\d$/;
/** As in `Period: March` or `Generated 2024-01-31`. */
const SUBTITLE = /^\p{Lu}.*(?:: | (?:19|20)\d\d\b)/u;
const LONG_NUMBER_OR_DATE = /\d{5}|\d[./-]\d+[./-]\d/;
const NUMBER_OR_DATE = /^[-+$€£]?\.?\d[\d.,:/ TZ%+-]*$/;

/**
 * The readings of the header: `start`, which are those of the first row, or those of a row below a
 * title. A plain header is known by its first row, and nothing further is waited for.
 */
export function findHeader(preview: Preview, start: Row[]): Row[] {
  const above: Row[] = [];
  let titles = 0;
  for (let readings = start; readings.length > 0; readings = preview.readingsAfter(readings[0])) {
    const [row] = readings;
    if (above.length === 1 && isOneColumn(above[0], row)) break;
    const under = preview.rowUnder(row);
    const table = isLabelled(row) && tableUnderPreamble(preview, row);
    if (table) return table;
    if (startsTable(row, under)) return above.length > 0 && areTitles(above, row, under) ? readings : start;
    above.push(row);
    if (!isComment(row)) titles++;
    if (titles > MAX_TITLES || above.length > MAX_COMMENTS) break;
  }
  return start;
}

/** Whether the next row fits this one, and does not look more like a header than this one does. */
function startsTable(row: Row, under: Row | undefined): boolean {
  if (isLone(row) && (!under || isLone(under) || under.afterGap)) return false;
  if (!under) return true;
  if (!fits(row, under) || (isComment(row) && isComment(under))) return false;
  if (!holdsNames(under)) return true;
  const isSparse = row.cells[0] !== '' && 2 * row.cells.filter(Boolean).length <= usedWidth(under);
  const isSentence = row.padded && !under.padded && (isPhrase(row) || under.afterGap);
  return !isSparse && !isSentence && (holdsNames(row) || !row.padded || under.padded);
}

/** Labels and values fit each other too. They are a preamble if a blank line and a wider header follow them. */
function tableUnderPreamble(preview: Preview, first: Row): Row[] | undefined {
  let readings = preview.readingsAfter(first);
  for (let left = MAX_PREAMBLE; readings.length > 0 && left > 0; left--) {
    const [row] = readings;
    if (row.afterGap && holdsNames(row) && !isLabelled(row) && usedWidth(row) > 2)
      return startsTable(row, preview.rowUnder(row)) ? readings : undefined;
    readings = preview.readingsAfter(row);
  }
  return undefined;
}

/** Whether the first two lines are a name and a value, so that a live pipe need not wait for more. */
function isOneColumn(first: Row, second: Row): boolean {
  if (second.afterGap || isComment(first)) return false;
  if (!isLone(first) || !isLone(second) || first.cells.length > 2) return false;
  return (
    !(isPhrase(first) && isPhrase(second)) &&
    !(/^\p{Lu}\p{Ll}/u.test(first.text) && SUBTITLE.test(second.text))
  );
}

/** Whether `above` are titles over `header`, or the table's own first lines. Where it could be either, it throws. */
function areTitles(above: readonly Row[], header: Row, under: Row | undefined): boolean {
  const [first] = above;
  if (above.every(isComment)) return true;
  if (header.afterGap && above.every((row) => isLone(row) || isComment(row))) return true;
  if (!holdsNames(header) || (holdsNames(first) && !first.padded && usedWidth(first) >= usedWidth(header)))
    return false;

  const overNumbers = under?.cells.some((cell) => NUMBER_OR_DATE.test(cell));
  const isSetOff = header.afterGap || overNumbers || (isLone(first) && isPhrase(first) && !header.padded);
  const isTitle = (row: Row): boolean =>
    isLone(row) ||
    isComment(row) ||
    (header.afterGap
      ? row.padded || usedWidth(row) < usedWidth(header) || !holdsNames(row)
      : isAside(row, header));
  if (isSetOff && above.every(isTitle)) return true;
  const mayBeTitle = first.cells.length === 1 || header.afterGap || (first.padded && !holdsNames(first));
  if (under && (mayBeTitle || (overNumbers && header.cells.length >= first.cells.length)))
    throw ambiguousHeader(first, header);
  return false;
}

function ambiguousHeader(first: Row, other: Row): SqlxError {
  const reason = `The header may be this line, ${quoted(first.text)}, or line ${other.line}, ${quoted(other.text)}.`;
  const [toFirst, toOther] = [first, other].map(({ line }) => option('skipLines', line - 1));
  const choices = `Pass ${toFirst} for the first, or ${toOther} for the second.`;
  const oneColumn = ` For a single column that holds commas, give ${option('delimiter')} a character that the file lacks.`;
  const hint = first.cells.length === 1 && other.delimiter === ',' ? choices + oneColumn : choices;
  return runError('AMBIGUOUS_CSV_HEADER', reason, { hint, line: first.line });
}

/** Whether only its first cell is filled, as when a spreadsheet pads a title with separators. */
function isLone(row: Row): boolean {
  return usedWidth(row) <= 1;
}

export function isComment(row: Row): boolean {
  return COMMENT.test(row.text);
}

function isPhrase(row: Row): boolean {
  return row.cells.some((cell) => cell.includes(' '));
}

/** A sentence with a comma, over a table of another shape. */
function isAside(row: Row, header: Row): boolean {
  return row.padded && !header.padded && !(row.delimiter === header.delimiter && fits(row, header));
}

/** A label and its value, as in `Account;12345` or `Owner:;Ann`. */
function isLabelled(row: Row): boolean {
  const [label, value] = row.cells;
  return (
    /^\p{L}.*:$/u.test(label) ||
    (/^\p{L}/u.test(label) && usedWidth(row) === 2 && LONG_NUMBER_OR_DATE.test(value))
  );
}

/** Whether a header is more likely the first row of a file that has none. Years and dates do name columns. */
export function holdsData({ cells }: Row): boolean {
  return (/^\d+$/.test(cells[0]) && !YEAR.test(cells[0])) || cells.some((cell) => /^-?\d+\.\d+$/.test(cell));
}

/** Whether it could be a header. The first name may be blank, as it is over a data frame's index. */
function holdsNames(row: Row): boolean {
  const names = row.cells.slice(row.cells[0] === '' ? 1 : 0, usedWidth(row));
  const numbers = names.filter((name) => NUMBER_OR_DATE.test(name));
  const byYear =
    numbers.length > 1 && numbers.length < names.length && numbers.every((name) => YEAR.test(name));
  return !isLone(row) && !names.includes('') && (numbers.length === 0 || byYear);
}
