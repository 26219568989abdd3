// The copier makes entries, and rows of JSON or CSV, straight from a scanner's slots, in WebAssembly. That is
// several times as fast as JavaScript, and no thread must wait for V8 to optimise it. It declines a row
// with any odd value, which its plain twins then write.
import type { Value } from '../../values/value.js';
import type { InputWindow } from '../input-window.js';
import { OutputBuffer } from '../output-buffer.js';
import { PADDING, TEXT, Verbatim } from '../verbatim.js';
import { END, FORM, NUMBER, START, UNREAD } from './numbers.js';

type Copy = (recipe: number, first: number, last: number) => number;

export interface CopierExports {
  readonly copyEntries: Copy;
  readonly copyRows: Copy;
}

/** A reader's records, as its scanner has left them. Positions are in the window's `ints`. */
export interface ScannedRecords {
  readonly window: InputWindow;
  readonly isJson: boolean;
  readonly recordLength: number;
  /** Present while the current record is the scanner's. */
  readonly copier: CopierExports | undefined;
  /** It changes with each batch. */
  readonly batch: number;
  /** The current record's slots. It may be moved on, as far as `lastPlainRecord`. */
  record: number;
  /** The last record of the batch up to which the reader need look at none. */
  readonly lastPlainRecord: number;
}

/** Where a field lies within a scanned record. */
export interface FieldSlot {
  readonly offset: number;
  readonly isNested: boolean;
}

// What follows is laid out as in assembly/copy-layout.ts.
const [GIVEN, NESTED] = [1, 2];
export const [AS_DOUBLE, AS_NUMBER, DESCENDING, NULLS_LAST] = [4, 8, 16, 32];
export const [SPELLS, MATCHES, UNTYPED, NULL_MATCHES, EDITED] = [64, 128, 256, 512, 1024];
/** The form of a given value that is copied as it is. */
export const READY = 3;
const [NULL_KIND, NUMBER_KIND] = [4, 5];
const [AT, CUTOFF, CUTOFF_END] = [0, 8, 9];
const [RECIPE_LENGTH, PART_LENGTH, SLOT_LENGTH] = [16, 4, 8];
const KIND = 2;

const CUTOFF_WORDS = 8;
const GIVEN_SIZE = 16 * 1024;
const [TRUE, FALSE] = ['true', 'false'].map((text) => Object.assign(new Verbatim(text), { form: READY }));

export interface Part {
  /** Without one, its value is given for each row. */
  readonly slot: FieldSlot | undefined;
  /** Its place among the given values. */
  readonly given: number;
  readonly flags: number;
  readonly prefix?: string;
}

export type Recipe =
  | {
      readonly makes: 'entries';
      readonly keyParts: number;
      readonly orderParts: number;
      readonly isHashed: boolean;
    }
  | {
      readonly makes: 'rows';
      readonly delimiter: number;
      readonly suffix: string;
      readonly dropped?: readonly string[];
      readonly added?: readonly string[];
    };

/** One recipe, with room for the rows that it has made. */
export class Copier {
  /** The bytes that it has made, from `start` on in the window. */
  length = 0;
  readonly start: number;
  private readonly window: InputWindow;
  private readonly makesRows: boolean;
  private readonly recipe: number;
  private readonly slots: number;
  private readonly givenStart: number;
  private readonly given = new OutputBuffer();

  /** Undefined where the window has no room for one more. */
  static for(
    records: ScannedRecords,
    recipe: Recipe,
    parts: readonly Part[],
    room: number,
  ): Copier | undefined {
    const { suffix = '', dropped = [], added = [] } = recipe.makes === 'rows' ? recipe : {};
    const listed = (names: readonly string[]): string =>
      names.map((name) => String.fromCharCode(name.length) + name).join('');
    const texts = [...parts.map(({ prefix = '' }) => prefix), suffix, listed(dropped), listed(added)];
    const tables = 4 * (RECIPE_LENGTH + CUTOFF_WORDS + parts.length * (PART_LENGTH + SLOT_LENGTH));
    const address = records.window.claim(tables + GIVEN_SIZE + room + Buffer.byteLength(texts.join('')));
    return address === undefined ? undefined : new Copier(records, recipe, parts, address, room, texts);
  }

