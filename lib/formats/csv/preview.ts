import { runError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { isUtf8 } from '../../platform/utf8.js';
import type { InputOptions } from '../options.js';
import type { Problem } from '../problems.js';
import { parseCells, spellingsAt } from './cells.js';
import { RecordFramer } from './framer.js';
import { type Marks, marksOf, WHITESPACE } from './marks.js';
import { framingProblem, separatorName } from './problems.js';
import { CARRIAGE_RETURN, findLineEnd, LINE_FEED, SEPARATORS } from './syntax.js';

/** Thrown to unwind the search for the header when it runs out of bytes. */
export const MORE_BYTES = Symbol('more bytes');

/** A record past this size says nothing about the header above it, and is not waited for. */
const LOOKAHEAD_SIZE = 1024 * 1024;
/** Bounds the memory that a line of nothing but separators can take. */
const MAX_COLUMNS = 1_000_000;

export interface HeadPosition {
  readonly offset: number;
  readonly line: number;
}

/** A record near the start of a source, split at one delimiter. */
export interface Row extends HeadPosition {
  /** The line end that follows it. */
  readonly end: HeadPosition;
  readonly text: string;
  readonly delimiter: string;
  /** Without their quotes and padding. */
  readonly cells: readonly string[];
  /** Whether it has a space after each separator. */
  readonly padded: boolean;
  /** Whether a blank line comes just before it. */
  readonly afterGap: boolean;
  readonly validUtf8: boolean;
  readonly problem: Problem | undefined;
}

interface Framed extends HeadPosition {
  readonly framer: RecordFramer;
}

/** The number of cells up to the last that is not empty. */
export function usedWidth(row: Row): number {
  return row.cells.findLastIndex((cell) => cell !== '') + 1;
}

/** Whether `row` has the cells that `header` calls for, give or take separators at the end of either. */
export function fits(header: Row, row: Row): boolean {
  return row.cells.length >= usedWidth(header) && usedWidth(row) <= header.cells.length;
}

/** Reads a source's first rows as they are asked for. What it gives never depends on the bytes to come. */
export class Preview {
  /** The delimiter, where it is known. Otherwise each row is split at the one that suits it. */
  delimiter: string | undefined = undefined;

  private readonly maxRecordSize: number;
  private readonly marks: Marks;

  constructor(
    private readonly bytes: Buffer,
    private readonly ended: boolean,
    options: InputOptions,
  ) {
    this.maxRecordSize = options.maxRecordSize;
    this.marks = marksOf(options);
  }

  /** The line end that follows `place`, whatever quotes there are. */
  endOfLine({ offset, line }: HeadPosition): HeadPosition {
    const limit = offset + this.maxRecordSize + 1;
    const end = findLineEnd(this.bytes, offset, Math.min(limit, this.bytes.length));
    if (end === limit) {
      const { code, reason, hint } = framingProblem('tooLarge', this.maxRecordSize);
      throw runError(code, reason, { hint, line });
    }
    this.expectByteAt(end);
    return { offset: end, line };
  }

  /** The start of the line after a line end. */
  past({ offset, line }: HeadPosition): HeadPosition {
    if (offset === this.bytes.length) return { offset, line };
    const atReturn = this.bytes[offset] === CARRIAGE_RETURN;
    if (atReturn) this.expectByteAt(offset + 1);
    return { offset: offset + (atReturn && this.bytes[offset + 1] === LINE_FEED ? 2 : 1), line: line + 1 };
  }

  /** The first row from `place` on that is not blank, split at each delimiter that suits it best. */
  readings(place: HeadPosition, sizeLimit = this.maxRecordSize): Row[] {
    const framed = this.frame(place, this.delimiter ? [this.delimiter] : SEPARATORS, sizeLimit);
    if (!framed) return [];
    const found = this.delimiter ? [this.delimiter] : this.separatorsIn(framed);
    if (found.length < 2) return [this.split(framed, found[0] ?? SEPARATORS[0], place)];

    const rows = found.map((delimiter) =>
      this.split(this.frame(framed, [delimiter], sizeLimit) ?? framed, delimiter, place),
    );
    const borneOut = rows.filter((row) => {
      const next = this.rowUnder(row);
      return next && fits(row, next);
    });
    // Text often holds the other separators, and hardly ever a tab.
    const tabbed = borneOut.filter((row) => row.delimiter === '\t');
    if (tabbed.length > 0) return tabbed;
    return borneOut.length > 0 ? widest(borneOut) : widest(rows).slice(0, 1);
  }

  /** The readings of the row after `row`, if it is sound. */
  readingsAfter(row: Row): Row[] {
    return this.readings(this.past(row.end), this.lookaheadSize).filter(({ problem }) => !problem);
  }

  /** The row after `header`, split as `header` is, if it is sound. */
  rowUnder(header: Row): Row | undefined {
    if (header.problem) return undefined;
    const place = this.past(header.end);
    const framed = this.frame(place, [header.delimiter], this.lookaheadSize);
    const row = framed && this.split(framed, header.delimiter, place);
    return row?.problem ? undefined : row;
  }

  private get lookaheadSize(): number {
    return Math.min(LOOKAHEAD_SIZE, this.maxRecordSize);
  }

  private expectByteAt(offset: number): void {
    if (offset >= this.bytes.length && !this.ended) throw MORE_BYTES;
  }

  private frame(
    from: HeadPosition,
    delimiters: readonly string[],
    maxRecordSize: number,
  ): Framed | undefined {
    const { bytes, ended, marks } = this;
    const framer = new RecordFramer({
      delimiters,
      marks,
      padded: true,
      maxRecordSize,
      maxCells: MAX_COLUMNS,
    });
    for (let { offset, line } = from; ; framer.reset()) {
      if (!framer.frame(bytes, offset, bytes.length, ended)) throw MORE_BYTES;
      if (framer.fault || !framer.blank) return { offset, line, framer };
      if (offset + framer.length === bytes.length) return undefined;
      ({ offset, line } = this.past({ offset: offset + framer.length, line }));
    }
  }

  /** What lies between each cell and the next: a separator, with any padding. */
  private gapsIn({ offset, framer: { spans } }: Framed): string[] {
    return spellingsAt(this.bytes, offset, spans.slice(1, -1));
  }

  private separatorsIn(framed: Framed): string[] {
    const gaps = framed.framer.fault ? [] : this.gapsIn(framed);
    return SEPARATORS.filter((separator) => gaps.some((gap) => gap.includes(separator)));
  }

  private split(framed: Framed, delimiter: string, from: HeadPosition): Row {
    const { offset, line, framer } = framed;
    const { quote } = this.marks;
    const bytes = this.bytes.subarray(offset, offset + framer.length);
    const problem = this.problemIn(framer, delimiter);
    const spellings = problem ? [] : spellingsAt(bytes, 0, framer.spans);
    const spaced = (problem ? [] : this.gapsIn(framed)).map((gap) => !gap.endsWith(delimiter));
    // Many writers leave the space out before a quote or an empty cell.
    const excused = (index: number): boolean => ['', quote].includes(spellings[index + 1].charAt(0));
    return {
      offset,
      line,
      end: { offset: offset + framer.length, line: line + framer.breaks },
      text: problem ? '' : bytes.toString(),
      delimiter,
      cells: parseCells(
        spellings.map((spelling) => (quote && spelling.includes(quote) ? spelling : spelling.trim())),
        delimiter,
        this.marks,
      ),
      padded:
        delimiter !== WHITESPACE &&
        spaced.includes(true) &&
        spaced.every((hasSpace, index) => hasSpace || excused(index)),
      afterGap: offset > from.offset,
      validUtf8: isUtf8(bytes),
      problem,
    };
  }

  private problemIn({ fault, cellCount }: RecordFramer, delimiter: string): Problem | undefined {
    if (fault) return framingProblem(fault, this.maxRecordSize);
    if (cellCount <= MAX_COLUMNS) return undefined;
    return {
      code: 'RECORD_TOO_LARGE',
      reason: `The record has ${cellCount} cells; the limit is ${MAX_COLUMNS}.`,
      hint: `If the ${separatorName(delimiter)} does not separate cells, pass ${option('delimiter')}.`,
    };
  }
}

function widest(rows: readonly Row[]): Row[] {
  const most = Math.max(...rows.map((row) => row.cells.length));
  return rows.filter((row) => row.cells.length === most);
}
