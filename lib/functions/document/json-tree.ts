/**
 * JSON as Spark's functions read it, which is not as the input is read: they take single quotes,
 * see every repeated key, and ignore whatever follows the first value.
 */

import { MAX_RECORD_DEPTH } from '../../errors/limits.js';
import { isWhitespace } from '../../values/json/characters.js';
import { JSON_NUMBER } from '../../values/json/number.js';

export type JsonNode = null | boolean | string | JsonNumber | JsonNode[] | JsonObject;

export class JsonNumber {
  constructor(readonly text: string) {}

  get isWhole(): boolean {
    return /^-?\d+$/.test(this.text);
  }
}

export class JsonObject {
  constructor(readonly members: readonly (readonly [key: string, value: JsonNode])[]) {}
}

export interface JsonLeniency {
  readonly singleQuotes: boolean;
  /** Whether text may hold a raw tab or line break. */
  readonly controlCharacters: boolean;
  /** Whether `NaN` and `Infinity` are numbers. */
  readonly nonFinite: boolean;
  /** Whether `007` is a number. */
  readonly leadingZeros?: boolean;
}

export const STANDARD: JsonLeniency = { singleQuotes: false, controlCharacters: false, nonFinite: false };
const FORGIVING: JsonLeniency = { singleQuotes: true, controlCharacters: true, nonFinite: false };

const NUMBER = new RegExp(`${JSON_NUMBER.source}(?![^\\s,\\]}])`, 'y');
const ZERO_PADDED = /-?0\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?![^\s,\]}])/y;
const NON_FINITE = /NaN|[+-]?Infinity|[+-]INF/y;
const WORD = /(?:true|false|null)\b/y;
const ESCAPE = /\\(?:["'\\/bfnrt]|u[\da-fA-F]{4})/y;

/** The first value in the text, or undefined where that is not valid. */
export function readJson(text: string, dialect = FORGIVING): JsonNode | undefined {
  return new Reader(text, dialect).value(0);
}

/** Each method gives undefined at a fault. Logs are full of text that is no JSON, so none throws. */
class Reader {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: JsonLeniency,
  ) {}

  value(depth: number): JsonNode | undefined {
    const first = this.peek();
    if (first === '"' || first === "'") return this.string();
    if (first === '[') return this.items(']', depth, () => this.value(depth + 1));
    if (first === '{') {
      const members = this.items('}', depth, () => this.member(depth + 1));
      return members && new JsonObject(members);
    }
    const number = this.match(NUMBER) ?? (this.dialect.nonFinite ? this.match(NON_FINITE) : undefined);
    if (number) return new JsonNumber(number.replace('INF', 'Infinity'));
    const padded = this.dialect.leadingZeros && this.match(ZERO_PADDED);
    if (padded) return new JsonNumber(padded.replace(/0+(?=\d)/, ''));
    const word = this.match(WORD);
    return word && JSON.parse(word);
  }

  private items<Item>(closer: string, depth: number, read: () => Item | undefined): Item[] | undefined {
    if (depth >= MAX_RECORD_DEPTH) return undefined;
    const items: Item[] = [];
    this.at++;
    if (this.accept(closer)) return items;
    do {
      const item = read();
      if (item === undefined) return undefined;
      items.push(item);
    } while (this.accept(','));
    return this.accept(closer) ? items : undefined;
  }

  private member(depth: number): [string, JsonNode] | undefined {
    const key = this.string();
    if (key === undefined || !this.accept(':')) return undefined;
    const value = this.value(depth);
    return value === undefined ? undefined : [key, value];
  }

  private string(): string | undefined {
    const { text, dialect } = this;
    const quote = this.peek();
    if (quote !== '"' && !(quote === "'" && dialect.singleQuotes)) return undefined;
    let content = '';
    let from = ++this.at;
    while (this.at < text.length) {
      const character = text[this.at];
      if (character === quote) return content + text.slice(from, this.at++);
      if (character === '\\') {
        content += text.slice(from, this.at);
        const escaped = this.escape();
        if (escaped === undefined) return undefined;
        content += escaped;
        from = this.at;
      } else if (character >= ' ' || dialect.controlCharacters) {
        this.at++;
      } else {
        return undefined;
      }
    }
    return undefined;
  }

  private escape(): string | undefined {
    const spelling = this.match(ESCAPE);
    if (spelling === "\\'") return this.dialect.singleQuotes ? "'" : undefined;
    return spelling && JSON.parse(`"${spelling}"`);
  }

  private peek(): string | undefined {
    while (isWhitespace(this.text.charCodeAt(this.at))) this.at++;
    return this.text[this.at];
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }
}
