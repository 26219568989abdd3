import type { StreamInput } from '../format.js';
import { readCsvHeader } from './header.js';
import type { CsvLayout } from './layout.js';
import { checkMarks } from './marks.js';
import { csvReader } from './reader.js';
import { totalsNotes } from './totals.js';

/** Delimited text. With no usual delimiter and no option that names one, it is found from the header. */
export function csvInput(usualDelimiter?: string): StreamInput<CsvLayout> {
  return {
    access: 'stream',
    check: checkMarks,
    inspect: (head, ended, options) =>
      readCsvHeader(head, ended, { ...options, delimiter: options.delimiter ?? usualDelimiter }),
    reader: csvReader,
    notesOnEnd: totalsNotes,
  };
}
