import { HASH, KEY, keySizeOf, SIZE, sameKey } from '../batch/entry.js';
import { type Entries, Page } from '../batch/page.js';
import { Arena, pageOf, positionOf, READ_AHEAD, type Ref, touch } from './arena.js';
import { NEIGHBOURS } from './hash.js';
import { isNumberKey } from './keys.js';
import type { Share } from './memory.js';

const FIRST_SLOTS = 16;
/** Up to here a table stays in the processor's cache. */
const CACHED_SLOTS = 1 << 13;
/** Up to here it is kept nearly empty, since a search that must go on is a branch that the processor did not foresee. */
const SPARSE_SLOTS = 1 << 11;
/** How far a search steps, in words. Ids fill runs of slots, which it would be slow to walk through. */
const [NEXT_SLOT, NEXT_RUN] = [2, 2 * (NEIGHBOURS + 1)];
const NO_SLOTS: Int32Array = new Int32Array(2);
/** The words in a line of the processor's cache. */
const LINE = 16;
const ahead = new Int32Array(READ_AHEAD);
const lines = new Int32Array(READ_AHEAD);

/** A table as memory that another thread can read. */
export interface SharedKeys {
  readonly slots: Int32Array;
  readonly pages: readonly ArrayBufferLike[];
  readonly usualSize: number;
  readonly stride: number;
}

/** Finds entries by key, with open addressing. Each slot is a hash and a `Ref`. */
export class KeyIndex {
  /** What `warm` has read, kept so that V8 does not drop the reads. */
  warmed = 0;
  /** Where the last search ended. */
  protected slot = 0;

  constructor(
    protected slots: Int32Array,
    public pages: readonly Page[],
    protected usualSize: number,
    protected stride: number,
  ) {}

  static over({ slots, pages, usualSize, stride }: SharedKeys): KeyIndex {
    return new KeyIndex(
      slots,
      pages.map((buffer) => new Page(buffer)),
      usualSize,
      stride,
    );
  }

  /** Reads what the searches for some entries will. Alone each would wait for memory; here they wait together. */
  warm(words: Int32Array, start: number, end: number): void {
    const { slots, pages, stride } = this;
    if (slots.length <= 2 * CACHED_SLOTS) return;
    const mask = slots.length - 2;
    let count = 0;
    let lineCount = 0;
    for (let at = start, last = -1; at < end && count < READ_AHEAD; at += words[at + SIZE]) {
      const hash = words[at + HASH];
      const line = (hash << 1) & mask & -LINE;
      ahead[count++] = hash;
      if (line !== last) lines[lineCount++] = line;
      last = line;
    }
    // The processor looks only so many instructions ahead, so this loop does nothing else.
    let read = 0;
    for (let index = 0; index < lineCount; index++) read |= slots[lines[index]];
    for (let index = 0; index < count; index++) {
      let slot = (ahead[index] << 1) & mask;
      while (slots[slot + 1] !== 0 && slots[slot] !== ahead[index]) slot = (slot + stride) & mask;
      ahead[index] = slots[slot + 1];
    }
    const { usualSize } = this;
    for (let index = 0; index < count; index++)
      if (ahead[index] !== 0) read |= touch(pages, ahead[index], usualSize);
    this.warmed = read;
  }

  /** The entry whose key is that of the given one, or 0. */
  find(words: Int32Array, at: number): Ref {
    const { slots } = this;
    const hash = words[at + HASH];
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + this.stride) & mask) {
      const ref = slots[slot + 1];
      if (slots[slot] === hash && sameKey(pageOf(this.pages, ref).words, positionOf(ref), words, at)) break;
    }
    this.slot = slot;
    return slots[slot + 1];
  }
}

/** An index that owns its entries. They lie in its arena in the order in which they were added. */
export class KeyTable extends KeyIndex {
  size = 0;
  readonly arena: Arena;
  private warmLeft = 0;

  constructor(private readonly share: Share) {
    super(NO_SLOTS, [], 1, NEXT_SLOT);
    this.arena = new Arena(share);
    this.pages = this.arena.pages;
  }

  /** Files an entry of the arena under the key that `find` has just missed. */
  insert(hash: number, ref: Ref): void {
    this.usualSize = this.arena.usualSize;
    if (this.size === 0) {
      const [{ words }, at] = [pageOf(this.pages, ref), positionOf(ref)];
      this.stride = isNumberKey(words, at + KEY, keySizeOf(words, at)) ? NEXT_RUN : NEXT_SLOT;
    }
    const slotCount = this.slots.length / 2;
    if (++this.size > slotCount / (slotCount < SPARSE_SLOTS ? 16 : 2)) {
      this.grow();
      this.place(hash, ref);
      return;
    }
    this.slots[this.slot] = hash;
    this.slots[this.slot + 1] = ref;
  }

  /** Puts another entry in the place of the one that `find` has just found. */
  replace(ref: Ref): void {
    this.slots[this.slot + 1] = ref;
  }

  /** Moves to the next entry, and now and then warms the table for the coming ones. */
  advance(entries: Entries): boolean {
    if (--this.warmLeft <= 0) {
      this.warmLeft = READ_AHEAD;
      this.warm(entries.page.words, entries.following, entries.end);
    }
    return entries.next();
  }

  shared(): SharedKeys {
    return {
      slots: this.slots,
      pages: this.pages.map(({ bytes }) => bytes.buffer),
      usualSize: this.usualSize,
      stride: this.stride,
    };
  }

  clear(): void {
    this.release(this.slots);
    this.slots = NO_SLOTS;
    this.size = 0;
    this.arena.clear();
    this.pages = this.arena.pages;
  }

  private grow(): void {
    const old = this.slots;
    const length = Math.max(2 * FIRST_SLOTS, 2 * old.length);
    this.share.add(4 * length);
    this.slots = new Int32Array(this.share.memory.takeZeros(4 * length));
    for (let slot = 0; slot < old.length; slot += 2)
      if (old[slot + 1] !== 0) this.place(old[slot], old[slot + 1]);
    this.release(old);
  }

  private place(hash: number, ref: Ref): void {
    const { slots, stride } = this;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] !== 0) slot = (slot + stride) & mask;
    slots[slot] = hash;
    slots[slot + 1] = ref;
  }

  private release(slots: Int32Array): void {
    if (slots === NO_SLOTS) return;
    this.share.add(-slots.byteLength);
    this.share.memory.giveBack(slots.buffer);
  }
}
