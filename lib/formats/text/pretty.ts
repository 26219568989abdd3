import { escapeControls } from '../../errors/display.js';
import { structType, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { Value } from '../../values/value.js';
import type { RowWriter, WriterOptions } from '../writer.js';
import { type Paint, paintFor } from './palette.js';

const INDENT = '  ';

/** Writes each row as indented JSON. It lays out the text that NDJSON would have, so spellings are kept. */
export function prettyWriter({ shape, settings, output, color }: WriterOptions): RowWriter {
  const isRecord = shape.kind === 'records';
  const json = jsonTextFor(isRecord ? VARIANT : structType(shape.columns), settings);
  const paint = paintFor(color);
  return {
    independentRows: true,
    begin() {},
    write(row: readonly Value[]) {
      output.text(`${indented(json(isRecord ? row[0] : row), paint)}\n`);
    },
    end() {},
  };
}

function indented(json: string, paint: Paint): string {
  const tokens = /\[\]|\{\}|[[\]{},:"]|[^\s[\]{},:"]+/g;
  let text = '';
  let depth = 0;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const [token] = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(json, match.index);
      // JSON lets some characters that drive a terminal go unescaped.
      const string = escapeControls(json.slice(match.index, tokens.lastIndex));
      text += paint(json[tokens.lastIndex] === ':' ? 'name' : 'string', string);
    } else if (token === '{' || token === '[') text += `${token}\n${INDENT.repeat(++depth)}`;
    else if (token === '}' || token === ']') text += `\n${INDENT.repeat(--depth)}${token}`;
    else if (token === ',') text += `,\n${INDENT.repeat(depth)}`;
    else if (token === ':') text += ': ';
    else text += paint(token === 'null' ? 'null' : /\d/.test(token) ? 'number' : 'text', token);
  }
  return text;
}

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at + 1;
}
