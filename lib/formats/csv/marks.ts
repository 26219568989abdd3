import { quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import type { FormatOptions } from '../options.js';

/** The delimiter that stands for any run of blanks. */
export const WHITESPACE = 'whitespace';

/** What quotes a cell, what makes the next character text, and what starts a comment. Each is empty where nothing does. */
export interface Marks {
  readonly quote: string;
  readonly escape: string;
  readonly comment: string;
}

export function marksOf({
  delimiter,
  quote: named,
  escape: escaper = '',
  comment = '',
}: FormatOptions): Marks {
  const quote = named === 'none' || delimiter === WHITESPACE ? '' : (named ?? '"');
  // A quote is always escaped by another, which is all that Spark's users mean by this.
  return { quote, escape: escaper === quote ? '' : escaper, comment };
}

/** A mark's byte, or a number that no byte is. */
export function byteOf(mark: string): number {
  return mark === '' ? -1 : mark.charCodeAt(0);
}

export function checkMarks(options: FormatOptions): void {
  const { delimiter, comment } = options;
  const refuse = (reason: string, hint: string): never => {
    throw queryError('INVALID_OPTION', reason, { hint });
  };
  for (const name of ['quote', 'escape'] as const) {
    const mark = options[name];
    if (mark === undefined || /^[!-~]$/.test(mark) || (name === 'quote' && mark === 'none')) continue;
    refuse(`${quoted(mark)} cannot be the ${name}.`, `Give ${option(name)} one visible ASCII character.`);
  }
  if (comment !== undefined && !/^[^\r\n]+$/.test(comment))
    refuse(`${quoted(comment)} cannot start a comment.`, `Give ${option('comment')} some text on one line.`);
  if (delimiter === undefined) return;
  if (delimiter === WHITESPACE && (options.quote ?? 'none') !== 'none')
    refuse(
      'Cells that whitespace separates have no quotes.',
      `For quoted ones, pass ${option('delimiter', ' ')}.`,
    );
  const marks = marksOf(options);
  const clashes = [marks.quote, marks.escape].some((mark) => mark !== '' && delimiter.includes(mark));
  if (/^[^\r\n]+$/.test(delimiter) && (!clashes || delimiter === WHITESPACE)) return;
  refuse(
    `${quoted(delimiter)} cannot separate cells.`,
    `Give ${option('delimiter')} one or more characters, with no quote, escape or line break.`,
  );
}
