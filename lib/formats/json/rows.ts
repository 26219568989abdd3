import { counted, excerpt } from '../../errors/display.js';
import { isRowError, rowError, runError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { VARIANT } from '../../types/types.js';
import { OPEN_ARRAY } from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import type { Value, VariantArray } from '../../values/value.js';
import { arrayIn, textIn, variantAt } from '../../values/variant.js';
import { type ColumnPlace, fieldReader, placesOf } from '../cells.js';
import { nameColumns, positionalName, warnOfRepeatedHeader } from '../csv/names.js';
import type { StreamInput, StreamLayout } from '../format.js';
import { InputWindow } from '../input-window.js';
import type { InputOptions } from '../options.js';
import { invalidEncoding, refuseRow } from '../problems.js';
import { type ByteReader, type ReaderOptions, textOrBytes, type WantedField } from '../reader.js';
import { namedBySchema } from '../schema.js';
import { Framer } from './framer.js';

export interface RowsLayout extends StreamLayout {
  readonly names: readonly string[];
}

/** Records that are JSON arrays, a line each or in one outer array. */
export const jsonRowsInput: StreamInput<RowsLayout> = {
  access: 'stream',
  inspect(head, ended, options) {
    const rows = new Rows(options);
    rows.reserve(head.length).set(head);
    rows.commit(head.length);
    if (ended) rows.end();
    try {
      if (rows.nextRow()) return layoutOf(rows, options);
    } catch (error) {
      throw isRowError(error)
        ? runError(error.code, error.reason, { hint: error.hint, line: rows.line })
        : error;
    }
    return ended ? 'empty' : undefined;
  },
  reader: (layout, fields, options) => new RowsReader(layout, fields, options),
};

function layoutOf(rows: Rows, options: InputOptions): RowsLayout {
  const hasHeader = options.header !== false;
  const { names, notes } = hasHeader
    ? nameColumns(rows.values.map((value) => (value === null ? '' : headingOf(value, rows))))
    : {
        names: namedBySchema(
          rows.values.map((_, index) => positionalName(index)),
          options,
        ),
        notes: [],
      };
  return {
    format: 'json-rows',
    names,
    columns: names.map((name) => ({ name, type: VARIANT })),
    output: 'ndjson',
    notes,
    header: hasHeader ? String(rows.raw()) : JSON.stringify(names),
    // The header may lie within the outer array, so a reader must pass it for itself.
    start: { offset: 0, line: 1 },
    splittable: true,
    opener: OPEN_ARRAY,
  };
}

function headingOf(value: NonNullable<VariantArray[number]>, rows: Rows): string {
  const name = textIn(value);
  if (name !== undefined) return name;
  const reason = `The first row is the header, so it must hold only names, and it is ${excerpt(String(rows.raw()))}.`;
  throw rowError('MALFORMED_JSON', reason, { hint: `If it is data, pass ${option('header', false)}.` });
}

/** Steps through the arrays. */
class Rows {
  values: VariantArray = [];
  protected readonly window = new InputWindow(0);
  protected readonly framer: Framer;

  constructor({ maxRecordSize }: InputOptions) {
    this.framer = new Framer(this.window, maxRecordSize, OPEN_ARRAY);
  }

  get line(): number {
    return this.framer.record.line;
  }

  raw(): string | Buffer {
    const { start, end } = this.framer.record;
    return textOrBytes(this.window.bytes.subarray(start, end));
  }

  reserve(size: number): Buffer {
    return this.window.reserve(size);
  }

  commit(length: number): void {
    this.window.commit(length);
  }

  end(): void {
    this.window.ended = true;
  }

  /** Gives the row's text, if a whole one has come. */
  nextRow(): string | undefined {
    if (!this.framer.seek() || !this.framer.frame()) return undefined;
    this.framer.take();
    const text = this.raw();
    if (typeof text !== 'string') refuseRow(invalidEncoding());
    const row = parseJson(text);
    const values = row === null ? undefined : arrayIn(row);
    if (!values) {
      const hint = text.startsWith('{') ? `For objects, pass ${option('input', 'ndjson')}.` : undefined;
      throw rowError('NOT_AN_ARRAY', `A row must be a JSON array, and this is ${excerpt(text)}.`, { hint });
    }
    this.values = values;
    return text;
  }
}

class RowsReader extends Rows implements ByteReader {
  private readonly places: readonly ColumnPlace[];
  private isAtHeader: boolean;

  constructor(
    private readonly layout: RowsLayout,
    private readonly fields: readonly WantedField[],
    private readonly options: ReaderOptions,
  ) {
    super(options);
    this.places = placesOf(fields, layout.names);
    this.isAtHeader = options.header !== false;
  }

  get offset(): number {
    return this.framer.offset;
  }

  get nextLine(): number {
    return this.framer.line;
  }

  get resumable(): boolean {
    return this.framer.resumable;
  }

  restart(offset: number, line: number): void {
    this.framer.restart(offset, line);
    this.isAtHeader = offset === 0 && this.options.header !== false;
  }

  next(): boolean {
    for (let text = this.nextRow(); text !== undefined; text = this.nextRow()) {
      if (text !== this.layout.header || this.options.header === false) return this.checkWidth();
      if (!this.isAtHeader) warnOfRepeatedHeader();
      this.isAtHeader = false;
    }
    return false;
  }

  hasSeen(index: number): boolean {
    return this.places[index] !== 'absent';
  }

  samplePaths(): string[][] {
    return this.layout.names.map((name) => [name]);
  }

  field(index: number): () => Value {
    const { names } = this.layout;
    const { path } = this.fields[index];
    const place = this.places[index];
    if (place === 'absent') return () => null;
    if (place === 'wholeRow')
      return () => new Map(names.map((name, column) => [name, this.values[column] ?? null]));
    const within = path.slice(1);
    return fieldReader(
      () => variantAt(this.values[place] ?? null, within),
      this.fields[index],
      this.options.settings,
    );
  }

  private checkWidth(): true {
    const [width, columns] = [this.values.length, this.layout.names.length];
    if (width === columns || (width < columns && this.options.ragged)) return true;
    const reason = `The row has ${counted(width, 'value')}, but the input has ${counted(columns, 'column')}.`;
    const hint = width < columns ? `${option('ragged', true)} reads missing values as NULL.` : undefined;
    throw rowError('NUM_COLUMNS_MISMATCH', reason, { hint });
  }
}
