import { formatSize, quoted } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { MAX_RECORD_DEPTH } from '../../errors/limits.js';
import { heapAllowance } from '../../platform/heap.js';
import { DOUBLE, STRING } from '../../types/types.js';
import { nextOffset } from '../text.js';
import type { Variant, VariantArray } from '../value.js';
import { spelledNumber, VARIANT_OBJECT } from '../variant.js';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  isDigit,
  isWhitespace,
  LINE_FEED,
  MINUS,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
} from './characters.js';
import { JSON_NUMBER } from './number.js';

const ESCAPE = /["\\/bfnrt]|u[\da-fA-F]{4}/y;
const NUMBER = new RegExp(JSON_NUMBER, 'y');
const WORDS: readonly (readonly [string, Variant | null])[] = [
  ['true', true],
  ['false', false],
  ['null', null],
  // Not JSON, but Python and Spark write them.
  ...['NaN', 'Infinity', '-Infinity'].map(
    (spelling) => [spelling, { type: DOUBLE, value: Number(spelling), spelling }] as const,
  ),
];

/** About what a parsed object takes on the heap, and any other value. */
const [OBJECT_BYTES, VALUE_BYTES] = [240, 56];
const SURELY_FITS = 32 * 1024;

/** Reads JSON text without loss: writing the result gives the same text, less its whitespace. */
export function parseJson(text: string): Variant | null {
  return new Parser(text).document();
}

class Parser {
  private at = 0;
  /** How much whitespace lies before `at`, which gives a place in `compact`. */
  private skipped = 0;
  /** The text less its whitespace. Spellings are slices of it, so nested ones cost nothing more. */
  private compact: string | undefined = undefined;

  /** How many more bytes of the heap its values may take. */
  private room: number;

  constructor(private readonly text: string) {
    this.room = text.length < SURELY_FITS ? Infinity : heapAllowance() - text.length;
  }

  document(): Variant | null {
    const value = this.value(0);
    this.peek();
    if (this.at < this.text.length) throw this.expected('the end');
    return value;
  }

  private value(depth: number): Variant | null {
    const first = this.peek();
    this.room -= first === OPEN_OBJECT ? OBJECT_BYTES : VALUE_BYTES;
    if (this.room < 0) throw tooLarge(this.text);
    if (first === QUOTE) return this.string();
    if (first === OPEN_OBJECT) return this.object(depth + 1);
    if (first === OPEN_ARRAY) return this.array(depth + 1);
    if (isDigit(first === MINUS ? this.text.charCodeAt(this.at + 1) : first)) return this.number();
    for (const [word, value] of WORDS) {
      if (!this.text.startsWith(word, this.at)) continue;
      this.at += word.length;
      return value;
    }
    throw this.expected('a value');
  }

  private object(depth: number): Variant {
    const compactStart = this.at - this.skipped;
    const object = new Map<string, Variant | null>();
    let members = 0;
    let hasOddKey = false;
    this.open(depth);
    if (this.accept(CLOSE_OBJECT)) return object;
    do {
      if (this.peek() !== QUOTE) throw this.expected('a key in double quotes');
      const key = this.string();
      if (!this.accept(COLON)) throw this.expected("':'");
      object.set(typeof key === 'string' ? key : key.value, this.value(depth));
      hasOddKey ||= typeof key !== 'string';
      members++;
    } while (this.accept(COMMA));
    if (!this.accept(CLOSE_OBJECT)) throw this.expected("',' or '}'");
    if (!hasOddKey && members === object.size) return object;

    this.compact ??= withoutWhitespace(this.text);
    const spelling = this.compact.slice(compactStart, this.at - this.skipped);
    return { type: VARIANT_OBJECT, value: object, spelling };
  }

  private array(depth: number): VariantArray {
    const array: (Variant | null)[] = [];
    this.open(depth);
    if (this.accept(CLOSE_ARRAY)) return array;
    do array.push(this.value(depth));
    while (this.accept(COMMA));
    if (!this.accept(CLOSE_ARRAY)) throw this.expected("',' or ']'");
    return array;
  }

  private string(): string | { type: typeof STRING; value: string; spelling: string } {
    const { text, at: start } = this;
    let hasEscape = false;
    let at = start + 1;
    for (let code = text.charCodeAt(at); code !== QUOTE; code = text.charCodeAt(at)) {
      if (code === BACKSLASH) {
        hasEscape = true;
        this.at = at + 1;
        ESCAPE.lastIndex = this.at;
        if (!ESCAPE.test(text)) throw this.expected('an escape such as \\n or \\u00e9');
        at = ESCAPE.lastIndex;
      } else if (code >= SPACE) {
        at++;
      } else {
        this.at = at;
        throw this.expected(at < text.length ? 'a closing quote or an escape' : 'a closing quote');
      }
    }
    this.at = at + 1;
    if (!hasEscape) return text.slice(start + 1, at);
    const spelling = text.slice(start, this.at);
    const value: string = JSON.parse(spelling);
    return JSON.stringify(value) === spelling ? value : { type: STRING, value, spelling };
  }

  private number(): Variant {
    NUMBER.lastIndex = this.at;
    NUMBER.test(this.text);
    const spelling = this.text.slice(this.at, NUMBER.lastIndex);
    this.at = NUMBER.lastIndex;
    return spelledNumber(spelling);
  }

  private open(depth: number): void {
    if (depth > MAX_RECORD_DEPTH) {
      const reason = `The JSON is nested more than ${MAX_RECORD_DEPTH} levels deep at ${this.place()}.`;
      throw rowError('NESTING_TOO_DEEP', reason);
    }
    this.at++;
  }

  /** Moves past any whitespace, and gives the character after it. */
  private peek(): number {
    while (this.at < this.text.length && isWhitespace(this.text.charCodeAt(this.at))) {
      this.at++;
      this.skipped++;
    }
    return this.at < this.text.length ? this.text.charCodeAt(this.at) : -1;
  }

  private accept(code: number): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  private expected(what: string): SqlxError {
    const rest = this.text.slice(this.at, this.at + 40);
    const found = rest ? `found ${quoted(/^.[^\r\n]{0,19}/su.exec(rest)?.[0] ?? rest)}` : 'it ends there';
    return rowError(
      'MALFORMED_JSON',
      `The JSON is not valid: expected ${what} at ${this.place()}, but ${found}.`,
    );
  }

  private place(): string {
    let [line, column] = [1, 1];
    for (let at = 0; at < this.at; at = nextOffset(this.text, at)) {
      if (this.text.charCodeAt(at) === LINE_FEED) [line, column] = [line + 1, 0];
      column++;
    }
    return line === 1 ? `column ${column}` : `column ${column} of its line ${line}`;
  }
}

function tooLarge(text: string): SqlxError {
  const reason = `To look inside this JSON of ${formatSize(text.length)} would take more memory than the heap has.`;
  return rowError('RECORD_TOO_LARGE', reason, {
    hint: "Select the fields that are needed, or raise Node's --max-old-space-size.",
  });
}

function withoutWhitespace(text: string): string {
  let compact = '';
  let from = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === QUOTE) inString = !inString;
    else if (!inString && isWhitespace(code)) {
      compact += text.slice(from, at);
      from = at + 1;
    }
  }
  return compact + text.slice(from);
}
