import { counted } from '../../errors/display.js';
import type { Fault } from './framer.js';
import type { CsvLayout } from './layout.js';
import { SEPARATORS } from './syntax.js';

/** What is wrong with a record. In a row it makes a row error, and in the header it ends the run. */
export interface Problem {
  readonly code: string;
  readonly reason: string;
  readonly hint: string;
}

const SEPARATOR_NAMES: Record<string, string> = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'bar' };
/** How far down the true header may be, where a title has been taken for a header of one column. */
const TITLES_SIZE = 256;
const DOUBLE_QUOTES = 'Within a quoted cell, write each quote twice: "a ""b"" c".';

export const INVALID_ENCODING: Problem = {
  code: 'INVALID_ENCODING',
  reason: 'The text is not valid UTF-8.',
  hint: 'Name its encoding with --encoding, such as --encoding windows-1252.',
};

export function separatorName(delimiter: string): string {
  return SEPARATOR_NAMES[delimiter] ?? 'separator';
}

export function framingProblem(fault: Fault, maxRecordSize: number): Problem {
  const tooLarge = `The record is larger than the limit of ${maxRecordSize} bytes`;
  switch (fault) {
    case 'unclosedQuote':
      return malformed('A quote opens a cell and is never closed.', `Close it. ${DOUBLE_QUOTES}`);
    case 'undoubledQuote':
      return malformed('A quoted cell goes on after its closing quote.', DOUBLE_QUOTES);
    case 'tooLarge':
      return { code: 'RECORD_TOO_LARGE', reason: `${tooLarge}.`, hint: 'Raise it with --max-record-size.' };
    case 'tooLargeInQuotes':
      return {
        code: 'RECORD_TOO_LARGE',
        reason: `${tooLarge}, and a quote that opens on this line is still not closed.`,
        hint: 'Close the quote, or raise the limit with --max-record-size.',
      };
  }
}

export interface Misfit {
  readonly text: string;
  readonly cellCount: number;
  /** The line breaks within it. */
  readonly breaks: number;
  readonly offset: number;
}

export function cellCountProblem(record: Misfit, layout: CsvLayout): Problem {
  const { cellCount, breaks, offset } = record;
  const subject = breaks > 0 ? `The record, which takes ${breaks + 1} lines,` : 'The record';
  const columns = counted(layout.names.length, 'column');
  const reason = `${subject} has ${counted(cellCount, 'cell')}, but the file has ${columns}.`;
  const mayBeHeader = offset - layout.start.offset <= (layout.names.length === 1 ? TITLES_SIZE : 0);
  const title = mayBeHeader ? ' If the header is further down, pass --skip-lines.' : '';
  return malformed(reason, likelyCause(record, layout) + title);
}

function likelyCause({ text, cellCount, breaks }: Misfit, layout: CsvLayout): string {
  const { names, delimiter, maxCells, padded } = layout;
  const separator = separatorName(delimiter);
  if (breaks > 0) return 'A quote that is not closed may have joined these lines.';
  if (cellCount < names.length) {
    const other = SEPARATORS.find((each) => each !== delimiter && text.includes(each));
    return cellCount === 1 && other
      ? `It has a ${separatorName(other)} and no ${separator}; --delimiter names the separator.`
      : 'It may be cut short, or be a note or a footer; --on-error skip leaves such lines out.';
  }
  if (cellCount <= maxCells)
    return 'It has a value past the last named column. Name that column in the header.';
  if (!padded && text.includes(`${delimiter} "`)) return 'Remove the space before the opening quote.';
  const quoting = `A cell that holds a ${separator} must be in double quotes`;
  return text.endsWith(delimiter)
    ? `${quoting}, or else the last ${separator} is one too many.`
    : `${quoting}.`;
}

function malformed(reason: string, hint: string): Problem {
  return { code: 'MALFORMED_CSV_RECORD', reason, hint };
}
