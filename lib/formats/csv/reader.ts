import { isText, sameType } from '../../types/traits.js';
import { type SqlType, VARIANT } from '../../types/types.js';
import type { Value } from '../../values/value.js';
import { type ColumnPlace, cellReader, placesOf } from '../cells.js';
import type { ByteReader, ReaderOptions, TextTest, WantedField } from '../reader.js';
import { bytesMatcher } from '../scanner/bytes.js';
import type { FieldSlot, ScannedRecords } from '../scanner/copier.js';
import { END, START, WHOLE } from '../scanner/numbers.js';
import { textReaderFor } from '../scanner/text-slicer.js';
import { TEXT, Verbatim } from '../verbatim.js';
import type { CsvLayout } from './layout.js';
import { CsvRecords } from './records.js';
import { KIND, NULL_CELL, PARSED, QUOTED_WITH_PAIRS } from './scanner.js';

/** Reads the bytes from `layout.start` on. */
export function csvReader(
  layout: CsvLayout,
  fields: readonly WantedField[],
  options: ReaderOptions,
): ByteReader {
  return new CsvReader(layout, fields, placesOf(fields, layout.names), options);
}

/** Gives the current record's cells, straight from their spans wherever the scanner has found them. */
class CsvReader extends CsvRecords implements ByteReader {
  constructor(
    layout: CsvLayout,
    private readonly fields: readonly WantedField[],
    private readonly sources: readonly ColumnPlace[],
    options: ReaderOptions,
  ) {
    const columns = sources.includes('wholeRow')
      ? layout.names.keys()
      : sources.filter((source) => typeof source === 'number');
    super(layout, new Set(columns), options);
  }

  get scanned(): ScannedRecords {
    return this;
  }

  hasSeen(index: number): boolean {
    return this.sources[index] !== 'absent';
  }

  samplePaths(): string[][] {
    return this.layout.names.map((name) => [name]);
  }

  field(index: number): () => Value {
    const source = this.sources[index];
    if (source === 'absent') return () => null;
    if (source === 'wholeRow') return this.wholeRow();
    return this.column(source, this.fields[index].type);
  }

  number(index: number, slow: () => Value): () => Value {
    const cell = this.cellWhere(index, (type) => type.kind === 'cell' || sameType(type, VARIANT));
    if (cell === undefined) return slow;
    const { window } = this;
    const { numbers } = this.scanner;
    const { decimalComma } = this.options.settings;
    return () => {
      const entry = this.record + cell;
      const kind = window.ints[entry + KIND];
      if (kind === NULL_CELL || kind === PARSED) return slow();
      if (decimalComma && numbers.formAt(entry) !== WHOLE) return slow();
      return numbers.variantAt(entry) ?? slow();
    };
  }

  test(index: number, test: TextTest, slow: () => Value): () => Value {
    const cell = this.cellWhere(index, (type) => this.staysText(type));
    if (cell === undefined) return slow;
    const { window } = this;
    const matches = bytesMatcher(test);
    return () => {
      const { ints } = window;
      const entry = this.record + cell;
      const kind = ints[entry + KIND];
      const start = ints[entry + START];
      const end = ints[entry + END];
      return kind === NULL_CELL || kind >= QUOTED_WITH_PAIRS || start === end
        ? slow()
        : matches(window.bytes, start, end);
    };
  }

  verbatim(index: number): () => Value | Verbatim {
    const slow = this.field(index);
    const cell = this.cellWhere(index, isText);
    if (cell === undefined) return slow;
    const { window } = this;
    const verbatim = new Verbatim();
    return () => {
      const { ints } = window;
      const entry = this.record + cell;
      const kind = ints[entry + KIND];
      const start = ints[entry + START];
      const end = ints[entry + END];
      if (kind === NULL_CELL || kind >= QUOTED_WITH_PAIRS || start === end) return slow();
      return verbatim.pointAt(window, start, end, TEXT);
    };
  }

  slot(index: number): FieldSlot | undefined {
    const offset = this.cellWhere(index, isText);
    return offset === undefined ? undefined : { offset, isNested: false };
  }

  private staysText(type: SqlType): boolean {
    return isText(type) || (sameType(type, VARIANT) && !this.options.inferTypes);
  }

  /** Where a field's entry lies within a record's, if it is a column and its type is accepted. */
  private cellWhere(index: number, accepts: (type: SqlType) => boolean): number | undefined {
    const source = this.sources[index];
    const isAccepted = typeof source === 'number' && accepts(this.fields[index].type);
    return isAccepted ? this.scanner.cellOf(source) : undefined;
  }

  private wholeRow(): () => Value {
    const { names } = this.layout;
    const readers = names.map((_, column) => this.column(column, VARIANT));
    return () => new Map(names.map((name, column) => [name, readers[column]()]));
  }

  private column(column: number, type: SqlType): () => Value {
    return cellReader(this.text(column), { name: this.layout.names[column], type }, this.options);
  }

  private text(column: number): () => string | null {
    const { scanner, window } = this;
    const cell = scanner.cellOf(column);
    const { quote } = this.marks;
    const pair = quote + quote;
    const texts = textReaderFor(window, this.options.slices);
    return () => {
      const { ints } = window;
      const entry = this.record + cell;
      const kind = ints[entry + KIND];
      if (kind === NULL_CELL) return null;
      if (kind === PARSED) return this.parsed[column];
      const text = texts.at(ints[entry + START], ints[entry + END]);
      return kind === QUOTED_WITH_PAIRS ? text.replaceAll(pair, quote) : text;
    };
  }
}
