import { option } from '../../errors/option-names.js';
import { isText, sameType } from '../../types/traits.js';
import { type Field, type SqlType, VARIANT } from '../../types/types.js';
import { toVariant } from '../../values/cast/to-variant.js';
import { declaredReader } from '../../values/declared.js';
import type { Present, Value } from '../../values/value.js';
import { type ColumnPlace, cellReader, placesOf } from '../cells.js';
import { refuseRow } from '../problems.js';
import type { ByteReader, ReaderOptions, TextTest, WantedField } from '../reader.js';
import { bytesMatcher } from '../scanner/bytes.js';
import { TEXT, Verbatim } from '../verbatim.js';
import type { LinePattern } from './expression.js';
import { LineRecords } from './records.js';
import { LogScanner } from './scanner.js';
import { ABSENT, LineSpans, type LogSyntax } from './spans.js';

/** Reads lines that each have the same columns. */
abstract class ColumnsReader extends LineRecords implements ByteReader {
  protected readonly places: readonly ColumnPlace[];

  constructor(
    private readonly names: readonly string[],
    protected readonly fields: readonly WantedField[],
    options: ReaderOptions,
  ) {
    super(options);
    this.places = placesOf(fields, names);
  }

  abstract next(): boolean;

  protected abstract column(column: number, wanted: Field): () => Value;

  hasSeen(index: number): boolean {
    return this.places[index] !== 'absent';
  }

  samplePaths(): string[][] {
    return this.names.map((name) => [name]);
  }

  field(index: number): () => Value {
    const { names } = this;
    const place = this.places[index];
    if (place === 'absent') return () => null;
    if (place !== 'wholeRow')
      return this.column(place, { name: names[place], type: this.fields[index].type });
    const readers = names.map((name, column) => this.column(column, { name, type: VARIANT }));
    return () => new Map(names.map((name, column) => [name, readers[column]()]));
  }

  protected cell(readText: () => string | null, wanted: Field): () => Value {
    const { nullText } = this.options;
    const readUnlessNull = (): string | null => {
      const text = readText();
      return text === nullText ? null : text;
    };
    return cellReader(nullText === undefined ? readText : readUnlessNull, wanted, this.options);
  }

  protected refuse(reason: string): never {
    const skip = `${option('onError', 'skip')} leaves such lines out.`;
    const joining = `If it continues the line before it, pass ${option('recordStart')}. `;
    const hint = this.options.recordStart === undefined ? joining + skip : skip;
    refuseRow({ code: 'MALFORMED_LINE', reason, hint });
  }
}

/** Reads the named groups of a regular expression. */
export class PatternReader extends ColumnsReader {
  private readonly texts: string[] = [];
  /** The columns that are read. A match is good only until the same expression's next search. */
  private readonly wanted = new Set<number>();

  constructor(
    private readonly pattern: LinePattern,
    fields: readonly WantedField[],
    options: ReaderOptions,
  ) {
    super(pattern.names, fields, options);
  }

  next(): boolean {
    if (!this.nextFilledRecord()) return false;
    const { regex, groups } = this.pattern;
    const match =
      regex.first(this.textAt(this.start, this.stop)) ?? this.refuse('The line does not match the pattern.');
    for (const column of this.wanted) this.texts[column] = match.group(groups[column]);
    return true;
  }

  protected column(column: number, wanted: Field): () => Value {
    this.wanted.add(column);
    return this.cell(() => this.texts[column] || null, wanted);
  }
}

/** Reads a well-known log on its bytes. A column is decoded only if its value is needed. */
export class LogReader extends ColumnsReader {
  private readonly found: LineSpans;
  private readonly scanner: LogScanner | undefined;

  constructor(
    private readonly syntax: LogSyntax,
    fields: readonly WantedField[],
    options: ReaderOptions,
  ) {
    super(
      syntax.columns.map(({ name }) => name),
      fields,
      options,
    );
    this.found = new LineSpans(syntax.columns.length);
    const scans = syntax.afterScanner && options.scanner && options.recordStart === undefined;
    this.scanner = scans ? new LogScanner(this.window, options.maxRecordSize) : undefined;
  }

  override restart(offset: number, line: number): void {
    super.restart(offset, line);
    this.scanner?.dropBatch();
  }

  next(): boolean {
    const { syntax, scanner } = this;
    const lineEnd = scanner && this.isAtNewLine ? scanner.next(this.found) : 0;
    if (lineEnd > 0) {
      syntax.afterScanner?.(this.found);
      return this.take(lineEnd, 1);
    }
    if (!(syntax.keepsBlankLines ? this.nextRecord() : this.nextFilledRecord())) return false;
    if (syntax.split(this.found.begin(this.window, this.start, this.stop))) return true;
    this.refuse(`The line is not ${syntax.description}.`);
  }

  test(index: number, test: TextTest, slow: () => Value): () => Value {
    const matches = bytesMatcher(test);
    return this.onBytes(index, slow, (start, end) => matches(this.window.bytes, start, end));
  }

  verbatim(index: number): () => Value | Verbatim {
    const verbatim = new Verbatim();
    return this.onBytes<Value | Verbatim>(index, this.field(index), (start, end) =>
      verbatim.pointAt(this.window, start, end, TEXT),
    );
  }

  protected column(column: number, wanted: Field): () => Value {
    const { found, window } = this;
    found.wanted |= 1 << column;
    const { read, type } = this.syntax.columns[column];
    if (!read || isText(wanted.type)) return this.cell(() => this.text(column), wanted);
    const convert = this.converter(type, wanted.type);
    return () => {
      const start = found.startOf(column);
      return start === ABSENT ? null : convert(read(window.bytes, start, found.endOf(column)));
    };
  }

  private text(column: number): string | null {
    const { found } = this;
    if (found.startOf(column) === ABSENT) return null;
    const text = this.textAt(found.startOf(column), found.endOf(column));
    return found.escaped & (1 << column) ? text.replace(/\\(["\\])/g, '$1') : text;
  }

  private converter(own: SqlType, wanted: SqlType): (value: Present) => Value {
    if (sameType(own, wanted)) return (value) => value;
    const { settings } = this.options;
    const [wrap, read] = [toVariant(own, settings), declaredReader(wanted, settings)];
    return (value) => read(wrap(value));
  }

  /** Gives `fast` the field's bytes wherever they are just its text. */
  private onBytes<Result>(
    index: number,
    slow: () => Result,
    fast: (start: number, end: number) => Result,
  ): () => Result {
    const { found, options } = this;
    const column = this.places[index];
    const isAsSpelt = options.scanner && options.recordStart === undefined && options.nullText === undefined;
    if (typeof column !== 'number' || !isText(this.fields[index].type) || !isAsSpelt) return slow;
    found.wanted |= 1 << column;
    return () => {
      const start = found.startOf(column);
      const end = found.endOf(column);
      return start === ABSENT || start === end || found.escaped !== 0 ? slow() : fast(start, end);
    };
  }
}
