import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import type { Present } from '../../values/value.js';
import type { OutputBuffer } from '../output-buffer.js';
import { Columns, type TextColumn } from '../text/columns.js';
import { isNumeral } from '../text/numbers.js';
import { decoded, Verbatim } from '../verbatim.js';
import type { RowTemplate } from '../writer.js';
import { type OutputRow, printsBare, type RowWriter, type WriterOptions } from '../writer.js';
import type { CsvLayout } from './layout.js';
import { CARRIAGE_RETURN, COMMA, LINE_FEED, SEPARATORS, SPACE, TAB } from './syntax.js';

interface Style {
  readonly delimiter: number;
  /** Text that would not read back as itself without quotes. */
  readonly needsQuotes: RegExp;
  readonly forSpreadsheet: boolean;
}

/** Where a reader is still looking for the separator, any of them calls for quotes. */
const WITH_ANY_SEPARATOR = /^$|^ | $|[",;\t|\r\n]/;
/** A name that would pass for padded, or make the header pass for JSON, a comment or a `sep=` line. */
const MISLEADING_NAME = /^(?:[\s#[{]|sep=)|\s$/i;
/** Spreadsheets also take the full-width signs, and some pass over white space first. */
const FORMULA_SIGN = '[=+\\-@＝＋－＠]';
const FORMULA = new RegExp(`^(?:[\\t\\r\\n]|\\s*${FORMULA_SIGN})`);
/** A spreadsheet that expects another separator ignores our quotes, and starts a new cell at these. */
const INNER_CELL = new RegExp(`([;\\t\\r\\n][\\s"]*)(${FORMULA_SIGN})?`, 'g');

const CSV: Style = { delimiter: COMMA, needsQuotes: /^$|^[ \t]|[ \t]$|[",\r\n]/, forSpreadsheet: false };
const TSV: Style = { delimiter: TAB, needsQuotes: /^$|^ | $|["\t\r\n]/, forSpreadsheet: false };
const EXCEL: Style = { delimiter: COMMA, needsQuotes: WITH_ANY_SEPARATOR, forSpreadsheet: true };

const SEPARATOR_BYTES = new Uint8Array(256).map((_, byte) =>
  Number(SEPARATORS.includes(String.fromCharCode(byte))),
);

export function csvWriter(options: WriterOptions): RowWriter {
  return new DelimitedWriter(CSV, options);
}

export function tsvWriter(options: WriterOptions): RowWriter {
  return new DelimitedWriter(TSV, options);
}

/** CSV with a byte order mark and CRLF, in which no text can become a formula. */
export function excelWriter(options: WriterOptions): RowWriter {
  return new DelimitedWriter(EXCEL, options);
}

class DelimitedWriter implements RowWriter {
  readonly independentRows: boolean;
  readonly copies: boolean;
  private readonly columns: Columns;
  private readonly output: OutputBuffer;
  /** Records with no keys that came before any could make a header. */
  private emptyRecords = 0;

  constructor(
    private readonly style: Style,
    options: WriterOptions,
  ) {
    this.columns = new Columns(options);
    this.independentRows = this.columns.fixed;
    this.copies = this.columns.fixed && !style.forSpreadsheet;
    this.output = options.output;
  }

  get template(): RowTemplate | undefined {
    if (!this.copies) return undefined;
    const { delimiter } = this.style;
    const { list } = this.columns;
    return {
      prefixes: list.map((_, index) => (index === 0 ? '' : String.fromCharCode(delimiter))),
      suffix: '\n',
      delimiter,
      output: this.output,
      writeValue: (index, value) => this.writeCell(index, value, list.length === 1),
    };
  }

  begin(): void {
    if (this.style.forSpreadsheet) this.output.text('\ufeff');
    if (this.columns.fixed) this.writeHeader();
  }

  write(row: OutputRow): void {
    const values = this.columns.fixed ? row : this.placeRecord(row);
    if (values.length === 0) return;
    const start = this.output.length;
    try {
      this.writeValues(values);
    } catch (error) {
      this.output.length = start;
      throw error;
    }
  }

  end(): void {
    for (; this.emptyRecords > 0; this.emptyRecords--) this.endLine();
  }

  save(): [names: string[], emptyRecords: number] {
    return [this.columns.fixed ? [] : this.columns.list.map(({ name }) => name), this.emptyRecords];
  }

  resume(saved: unknown): void {
    const [names, emptyRecords] = saved as ReturnType<DelimitedWriter['save']>;
    for (const name of names) this.columns.add(name);
    this.emptyRecords = emptyRecords;
  }

  /** Matches a record's keys to the header, which the first record makes. */
  private placeRecord(row: OutputRow): OutputRow {
    const { columns } = this;
    if (columns.list.length > 0) {
      const key = columns.newKeyIn(row);
      if (key === undefined) return columns.valuesOf(row);
      const reason = `The field ${quoted(key)} has no column, because the header was made from the first row.`;
      const hint = `Name the columns in SELECT, wait for them all with ${option('allColumns', true)}, or write the rows with ${option('output', 'ndjson')}.`;
      throw rowError('UNEXPECTED_FIELD', reason, { hint });
    }
    const values = columns.valuesOf(row);
    if (values.length === 0) this.emptyRecords++;
    else {
      this.writeHeader();
      for (; this.emptyRecords > 0; this.emptyRecords--) this.writeValues(values.map(() => null));
    }
    return values;
  }

  private writeHeader(): void {
    const names = this.columns.list.map(({ name }) =>
      heading(this.style.forSpreadsheet ? defused(name) : name),
    );
    this.output.text(names.join(String.fromCharCode(this.style.delimiter)));
    this.endLine();
  }

  private writeValues(values: OutputRow): void {
    const { output } = this;
    const isAlone = values.length === 1;
    // A line of nothing, or of bare separators, would be read as no row at all.
    if (values[0] === null && values.every((value) => value === null)) output.text('""');
    for (let index = 0; index < values.length; index++) {
      if (index > 0) output.byte(this.style.delimiter);
      const value = values[index];
      if (value !== null) this.writeCell(index, value, isAlone);
    }
    this.endLine();
  }

  private writeCell(index: number, value: Present | Verbatim, isAlone: boolean): void {
    if (value instanceof Verbatim && this.copied(value, isAlone)) return;
    this.writeValue(decoded(value) as Present, this.columns.list[index], isAlone);
  }

  /** Copies a value that needs no quotes. JSON with no quote in it is spelt in a cell as it is in JSON. */
  private copied(value: Verbatim, isAlone: boolean): boolean {
    const { bytes, start, end } = value;
    if (start === end || bytes[start] === SPACE || bytes[end - 1] === SPACE) return false;
    return !(isAlone && holdsSeparator(value)) && this.output.copyUnless(value, this.style.delimiter);
  }

  private writeValue(value: Present, { type, textOf }: TextColumn, isAlone: boolean): void {
    const { style } = this;
    if (typeof value === 'number' && printsBare(type) && Number.isFinite(value)) {
      this.output.number(value);
      return;
    }
    const plain = textOf(value);
    const text = style.forSpreadsheet && !isNumeral(type, value, plain) ? defused(plain) : plain;
    // A header of one column shows no separator, so a reader looks for one in the rows.
    const needsQuotes = isAlone ? WITH_ANY_SEPARATOR : style.needsQuotes;
    this.output.text(needsQuotes.test(text) ? inQuotes(text) : text);
  }

  private endLine(): void {
    if (this.style.forSpreadsheet) this.output.byte(CARRIAGE_RETURN);
    this.output.byte(LINE_FEED);
  }
}

/** A header line under which a source's records read as they did in the source. */
export function csvHeaderOf({ names, delimiter, padded, maxCells }: CsvLayout): string {
  const trailing = delimiter.repeat(maxCells - names.length);
  return names.map(heading).join(padded ? `${delimiter} ` : delimiter) + trailing;
}

function heading(name: string): string {
  return WITH_ANY_SEPARATOR.test(name) || MISLEADING_NAME.test(name) ? inQuotes(name) : name;
}

function inQuotes(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** An apostrophe makes a spreadsheet take what follows as text. */
function defused(text: string): string {
  const guarded = text.replace(INNER_CELL, (whole, start, sign) => (sign ? `${start}'${sign}` : whole));
  return FORMULA.test(text) ? `'${guarded}` : guarded;
}

function holdsSeparator({ bytes, start, end }: Verbatim): boolean {
  for (let at = start; at < end; at++) if (SEPARATOR_BYTES[bytes[at]] === 1) return true;
  return false;
}
