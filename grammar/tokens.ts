import type { Rules } from 'moo';

// biome-ignore format: one family a line
export const SYMBOLS = [
  '(', ')', '[', ']', ',', '.', ';', ':', '::', '->', '=>', '|>',
  '+', '-', '*', '/', '%', '||',
  '&', '|', '^', '~', '<<', '>>', '>>>',
  '=', '==', '<>', '!=', '<', '<=', '>', '>=', '!<', '!>', '<=>', '!',
];

/** Symbols of other languages. They are read whole to be named in errors. */
const FOREIGN_SYMBOLS = ['&&', '===', '!==', '=~', '->>'];

/**
 * The rules are tried in order, and the last takes any character, so that reading never fails:
 * only the parser knows whether `[` opens an index or a name such as `[Owner's #]`.
 *
 * Keywords are plain words here, since nearly all of them can also be names.
 */
export const TOKEN_RULES: Rules = {
  // moo matches a leading one-character rule with no regular expression, and half of all tokens are this one.
  space: [{ match: ' ' }, { match: /\s+/u, lineBreaks: true }],
  lineComment: /--[^\r\n]*/u,
  // Block comments nest, which no pattern can follow. The lexer finds their end.
  commentStart: /\/\*/u,
  string: [
    { match: /[rR]'[^']*'|[rR]"[^"]*"/u, lineBreaks: true },
    { match: /'[^'\\]*(?:(?:\\[\s\S]|'')[^'\\]*)*'/u, lineBreaks: true },
    { match: /"[^"\\]*(?:(?:\\[\s\S]|"")[^"\\]*)*"/u, lineBreaks: true },
  ],
  quotedName: { match: /`[^`]*(?:``[^`]*)*`/u, lineBreaks: true },
  // Digits that run into letters are a name, as in `2xx`.
  number: /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?(?:[bB][dD]|[yYsSlLfFdD])?(?![\w\p{L}])/u,
  word: /[@$]?[\w\p{L}][\w$\p{L}\p{M}\p{Nd}]*/u,
  symbol: [...SYMBOLS, ...FOREIGN_SYMBOLS],
  stray: /\S/u,
};
