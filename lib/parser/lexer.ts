import moo from 'moo';
import { TOKEN_RULES } from '../../grammar/tokens.js';
import { queryError } from '../errors/error.js';
import type { Span } from '../errors/span.js';

export interface Token extends Span {
  /** A stray is a character that begins no token, or the start of a comment that never ends. */
  readonly kind: 'word' | 'quotedName' | 'string' | 'number' | 'symbol' | 'stray' | 'end';
  readonly text: string;
  /** What the grammar matches: a symbol, or a word in lower case. It is empty for other kinds. */
  readonly key: string;
}

/** Compiled at first use. One parse ends before the next begins, so they can share it. */
let compiledRules: moo.Lexer | undefined;

/** Reads tokens on demand, and drops spaces and comments. */
export class Lexer {
  private readonly scanner: moo.Lexer;
  private origin = 0;

  constructor(private readonly sql: string) {
    compiledRules ??= moo.compile(TOKEN_RULES);
    this.scanner = compiledRules.reset(sql);
  }

  /** Goes on reading from `offset`. */
  seek(offset: number): void {
    this.origin = offset;
    this.scanner.reset(this.sql.slice(offset));
  }

  next(): Token {
    for (let match = this.scan(); match; match = this.scan()) {
      const { type, text } = match;
      const start = this.origin + match.offset;
      if (type === 'space' || type === 'lineComment') continue;
      if (type !== 'commentStart') return token(type as Token['kind'], text, start);
      const commentEnd = endOfComment(this.sql, start);
      this.seek(commentEnd ?? this.sql.length);
      if (commentEnd === undefined) return token('stray', text, start);
    }
    return token('end', '', this.sql.trimEnd().length);
  }

  private scan(): moo.Token | undefined {
    try {
      return this.scanner.next();
    } catch (cause) {
      // The rules match any text, but a token of many megabytes overflows the regular expression's stack.
      const hint = 'Pass a value of many megabytes as a parameter.';
      throw queryError('PARSE_SYNTAX_ERROR', 'A literal or name in the query is too long.', { hint, cause });
    }
  }
}

function token(kind: Token['kind'], text: string, start: number): Token {
  const key = kind === 'word' || kind === 'symbol' ? text.toLowerCase() : '';
  return { kind, text, key, start, end: start + text.length };
}

function endOfComment(sql: string, start: number): number | undefined {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = start;
  let depth = 0;
  for (let match = delimiter.exec(sql); match; match = delimiter.exec(sql)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return delimiter.lastIndex;
  }
  return undefined;
}
