import { lazyPackage } from '../../platform/packages.js';

const csvParse = lazyPackage<typeof import('csv-parse/sync')>('csv-parse/sync');

/** A framed record's cells as they are spelt, quotes and all. */
export function spellingsAt(bytes: Buffer, start: number, spans: readonly number[]): string[] {
  const spellings: string[] = [];
  for (let index = 0; index < spans.length; index += 2) {
    spellings.push(bytes.toString('utf8', start + spans[index], start + spans[index + 1]));
  }
  return spellings;
}

/** The text of each cell. It differs from the spelling exactly where the cell is quoted. */
export function parseCells(spellings: readonly string[], delimiter: string): readonly string[] {
  // With no quoted cell there is nothing to parse, and most runs never pay to load the parser.
  if (!spellings.some((spelling) => spelling.startsWith('"'))) return spellings;
  const options = { delimiter, record_delimiter: '\n', relax_quotes: true };
  return csvParse().parse(spellings.join(delimiter), options)[0];
}