  private constructor(
    readonly records: ScannedRecords,
    recipe: Recipe,
    parts: readonly Part[],
    address: number,
    room: number,
    texts: readonly string[],
  ) {
    const { window, recordLength, isJson } = records;
    const partAt = (index: number): number => address + 4 * (RECIPE_LENGTH + index * PART_LENGTH);
    const cutoff = partAt(parts.length);
    this.window = window;
    this.makesRows = recipe.makes === 'rows';
    this.recipe = address / 4;
    this.slots = cutoff / 4 + CUTOFF_WORDS;
    this.givenStart = 4 * (this.slots + parts.length * SLOT_LENGTH);
    this.start = this.givenStart + GIVEN_SIZE;

    let free = this.start + room;
    const spans = texts.map((text) => {
      const start = free;
      free += window.bytes.write(text, start);
      return [start, free];
    });
    for (const [index, { slot, given, flags }] of parts.entries()) {
      const place = slot
        ? [4 * slot.offset, flags | (slot.isNested ? NESTED : 0)]
        : [4 * (this.slots + given * SLOT_LENGTH), flags | GIVEN];
      window.ints.set([...place, ...spans[index]], partAt(index) / 4);
    }
    const [suffix, dropped, added] = spans.slice(parts.length);
    const { keyParts = 0, orderParts = 0, isHashed = false } = recipe.makes === 'entries' ? recipe : {};
    window.ints.set(
      [
        ...[this.start, this.start + room, 4 * recordLength, Number(isJson)],
        ...[keyParts, keyParts + orderParts, parts.length].map(partAt),
        ...[Number(isHashed), cutoff, cutoff, recipe.makes === 'rows' ? recipe.delimiter : 0],
        ...[...suffix, ...dropped, added[1]],
      ],
      this.recipe,
    );
  }

  /** Takes the values that no slot holds, for the next row. False says that one is odd. */
  give(values: readonly (Value | Verbatim)[]): boolean {
    const { given, window } = this;
    // A window that grows leaves its old views empty.
    if (given.words.length !== window.ints.length) given.use(window.bytes.buffer);
    given.length = this.givenStart;
    for (let index = 0; index < values.length; index++)
      if (!this.giveOne(this.slots + index * SLOT_LENGTH, values[index])) return false;
    return true;
  }

  /** Makes the rows of up to `most` records from the current one on, moves to the last, and counts them. */
  copy(most: number): number {
    const { records, recipe } = this;
    const { copier, record, recordLength } = records;
    if (!copier || most === 0) return 0;
    const last = most === 1 ? record : Math.min(records.lastPlainRecord, record + (most - 1) * recordLength);
    const { ints } = this.window;
    ints[recipe + AT] = this.start + this.length;
    const count = this.makesRows
      ? copier.copyRows(4 * recipe, 4 * record, 4 * last)
      : copier.copyEntries(4 * recipe, 4 * record, 4 * last);
    this.length = ints[recipe + AT] - this.start;
    if (count > 1) records.record = record + (count - 1) * recordLength;
    return count;
  }

  /** From now on, an entry whose key surely comes after this one is counted and not made. */
  cutOffAt(key: Int32Array | undefined): void {
    const { ints } = this.window;
    const words = key?.subarray(0, CUTOFF_WORDS) ?? [];
    ints.set(words, ints[this.recipe + CUTOFF] / 4);
    ints[this.recipe + CUTOFF_END] = ints[this.recipe + CUTOFF] + 4 * words.length;
  }

  /** Hands over what it has made. */
  moveTo(output: OutputBuffer): void {
    if (this.length > 0) output.append(this.window.bytes.subarray(this.start, this.start + this.length));
    this.length = 0;
  }

  private giveOne(slot: number, value: Value | Verbatim): boolean {
    const { given } = this;
    const { ints, doubles } = this.window;
    const start = given.length;
    const room = this.start - start - PADDING;
    const bytes = typeof value === 'boolean' ? (value ? TRUE : FALSE) : value;
    let kind = NULL_KIND;
    if (typeof value === 'number') {
      kind = NUMBER_KIND;
      doubles[(slot + NUMBER) >> 1] = value;
    } else if (typeof value === 'string') {
      if (3 * value.length > room || !given.wellFormedText(value)) return false;
      kind = TEXT;
    } else if (bytes instanceof Verbatim) {
      if (bytes.end - bytes.start > room) return false;
      given.copy(bytes);
      kind = bytes.form;
    } else if (value !== null) {
      return false;
    }
    ints[slot + START] = start;
    ints[slot + END] = given.length;
    ints[slot + KIND] = kind;
    ints[slot + FORM] = UNREAD;
    return true;
  }
}
