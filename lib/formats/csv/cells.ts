import { lazyPackage } from '../../platform/packages.js';
import type { Marks } from './marks.js';

const csvParse = lazyPackage<typeof import('csv-parse/sync')>('csv-parse/sync');

const CONTROLS: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

/** A framed record's cells as they are spelt, quotes and all. */
export function spellingsAt(bytes: Buffer, start: number, spans: readonly number[]): string[] {
  const spellings: string[] = [];
  for (let index = 0; index < spans.length; index += 2) {
    spellings.push(bytes.toString('utf8', start + spans[index], start + spans[index + 1]));
  }
  return spellings;
}

/** The text of each cell, less its quotes and escapes. */
export function parseCells(spellings: readonly string[], delimiter: string, marks: Marks): readonly string[] {
  const { quote } = marks;
  // csv-parse knows no escape outside quotes, and none that stands for another character.
  if (marks.escape) return spellings.map((spelling) => unescaped(spelling, marks));
  // With no quoted cell there is nothing to parse, and most runs never pay to load the parser.
  if (!quote || !spellings.some((spelling) => spelling.startsWith(quote))) return spellings;
  const options = { delimiter, quote, escape: quote, record_delimiter: '\n', relax_quotes: true };
  return csvParse().parse(spellings.join(delimiter), options)[0];
}

function unescaped(spelling: string, marks: Marks): string {
  const isQuoted = spelling[0] === marks.quote && spelling.at(-1) === marks.quote;
  const inner = isQuoted ? spelling.slice(1, -1) : spelling;
  let [text, from] = ['', 0];
  for (let at = 0; at < inner.length - 1; at++) {
    if (inner[at] !== marks.escape && !(isQuoted && inner[at] === marks.quote)) continue;
    text += inner.slice(from, at++) + (CONTROLS[inner[at]] ?? inner[at]);
    from = at + 1;
  }
  return text + inner.slice(from);
}
