import { displayWidth, escapeControls } from '../../errors/display.js';
import type { Value } from '../../values/value.js';
import type { RowWriter, WriterOptions } from '../writer.js';
import { Columns, type TextColumn } from './columns.js';
import { cutToWidth, ELLIPSIS, type Extent, fitWidths, GAP } from './fit.js';
import { isNumeral } from './numbers.js';
import { type Paint, paintFor, type Role } from './palette.js';

/** Rows are held back to learn the columns' widths, up to these bounds. */
const MAX_HELD_ROWS = 1000;
const MAX_HELD_TEXT = 1024 * 1024;
/** No text needs more code units than this for each terminal column, so the rest is not measured. */
const UNITS_PER_COLUMN = 16;

interface Cell {
  readonly text: string;
  readonly width: number;
  readonly kind: Role;
}

const NULL: Cell = { text: 'NULL', width: 4, kind: 'null' };

/** Writes an aligned table. When later rows need wider or further columns, it starts again with a header. */
export function tableWriter(options: WriterOptions): RowWriter {
  return new TableWriter(options);
}

class TableWriter implements RowWriter {
  readonly independentRows = false;
  private readonly columns: Columns;
  private readonly paint: Paint;
  private readonly names: Cell[] = [];
  /** For each column, what all the rows so far ask for. */
  private readonly extents: { width: number; hasNumber: boolean; hasText: boolean }[] = [];
  /** The columns under the last header, once there is one. */
  private shown: Extent[] | undefined = undefined;
  private hidesColumns = false;
  private held: Cell[][] = [];
  private heldText = 0;

  constructor(private readonly options: WriterOptions) {
    this.columns = new Columns(options);
    this.paint = paintFor(options.color);
  }

  /** The header waits for the first rows, which decide its widths. */
  begin(): void {}

  write(row: readonly Value[]): void {
    const cells = this.columns
      .valuesOf(row)
      .map((value, index) => this.cellOf(value, this.columns.list[index]));
    this.admitColumns();
    for (const [index, { text, width, kind }] of cells.entries()) {
      const extent = this.extents[index];
      extent.width = Math.max(extent.width, width);
      extent.hasNumber ||= kind === 'number';
      extent.hasText ||= kind === 'text';
      this.heldText += text.length;
    }
    this.held.push(cells);
    if (this.held.length >= MAX_HELD_ROWS || this.heldText >= MAX_HELD_TEXT) this.flush();
  }

  idle(): void {
    if (this.held.length > 0) this.flush();
  }

  end(): void {
    this.admitColumns();
    if (this.held.length > 0 || !this.shown) this.flush();
  }

  private admitColumns(): void {
    for (const { name } of this.columns.list.slice(this.names.length)) {
      const cell = this.measure(name, 'name');
      this.names.push(cell);
      this.extents.push({ width: Math.max(1, cell.width), hasNumber: false, hasText: false });
    }
    // Rows that came before a column did show NULL in it.
    for (const extent of this.extents.slice(this.held[0]?.length ?? this.extents.length)) {
      extent.width = Math.max(extent.width, NULL.width);
    }
  }

  private cellOf(value: Value, { type, textOf }: TextColumn): Cell {
    if (value === null) return NULL;
    const text = textOf(value);
    return this.measure(text, isNumeral(type, value, text) ? 'number' : 'text');
  }

  private measure(whole: string, kind: Role): Cell {
    const limit = (this.options.width ?? Number.POSITIVE_INFINITY) * UNITS_PER_COLUMN;
    const text = escapeControls(whole.length > limit ? whole.slice(0, limit) + ELLIPSIS : whole);
    return { text, width: displayWidth(text), kind };
  }

  private flush(): void {
    if (this.names.length === 0) {
      for (const _ of this.held) this.options.output.text('\n');
    } else {
      const columns = this.layOut();
      for (const cells of this.held) this.writeLine(cells, columns);
    }
    this.held = [];
    this.heldText = 0;
  }

  /** Settles the columns for the held rows, and writes a header unless the last one still serves. */
  private layOut(): Extent[] {
    const { width, output } = this.options;
    const wanted = this.extents.map(({ width, hasNumber, hasText }) => ({
      width,
      numeric: hasNumber && !hasText,
    }));
    const columns =
      width === undefined
        ? wanted
        : fitWidths(wanted, width).map((fitted, index) => ({ ...wanted[index], width: fitted }));
    const { shown } = this;
    this.hidesColumns = columns.length < wanted.length;
    if (
      shown?.length === columns.length &&
      shown.every((last, index) => last.width === columns[index].width)
    ) {
      return shown;
    }

    if (shown) output.text('\n');
    this.shown = columns;
    this.writeLine(this.names, columns);
    this.writeLine(columns.map(rule), columns);
    return columns;
  }

  private writeLine(cells: readonly Cell[], columns: readonly Extent[]): void {
    const parts = columns.map((column, index) => {
      const isLast = index === columns.length - 1 && !this.hidesColumns;
      return this.aligned(cells[index] ?? NULL, column, isLast);
    });
    if (this.hidesColumns) parts.push(ELLIPSIS);
    this.options.output.text(`${parts.join(GAP)}\n`);
  }

  private aligned(cell: Cell, { width, numeric }: Extent, isLast: boolean): string {
    const isCut = cell.width > width;
    const text = isCut ? cutToWidth(cell.text, width) : cell.text;
    const padding = ' '.repeat(Math.max(0, width - (isCut ? displayWidth(text) : cell.width)));
    const painted = this.paint(cell.kind, text);
    if (numeric) return padding + painted;
    return isLast ? painted : painted + padding;
  }
}

function rule({ width }: Extent): Cell {
  return { text: '─'.repeat(width), width, kind: 'rule' };
}
