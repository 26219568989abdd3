import { checkValueSize } from '../../errors/limits.js';
import { codePointCount, offsetAfter, withoutHalves } from '../../values/text.js';
import { compileRegex } from './regex/index.js';

type Splitter = (text: string, limit: number) => string[];

/** A text this short cannot have too many parts, so they need no counting. */
const SHORT_TEXT = 1_000_000;

/** Splits as Spark does. A positive limit caps the number of parts, and empty parts at the end stay. */
export function splitByRegex(pattern: string): Splitter {
  if (pattern === '') return splitCharacters;
  const regex = compileRegex(pattern);
  return (text, limit) => {
    if (limit <= 0 && regex.literal && text.length <= SHORT_TEXT) return text.split(regex.literal);
    const parts: string[] = [];
    let start = 0;
    for (
      let match = regex.first(text);
      match && parts.length + 1 !== limit;
      match = regex.next(text, match)
    ) {
      if (match.end === 0) continue; // An empty match at the start makes no empty part.
      parts.push(text.slice(start, match.start));
      checkValueSize(parts.length + 1, 'elements', 'split');
      start = match.end;
    }
    parts.push(text.slice(start));
    return parts.map(withoutHalves);
  };
}

function splitCharacters(text: string, limit: number): string[] {
  const cut = limit > 0 ? offsetAfter(text, limit - 1) : text.length;
  checkValueSize(codePointCount(text, cut), 'elements', 'split');
  const parts = [...text.slice(0, cut)];
  if (cut < text.length || text === '') parts.push(text.slice(cut));
  return parts;
}
