import { UNICODE_WORD } from './named-classes.js';

/** One of Java's tests of a position. */
export interface Anchor {
  /** Its exact meaning, in JavaScript's syntax. */
  readonly source: string;
  /** The nearest test that RE2 has. */
  readonly nearest: string;
  /** Finds whatever in a text could set the two apart. */
  readonly differsOn?: RegExp;
}

export const LINE_TERMINATORS = '\n\r\x85\u2028\u2029';

const TERMINATOR = '[\\n\\r\\x85\\u2028\\u2029]';
const NOT_INSIDE_CRLF = '(?!(?<=\\r)\\n)';

export const TEXT_START: Anchor = { source: '^', nearest: '\\A' };
export const TEXT_END: Anchor = { source: '$', nearest: '\\z' };

/** The anchors that depend on what ends a line. */
export interface LineAnchors {
  readonly lineStart: Anchor;
  readonly lineEnd: Anchor;
  readonly lastLineEnd: Anchor;
}

export const ANY_LINES: LineAnchors = {
  lineStart: {
    source: `(?<=^|${TERMINATOR})${NOT_INSIDE_CRLF}(?!$)`,
    nearest: '(?m:^)',
    differsOn: /[\r\x85\u2028\u2029]|\n$|^$/,
  },
  lineEnd: {
    source: `(?=${TERMINATOR}|$)${NOT_INSIDE_CRLF}`,
    nearest: '(?m:$)',
    differsOn: /[\r\x85\u2028\u2029]/,
  },
  lastLineEnd: {
    source: `(?=(?:\\r\\n|${TERMINATOR})?$)${NOT_INSIDE_CRLF}`,
    nearest: '\\z',
    differsOn: /[\n\r\x85\u2028\u2029]$/,
  },
};

/** Under `(?d)`. */
export const UNIX_LINES: LineAnchors = {
  lineStart: { source: '(?<=^|\\n)(?!$)', nearest: '(?m:^)', differsOn: /\n$|^$/ },
  lineEnd: { source: '(?=\\n|$)', nearest: '(?m:$)' },
  lastLineEnd: { source: '(?=\\n?$)', nearest: '\\z', differsOn: /\n$/ },
};

/** `\b` and `\B`. In Java 17 a word has letters of any script, with their accents, though `\w` is ASCII. */
function boundaries(word: string): Readonly<Record<'b' | 'B', Anchor>> {
  const before = `(?:${word}|[\\p{L}\\p{Nd}]\\p{Mn}+)`;
  const after = `(?:${word}|\\p{Mn}(?<=[\\p{L}\\p{Nd}]\\p{Mn}+))`;
  const source = `(?:(?<=${before})(?!${after})|(?<!${before})(?=${after}))`;
  const differsOn = /[\x80-\uffff]/;
  return {
    b: { source, nearest: '\\b', differsOn },
    B: { source: `(?!${source})`, nearest: '\\B', differsOn },
  };
}

export const BOUNDARIES = boundaries('[\\p{L}\\p{Nd}_]');

/** Under `(?U)`. */
export const UNICODE_BOUNDARIES = boundaries(`[${UNICODE_WORD}]`);
