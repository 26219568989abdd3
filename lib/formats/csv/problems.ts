import { counted } from '../../errors/display.js';
import { option } from '../../errors/option-names.js';
import { lookalikeHint } from '../lookalikes.js';
import { type Problem, tooLarge } from '../problems.js';
import type { Fault } from './framer.js';
import type { CsvLayout } from './layout.js';
import { SEPARATORS } from './syntax.js';

const SEPARATOR_NAMES: Record<string, string> = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'bar' };
/** How far down the true header may be, where a title or a label and its value has been taken for it. */
const TITLES_SIZE = 1024;
const DOUBLE_QUOTES = 'Within a quoted cell, write each quote twice: "a ""b"" c".';

export function separatorName(delimiter: string): string {
  return SEPARATOR_NAMES[delimiter] ?? 'separator';
}

/** `text` is the start of the record, where a reader has one. */
export function framingProblem(fault: Fault, maxRecordSize: number, text = ''): Problem {
  const asText = `If quotes are only text, pass ${option('quote', 'none')}.`;
  const otherwise = text.includes('\\"')
    ? `If a backslash escapes them, pass ${option('escape', '\\')}.`
    : asText;
  switch (fault) {
    case 'unclosedQuote':
      return malformed(
        'A quote opens a cell and is never closed.',
        `Close it. ${DOUBLE_QUOTES} ${otherwise}`,
      );
    case 'undoubledQuote':
      return malformed('A quoted cell goes on after its closing quote.', `${DOUBLE_QUOTES} ${otherwise}`);
    case 'tooLarge':
      return tooLarge(maxRecordSize);
    case 'tooLargeInQuotes':
      return {
        code: 'RECORD_TOO_LARGE',
        reason: `The record is larger than the limit of ${maxRecordSize} bytes, and a quote that opens on this line is still not closed.`,
        hint: `Close the quote, or raise the limit with ${option('maxRecordSize')}. ${asText}`,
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
  const mayBeHeader = offset - layout.start.offset <= (layout.names.length <= 2 ? TITLES_SIZE : 0);
  const title = mayBeHeader ? ` If the header is further down, pass ${option('skipLines')}.` : '';
  return malformed(reason, lookalikeHint(record.text) ?? likelyCause(record, layout) + title);
}

function likelyCause({ text, cellCount, breaks }: Misfit, layout: CsvLayout): string {
  const { names, delimiter, maxCells, padded } = layout;
  const separator = separatorName(delimiter);
  if (breaks > 0) return 'A quote that is not closed may have joined these lines.';
  if (cellCount < names.length) {
    const other = SEPARATORS.find((each) => each !== delimiter && text.includes(each));
    return cellCount === 1 && other
      ? `It has a ${separatorName(other)} and no ${separator}; ${option('delimiter')} names the separator.`
      : shortRowHint(text);
  }
  if (cellCount <= maxCells)
    return 'It has a value past the last named column. Name that column in the header.';
  if (!padded && text.includes(`${delimiter} "`)) return 'Remove the space before the opening quote.';
  if (text.includes(`\\${delimiter}`))
    return `If a backslash escapes the ${separator}, pass ${option('escape', '\\')}.`;
  if (text.startsWith("'") || text.includes(`${delimiter}'`))
    return `If cells are in single quotes, pass ${option('quote', "'")}.`;
  if (text.startsWith('#')) return commentHint();
  const quoting = `A cell that holds a ${separator} must be in double quotes`;
  return text.endsWith(delimiter)
    ? `${quoting}, or else the last ${separator} is one too many.`
    : `${quoting}.`;
}

function shortRowHint(text: string): string {
  if (text.startsWith('#')) return commentHint();
  if (text.endsWith('\\')) return `If a backslash escapes the line end, pass ${option('escape', '\\')}.`;
  const ways = `${option('ragged', true)} reads missing cells as NULL, ${option('skipFooter')} leaves out a footer`;
  return `It may be cut short, or be a note. ${ways}, and ${option('onError', 'skip')} leaves out any such line.`;
}

function commentHint(): string {
  return `If it is a comment, pass ${option('comment', '#')}.`;
}

function malformed(reason: string, hint: string): Problem {
  return { code: 'MALFORMED_CSV_RECORD', reason, hint };
}
