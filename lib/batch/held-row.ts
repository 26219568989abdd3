import { type Cursor, textOrBytes } from '../formats/reader.js';
import { JSON_TEXT, Verbatim } from '../formats/verbatim.js';
import type { Value } from '../values/value.js';
import { hasFlag, KEY, keySizeOf, ORDINAL, ORIGIN, SHAPE, SIZE, STATE } from './entry.js';
import { hostSizeOf } from './heap-size.js';
import { type EntrySink, Page } from './page.js';
import {
  attach,
  NULL_HEAD,
  readValue,
  readValues,
  skipValue,
  TAG_BITS,
  TAG_MASK,
  writeBinary,
  writeValue,
} from './values.js';

const ALL_NULL = new Page();
ALL_NULL.open();
ALL_NULL.closeKey(0);
ALL_NULL.word(NULL_HEAD);

/** A cursor over an entry's values, and after them any that an operator has computed for it. */
export class HeldRow implements Cursor {
  page = ALL_NULL;
  at = 0;
  /** The position after its last stored value. */
  end = 0;
  readonly computed: Value[];
  private readonly positions: Int32Array;

  constructor(
    readonly width: number,
    computedWidth = 0,
  ) {
    this.positions = new Int32Array(width);
    this.computed = Array.from({ length: computedWidth }, () => null);
  }

  get line(): number | undefined {
    const { words } = this.page;
    return hasFlag(words, this.at, ORIGIN)
      ? (readValue(this.page, afterKey(words, this.at), this.at) as number)
      : undefined;
  }

  get ordinal(): number {
    return this.page.words[this.at + ORDINAL] >>> 0;
  }

  raw(): unknown {
    const { page, at } = this;
    if (!hasFlag(page.words, at, ORIGIN)) return undefined;
    const record = readValue(page, skipValue(page.words, afterKey(page.words, at)), at);
    return record instanceof Buffer ? textOrBytes(record) : record;
  }

  moveTo(page: Page, at: number): void {
    const { positions } = this;
    const { words } = page;
    let position = valuesOf(words, at);
    for (let index = 0; index < positions.length; index++) {
      positions[index] = position;
      position = skipValue(words, position);
    }
    this.page = page;
    this.at = at;
    this.end = position;
  }

  /** Makes each stored value NULL. */
  moveToNulls(): void {
    this.page = ALL_NULL;
    this.at = 0;
    this.positions.fill(KEY);
  }

  /** Where a stored value lies. */
  positionOf(index: number): number {
    return this.positions[index];
  }

  value(index: number): Value {
    return readValue(this.page, this.positions[index], this.at) as Value;
  }

  field(index: number): () => Value {
    const { computed, width } = this;
    return index < width ? () => this.value(index) : () => computed[index - width];
  }

  verbatim(index: number): () => Value | Verbatim {
    if (index >= this.width) return this.field(index);
    const verbatim = new Verbatim();
    return () => {
      const { page } = this;
      const position = this.positions[index];
      const head = page.words[position];
      if ((head & TAG_MASK) > JSON_TEXT) return this.value(index);
      const start = 4 * position + 4;
      return verbatim.pointAt(page, start, start + (head >>> TAG_BITS), head & TAG_MASK);
    };
  }

  /** Writes its first `count` stored values into the entry that is open. */
  copyTo(page: Page, count = this.width): void {
    if (count === 0) return;
    if (this.page.attachments.size > 0) {
      for (let index = 0; index < count; index++) writeValue(page, this.value(index));
      return;
    }
    const [start] = this.positions;
    page.copyWords(this.page.words, start, (count < this.width ? this.positions[count] : this.end) - start);
  }

  /** Writes all its values, so that `restore` can bring the row back. */
  saveTo(page: Page): void {
    this.copyTo(page);
    for (const value of this.computed) writeValue(page, value);
  }

  restore(page: Page, at: number): void {
    const { computed } = this;
    this.moveTo(page, at);
    for (let index = 0, position = this.end; index < computed.length; index++) {
      computed[index] = readValue(page, position, at) as Value;
      position = skipValue(page.words, position);
    }
  }

  /** The values that follow its own in the entry, as a saved state's do. */
  rest(): unknown[] {
    const { page, at } = this;
    return readValues(page, this.end, at + page.words[at + SIZE], at);
  }
}

function afterKey(words: Int32Array, at: number): number {
  return at + KEY + keySizeOf(words, at);
}

/** The position of an entry's first value. */
export function valuesOf(words: Int32Array, at: number): number {
  const position = afterKey(words, at);
  return hasFlag(words, at, ORIGIN) ? skipValue(words, skipValue(words, position)) : position;
}

/** Writes, right after an entry's key, which record is to blame if its row fails later. */
export function writeOrigin(page: Page, cursor: Cursor): void {
  const { line } = cursor;
  if (line === undefined) return;
  page.words[page.opened + SHAPE] |= ORIGIN;
  writeValue(page, line);
  const record = cursor.rawBytes?.() ?? cursor.raw();
  if (record instanceof Verbatim) writeBinary(page, record);
  else if (typeof record === 'string' || record instanceof Buffer) writeValue(page, record);
  else attach(page, record, hostSizeOf(null));
}

/** Adds a copy of an entry that can leave the process: it has values in place of a program's objects. */
export function addDetached(page: Page, from: Page, at: number): void {
  if (from.attachments.size === 0 || !from.attachments.has(at)) {
    page.add(from, at);
    return;
  }
  const { words } = from;
  page.openLike(from, at, words[at + SHAPE] & (ORIGIN - 1));
  for (const value of savedValues(from, at)) writeValue(page, value);
  page.close();
}

/** Saves state that belongs to no key. */
export function saveValues(sink: EntrySink, values: readonly unknown[]): void {
  const page = new Page();
  page.open();
  page.closeKey(STATE);
  for (const value of values) writeValue(page, value);
  page.close();
  sink.add(page, 0);
}

export function savedValues(page: Page, at: number): unknown[] {
  return readValues(page, valuesOf(page.words, at), at + page.words[at + SIZE], at);
}
