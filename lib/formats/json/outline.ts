import { MAX_RECORD_DEPTH } from '../../errors/limits.js';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  isCloser,
  isOpener,
  isWhitespace,
  LINE_FEED,
  OPEN_OBJECT,
  QUOTE,
  RECORD_SEPARATOR,
} from '../../values/json/characters.js';

type Expected = 'value' | 'restOfWord' | 'key' | 'colon' | 'separator' | 'lineEnd';

/**
 * Finds the end of an object or an array whose bytes come in pieces. It follows just enough of the grammar to
 * tell a record that goes on over several lines from a line that was cut short.
 */
export class Outline {
  verdict: 'open' | 'whole' | 'damaged' | 'paused' = 'open';
  protected expected: Expected = 'value';
  protected readonly closers: number[] = [];
  private inString = false;
  private afterBackslash = false;

  /** @param isLine Whether it begins a line. If it also ends there, the rest of that line must be sound. */
  constructor(
    private isLine: boolean,
    private readonly opener: number,
  ) {}

  /** Reads on until there is a verdict, and gives the place that it reached. */
  advance(bytes: Uint8Array, from: number, to: number): number {
    let at = from;
    while (at < to && this.verdict === 'open') {
      const byte = bytes[at];
      if (this.inString) at = this.skipString(bytes, at, to);
      else if (this.expected === 'lineEnd') at += this.takeAfterRecord(byte) ? 1 : 0;
      else if (this.take(byte)) at++;
      else this.verdict = 'damaged';
    }
    return at;
  }

  endOfInput(): void {
    if (this.verdict === 'open') this.verdict = this.expected === 'lineEnd' ? 'whole' : 'damaged';
  }

  protected skipString(bytes: Uint8Array, from: number, to: number): number {
    for (let at = from; at < to; at++) {
      const byte = bytes[at];
      if (byte === LINE_FEED) {
        this.verdict = 'damaged';
        return at;
      }
      if (byte === QUOTE && !this.afterBackslash) {
        this.inString = false;
        return at + 1;
      }
      this.afterBackslash = byte === BACKSLASH && !this.afterBackslash;
    }
    return to;
  }

  private takeAfterRecord(byte: number): boolean {
    if (byte === LINE_FEED || byte === this.opener || byte === RECORD_SEPARATOR) this.verdict = 'whole';
    else if (!isWhitespace(byte)) this.verdict = 'damaged';
    return this.verdict === 'open';
  }

  /** Whether the byte can come next. */
  protected take(byte: number): boolean {
    const { expected, closers } = this;
    if (isWhitespace(byte)) {
      if (byte === LINE_FEED) this.isLine = false;
      if (expected === 'restOfWord') this.expected = 'separator';
      return true;
    }
    if (byte === QUOTE) {
      this.inString = true;
      this.expected = expected === 'key' ? 'colon' : 'separator';
      return expected === 'key' || expected === 'value';
    }
    if (byte === COLON) {
      this.expected = 'value';
      return expected === 'colon';
    }
    if (byte === COMMA) {
      this.expected = closers[closers.length - 1] === CLOSE_OBJECT ? 'key' : 'value';
      return expected === 'separator' || expected === 'restOfWord';
    }
    if (isOpener(byte)) {
      this.expected = byte === OPEN_OBJECT ? 'key' : 'value';
      closers.push(byte === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY);
      return expected === 'value' && closers.length <= MAX_RECORD_DEPTH;
    }
    if (isCloser(byte)) {
      const matches = closers.pop() === byte;
      this.expected = closers.length > 0 ? 'separator' : 'lineEnd';
      if (closers.length === 0 && !this.isLine) this.verdict = 'whole';
      return matches;
    }
    this.expected = 'restOfWord';
    return expected === 'value' || expected === 'restOfWord';
  }
}
