/** One record of CSV as Spark's functions spell it: `\` escapes a quote, and a line break is plain text. */
import type { Options } from './options.js';

export const DIALECT_OPTIONS = [
  'sep',
  'delimiter',
  'quote',
  'escape',
  'nullValue',
  'emptyValue',
  'ignoreLeadingWhiteSpace',
  'ignoreTrailingWhiteSpace',
];

/** Stands in for a quote or an escape that the options turn off. */
const NONE = '\0';

function character(options: Options, name: string, usual: string): string {
  const text = options.text(name) ?? usual;
  if (text.length > 1) throw options.invalid(name, 'one character');
  return text || NONE;
}

function isBlank(text: string, at: number): boolean {
  return text.charCodeAt(at) <= 0x20;
}

export class CsvDialect {
  readonly separator: string;
  private readonly quote: string;
  private readonly escaper: string;
  private readonly trimsStart: boolean;
  private readonly trimsEnd: boolean;

  /** Unless told otherwise, Spark trims the fields that it writes but not those that it reads. */
  constructor(options: Options, use: 'reading' | 'writing') {
    const separator = options.text('sep') ?? options.text('delimiter') ?? ',';
    if (separator === '') throw options.invalid('sep', 'one character or more');
    this.separator = separator.replace(/\\([t\\])/g, (_, escaped) => (escaped === 't' ? '\t' : escaped));
    this.quote = character(options, 'quote', '"');
    this.escaper = character(options, 'escape', '\\');
    this.trimsStart = options.flag('ignoreLeadingWhiteSpace', use === 'writing');
    this.trimsEnd = options.flag('ignoreTrailingWhiteSpace', use === 'writing');
  }

  /** A record's fields. An empty one is NULL unless it is in quotes. */
  split(text: string): (string | null)[] {
    const fields: (string | null)[] = [];
    for (let at = 0; at <= text.length; ) {
      const start = this.trimsStart ? this.pastBlanks(text, at) : at;
      const [field, end] =
        text[start] === this.quote ? this.quotedField(text, start) : this.plainField(text, start);
      fields.push(field);
      at = end + this.separator.length;
    }
    return fields;
  }

  trimmed(text: string): string {
    let [start, end] = [0, text.length];
    while (this.trimsStart && start < end && isBlank(text, start)) start++;
    while (this.trimsEnd && start < end && isBlank(text, end - 1)) end--;
    return text.slice(start, end);
  }

  needsQuotes(field: string): boolean {
    return field.includes(this.separator) || field.includes(this.quote) || /[\r\n]/.test(field);
  }

  inQuotes(field: string): string {
    const { quote, escaper } = this;
    const escaped = Array.from(field, (part) => (part === quote || part === escaper ? escaper + part : part));
    return quote + escaped.join('') + quote;
  }

  private plainField(text: string, start: number): [field: string | null, end: number] {
    const end = this.fieldEnd(text, start);
    return [this.trimmed(text.slice(start, end)) || null, end];
  }

  private quotedField(text: string, start: number): [field: string, end: number] {
    const { quote, escaper } = this;
    let field = '';
    for (let at = start + 1; at < text.length; at++) {
      if (text[at] === escaper && (text[at + 1] === quote || text[at + 1] === escaper)) {
        at++;
      } else if (text[at] === quote) {
        const end = this.fieldEnd(text, at + 1);
        // A quote that does not end the field shows that the first one was plain text too.
        return [this.pastBlanks(text, at + 1) === end ? field : quote + field + text.slice(at, end), end];
      }
      field += text[at];
    }
    return [field, text.length];
  }

  private fieldEnd(text: string, from: number): number {
    const end = text.indexOf(this.separator, from);
    return end < 0 ? text.length : end;
  }

  private pastBlanks(text: string, from: number): number {
    let at = from;
    while (isBlank(text, at) && !text.startsWith(this.separator, at)) at++;
    return at;
  }
}
