import { type Field, STRING } from '../../types/types.js';
import type { StreamInput } from '../format.js';
import type { InputOptions } from '../options.js';
import { cellColumns } from '../schema.js';
import { COMBINED } from './combined.js';
import { compilePattern, recordStartTest } from './expression.js';
import { LogReader, PatternReader } from './readers.js';
import { lineLayout } from './records.js';
import type { LogSyntax } from './spans.js';
import { SYSLOG } from './syslog.js';

const WHOLE_LINE: LogSyntax = {
  description: 'text',
  columns: [{ name: 'line', type: STRING }],
  keepsBlankLines: true,
  split(line) {
    line.noteText(0, line.at, line.end);
    return true;
  },
};

const SYNTAXES = new Map([
  [undefined, WHOLE_LINE],
  ['combined', COMBINED],
  ['syslog', SYSLOG],
]);

/** Lines of text: each as it is, or cut into columns by a pattern. */
export const linesInput: StreamInput = {
  access: 'stream',
  check({ pattern, recordStart }) {
    if (!SYNTAXES.has(pattern)) compilePattern(pattern as string);
    if (recordStart !== undefined) recordStartTest(recordStart);
  },
  inspect(_head, _ended, options) {
    const layout = lineLayout('lines', columnsOf(options), options);
    return options.pattern === undefined ? { ...layout, outputOfStar: 'raw' } : layout;
  },
  reader(_layout, fields, options) {
    const syntax = SYNTAXES.get(options.pattern);
    if (syntax) return new LogReader(syntax, fields, options);
    return new PatternReader(compilePattern(options.pattern as string), fields, options);
  },
};

function columnsOf(options: InputOptions): Field[] {
  const syntax = SYNTAXES.get(options.pattern);
  if (!syntax) return cellColumns(compilePattern(options.pattern as string).names, options);
  return syntax.columns.flatMap(({ name, type }) =>
    type.kind === 'cell' ? cellColumns([name], options) : { name, type, trusted: true },
  );
}
