import { quoted } from '../../errors/display.js';
import { runError, type SqlxError } from '../../errors/error.js';
import { fits, type Preview, type Row, usedWidth } from './preview.js';

/** How far down a header is looked for. A live file of one column may wait this long, so it is short. */
const MAX_TITLES = 10;
const MAX_COMMENTS = 1000;

const COMMENT = /^(?:#[\s#]|#$|```)/;
const YEAR = /^(?:19|20)\d\d$/;
/** As in `Period: March` or `Generated 2024-01-31`. */
const CAPTION = /^\p{Lu}.*(?:: | (?:19|20)\d\d\b)/u;
const NUMBER_OR_DATE = /^[-+$€£]?\.?\d[\d.,:/ TZ%+-]*$/;

/**
 * The readings of the header: `start`, which are those of the first row, or those of a row below a
 * title. A plain header is known by its first row, and nothing further is waited for.
 */
export function findHeader(preview: Preview, start: Row[]): Row[] {
  const [first] = start;
  if (startsTable(first, preview.rowUnder(first))) return start;

  const above = [first];
  let titles = 0;
  while (titles < MAX_TITLES && above.length < MAX_COMMENTS) {
    const readings = preview.readingsAfter(above[above.length - 1]);
    const [row] = readings;
    if (!row || (above.length === 1 && startsOneColumn(first, row))) break;
    // Only the first row of data was at fault.
    if (above.length > 1 && isPlain(first) && row.delimiter === first.delimiter && fits(first, row)) break;

    const under = isLone(row) ? undefined : preview.rowUnder(row);
    if (!isLone(row) && startsTable(row, under)) return areTitles(above, row, under) ? readings : start;
    above.push(row);
    if (!isComment(row)) titles++;
  }
  return start;
}

function startsTable(header: Row, row: Row | undefined): boolean {
  if (!row) return !isLone(header);
  if (!fits(header, row) || (isComment(header) && isComment(row))) return false;
  if (isLone(header) && (isLone(row) || row.afterGap)) return false;
  if (!holdsNames(row)) return true;
  const sparse = header.cells[0] !== '' && 2 * filledCount(header) <= filledCount(row);
  const sentence = header.padded && !row.padded && (row.afterGap || isPhrase(header) || !holdsNames(header));
  return !sparse && !sentence;
}

function startsOneColumn(first: Row, second: Row): boolean {
  if (!isLone(first) || first.cells.length > 2 || isComment(first) || second.afterGap) return false;
  if (!isLone(second)) return !isPhrase(first) && !holdsNames(second);
  const subtitled = /^\p{Lu}\p{Ll}/u.test(first.text) && CAPTION.test(second.text);
  return !subtitled && !(isPhrase(first) && isPhrase(second));
}

/** Whether `above` are titles over `header`, or the table's own first lines. Where it could be either, it throws. */
function areTitles(above: readonly Row[], header: Row, row: Row | undefined): boolean {
  const [first] = above;
  const named = holdsNames(header);
  const namesOverNumbers = named && row?.cells.some((cell) => NUMBER_OR_DATE.test(cell));
  const sameShape = first.delimiter === header.delimiter && fits(first, header);

  const isSentence = (line: Row): boolean =>
    line.padded && (header.afterGap || (!header.padded && !sameShape));
  const allProse = above.every((line) => isLone(line) || isComment(line) || isSentence(line));
  const setApart = above.every(isComment) || (header.afterGap && (named || isLone(first)));
  const underPhrase = named && isLone(first) && isPhrase(first) && !header.padded;
  if (allProse && (setApart || namesOverNumbers || underPhrase)) return true;

  const mayBeTitle = header.afterGap || (first.padded && !holdsNames(first));
  const couldBeHeader =
    first.cells.length === 1
      ? named || isPhrase(first)
      : (named && mayBeTitle) || (namesOverNumbers && header.cells.length >= first.cells.length);
  if (row && couldBeHeader) throw ambiguousHeader(first, header);
  return false;
}

function ambiguousHeader(first: Row, other: Row): SqlxError {
  const reason = `The header may be this line, ${quoted(first.text)}, or line ${other.line}, ${quoted(other.text)}.`;
  const choices = `Pass --skip-lines ${first.line - 1} for the first, or --skip-lines ${other.line - 1} for the second.`;
  const oneColumn = ' For a single column that holds commas, pass a --delimiter that the file lacks.';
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

function isPlain(row: Row): boolean {
  return filledCount(row) > 1 && filledCount(row) === row.cells.length && !row.padded && !isComment(row);
}

function filledCount(row: Row): number {
  return row.cells.filter((cell) => cell !== '').length;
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
