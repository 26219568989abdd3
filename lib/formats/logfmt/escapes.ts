import { textOrBytes } from '../reader.js';

/** Those of JSON, and those of Go, in which most logfmt is written. */
const ESCAPE = /(?:\\x[\da-fA-F]{2})+|\\u[\da-fA-F]{4}|\\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|\\["\\/abfnrtv]/g;
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** The text between a value's quotes. What is no escape stays as it is written, as in `C:\data`. */
export function unescaped(spelling: string): string {
  return spelling.replace(ESCAPE, (found) => {
    if (found.length === 2) return CONTROLS[found[1]] ?? found[1];
    if (found[1] !== 'x') return String.fromCodePoint(Number.parseInt(found.slice(2), 16));
    const text = textOrBytes(Buffer.from(found.replaceAll('\\x', ''), 'hex'));
    return typeof text === 'string' ? text : found;
  });
}
