import {
  BACKSLASH,
  CLOSE_ARRAY,
  COMMA,
  isCloser,
  isOpener,
  isWhitespace,
  LINE_FEED,
  OPEN_OBJECT,
  QUOTE,
} from '../../values/json/characters.js';

/** Stands for an indent once the line has had anything but whitespace. */
export const MID_LINE = -1;

export function indentAfter(indent: number, byte: number): number {
  if (byte === LINE_FEED) return 0;
  return indent !== MID_LINE && isWhitespace(byte) ? indent + 1 : MID_LINE;
}

/**
 * Finds the end of a record that is no sound object, by its layout, since its brackets cannot be
 * trusted. It ends with its line, or in an array at the next comma outside brackets. One whose first
 * bracket stands alone is pretty-printed, and ends where its indentation does.
 */
export class Damage {
  verdict: 'open' | 'damaged' = 'open';
  private layout: 'unknown' | 'loneBracket' | 'line' | 'block' = 'unknown';
  private opener = 0;
  private lineIndent = MID_LINE;
  private depth = 0;
  private inString = false;
  private afterBackslash = false;

  constructor(
    private readonly indent: number,
    private readonly inArray: boolean,
  ) {}

  /** Reads on until there is a verdict, and gives the place that it reached. */
  advance(bytes: Uint8Array, from: number, to: number): number {
    let at = from;
    while (at < to && this.verdict === 'open') {
      if (this.layout === 'line' && !this.inArray) return this.skipLine(bytes, at, to);
      if (this.takes(bytes[at])) at++;
      else this.verdict = 'damaged';
    }
    return at;
  }

  endOfInput(): void {
    this.verdict = 'damaged';
  }

  private skipLine(bytes: Uint8Array, from: number, to: number): number {
    const length = bytes.subarray(from, to).indexOf(LINE_FEED);
    if (length < 0) return to;
    this.verdict = 'damaged';
    return from + length;
  }

  /** Whether the byte is still part of the record. */
  private takes(byte: number): boolean {
    const { lineIndent } = this;
    this.lineIndent = indentAfter(lineIndent, byte);
    if (this.layout === 'unknown') {
      this.opener = byte;
      this.layout = isOpener(byte) ? 'loneBracket' : 'line';
      return this.lineTakes(byte);
    }
    if (this.layout === 'line') return this.lineTakes(byte);
    if (isWhitespace(byte)) return true;
    if (this.layout === 'block') return this.blockTakes(byte, lineIndent);

    this.layout = lineIndent === MID_LINE ? 'line' : 'block';
    if (this.layout === 'line') return this.lineTakes(byte);
    // A line that was cut after its brace is followed by something that is no member.
    const isMember = byte === QUOTE || (byte !== OPEN_OBJECT && lineIndent > this.indent);
    return (isMember || this.opener !== OPEN_OBJECT) && this.blockTakes(byte, lineIndent);
  }

  private lineTakes(byte: number): boolean {
    if (byte === LINE_FEED) return false;
    if (!this.inArray) return true;
    if (byte === QUOTE && !this.afterBackslash) this.inString = !this.inString;
    this.afterBackslash = byte === BACKSLASH && !this.afterBackslash;
    if (this.inString) return true;
    if (this.depth <= 0 && (byte === COMMA || byte === CLOSE_ARRAY)) return false;
    if (isOpener(byte)) this.depth++;
    if (isCloser(byte)) this.depth--;
    return true;
  }

  private blockTakes(byte: number, lineIndent: number): boolean {
    if (lineIndent === MID_LINE || lineIndent > this.indent) return true;
    if (isCloser(byte)) this.verdict = 'damaged';
    return byte !== OPEN_OBJECT;
  }
}
