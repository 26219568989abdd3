import { quoted } from '../../../errors/display.js';
import { rowError, type SqlxError } from '../../../errors/error.js';

function invalidPattern(pattern: string, fault: string): SqlxError {
  return rowError(
    'INVALID_PARAMETER_VALUE',
    `The regular expression ${quoted(pattern)} is invalid: ${fault}.`,
    {
      hint: "A string literal takes one backslash away: write '\\\\.' or r'\\.' to match a dot.",
    },
  );
}

export function unsupportedPattern(pattern: string, feature: string): SqlxError {
  const reason = `The regular expression ${quoted(pattern)} uses ${feature}, which sqlx does not support.`;
  return rowError('UNSUPPORTED_FEATURE', reason);
}

/** A place in a pattern, and the flags in force there. */
export class PatternCursor {
  /** Java's flag letters, as in `(?i)`. */
  flags = '';
  private offset = 0;
  private readonly source: string;

  constructor(readonly pattern: string) {
    this.source = pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quotation?: string) =>
      quotation === undefined ? whole : [...quotation].map(asHexEscape).join(''),
    );
  }

  get ignoreCase(): boolean {
    return this.flags.includes('i');
  }

  get unicodeClasses(): boolean {
    return this.flags.includes('U');
  }

  /** Whether a token is next. The token must be sticky. */
  sees(token: RegExp): boolean {
    if (this.flags.includes('x')) this.takeAdjacent(/(?:[ \t-\r]|#.*)*/y);
    token.lastIndex = this.offset;
    return token.test(this.source);
  }

  /** Passes a token if it is next, after any spaces and comments that `(?x)` allows. */
  take(token: RegExp): RegExpExecArray | undefined {
    return this.sees(token) ? this.takeAdjacent(token) : undefined;
  }

  takeAdjacent(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.offset;
    const match = token.exec(this.source) ?? undefined;
    if (match) this.offset = token.lastIndex;
    return match;
  }

  expect(token: RegExp, fault: string): RegExpExecArray {
    return this.take(token) ?? this.fail(fault);
  }

  fail(fault: string): never {
    throw invalidPattern(this.pattern, fault);
  }

  refuse(feature: string): never {
    throw unsupportedPattern(this.pattern, feature);
  }
}

function asHexEscape(character: string): string {
  return `\\x{${character.codePointAt(0)?.toString(16)}}`;
}
