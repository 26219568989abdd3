import { MAX_QUERY_DEPTH } from '../errors/limits.js';
import type { Span } from '../errors/span.js';
import { tooDeep } from './depth.js';
import { unexpected } from './diagnose.js';
import { Lexer, type Token } from './lexer.js';

/** The parser's place in the text. Only the few tokens that it has looked ahead at are held. */
export class TokenCursor {
  /** The next token to be read. */
  token: Token;
  /** The last token read. */
  previous: Token | undefined = undefined;
  /** The last word read as an alias with no AS. If the very next token is wrong, it may be a misspelt keyword. */
  bareAlias: Token | undefined = undefined;

  private readonly lexer: Lexer;
  private readonly upcoming: Token[] = [];
  private end = 0;
  private depth = 0;

  constructor(readonly sql: string) {
    this.lexer = new Lexer(sql);
    this.token = this.lexer.next();
  }

  peek(ahead: number): Token {
    if (ahead === 0) return this.token;
    while (this.upcoming.length < ahead) this.upcoming.push(this.lexer.next());
    return this.upcoming[ahead - 1];
  }

  advance(): Token {
    const { token } = this;
    this.previous = token;
    this.end = token.end;
    this.token = this.upcoming.shift() ?? this.lexer.next();
    return token;
  }

  /** Counts the text up to `offset` as read, where tokens are not what the lexer took them for. */
  advanceTo(offset: number): void {
    this.upcoming.length = 0;
    this.lexer.seek(offset);
    this.advance();
    this.end = offset;
  }

  /** Whether these keywords or symbols come next. */
  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  /** Reads these keywords or symbols, if they all come next. */
  accept(...keys: string[]): boolean {
    if (!this.at(...keys)) return false;
    for (const _ of keys) this.advance();
    return true;
  }

  /** Reads whichever one of these comes next, if any does. */
  acceptOneOf<Key extends string>(keys: readonly Key[]): Key | undefined {
    return keys.find((key) => this.accept(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) {
      if (!this.accept(key)) throw unexpected(this, /^\w/.test(key) ? key.toUpperCase() : `'${key}'`);
    }
  }

  /** One or more items, with commas between them. */
  list<Item>(parseItem: (cursor: TokenCursor) => Item): Item[] {
    const items = [parseItem(this)];
    while (this.accept(',')) items.push(parseItem(this));
    return items;
  }

  /** Reads the parenthesis that ends a list. */
  closeList(): void {
    if (!this.accept(')')) throw unexpected(this, "',' or ')'");
  }

  parenthesizedList<Item>(parseItem: (cursor: TokenCursor) => Item): Item[] {
    this.expect('(');
    const items = this.list(parseItem);
    this.closeList();
    return items;
  }

  /** From `start` to the end of the last token read. */
  spanFrom(start: number): Span {
    return { start, end: this.end };
  }

  /** Every rule that can reach itself runs between `descend` and `ascend`, which bounds the stack. */
  descend(): void {
    if (++this.depth > MAX_QUERY_DEPTH) throw tooDeep(this.token);
  }

  ascend<Result>(result: Result): Result {
    this.depth--;
    return result;
  }
}
