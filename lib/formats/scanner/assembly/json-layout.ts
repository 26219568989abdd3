// The JSON scanner's tables. `formats/json/scanner.ts` writes the names and reads the slots.
// The memory holds, in order: zeros, constants, the key cache, the names, a batch's slots, the names' text, the input.

import { Span } from './numbers';

/** What a step gives in place of an address when it refuses the input. The byte there is 0, so later steps do too. */
export const DECLINED: usize = 0;

export const KEY_CACHE: usize = 8 * 1024;
export const KEY_CACHE_BITS = 12;
export const KEY_SIZE: usize = 64;
export const LONGEST_CACHED_KEY: usize = 32;
export const NAME_SIZE: usize = 32;
export const SLOT_SIZE: usize = 32;

/** Stands for a name that is not wanted. Being zeros, it has no slot and no children. */
export const UNWANTED: usize = 4 * 1024;
/** Holds the answer for a key that does not fit the cache. */
export const UNCACHED_KEY: usize = UNWANTED + KEY_SIZE;
/** The parent of a record's own keys. */
export const RECORD_KEY: usize = UNCACHED_KEY + KEY_SIZE;
/** Room for the text of a key that has escapes. */
export const UNESCAPED_KEY: usize = RECORD_KEY + KEY_SIZE;
export const LONGEST_UNESCAPED_KEY: usize = 1024;

/** Added to a name's address, which is even. */
export const FIRST_MEMBER: usize = 1;

/** A slot's flags: its value holds an escape, or whitespace between tokens, or its key is in another letter case. */
export const ESCAPED: u32 = 1;
export const SPACED: u32 = 2;
export const LOOSE: u32 = 4;

/** Where a wanted value lies; `start` is 0 if the record lacks it. Each record has one for each name, its own first. */
@unmanaged
export class Slot extends Span {
  /** In the record's own slot: how many line ends lie before it in the batch. */
  line: u32;

  @inline
  fill(start: usize, end: usize, flags: u32): void {
    this.start = start;
    this.end = end;
    this.flags = flags;
  }
}

/** A node in the tree of wanted paths. Its descendants follow it, here and among the slots. */
@unmanaged
export class Name {
  text: usize;
  length: usize;
  /** The offsets within a record of its slot, and of the slot after its last descendant's. */
  slot: usize;
  slotsEnd: usize;
  /** The address after its last descendant. */
  end: usize;
  /** Whether it is wanted in several letter cases, so that no key is the exact match for all. */
  isAmbiguous: u32;
  /** Whether it has letters beyond ASCII, whose other case the scanner does not know. */
  isForeign: u32;
}

/**
 * A key that was met before, what it meant, and which keys came after it. Its text is all that lies
 * between two values, such as `, "name": `, so that one comparison checks the punctuation too.
 */
@unmanaged
export class Key {
  /** Its text, and a bit for each byte of that. */
  low: v128;
  high: v128;
  mask: u32;
  length: usize;
  /** The name of the object that held it, plus FIRST_MEMBER if it came first there. */
  context: usize;
  name: usize;
  /** Its name's slot, or 0. */
  slot: usize;
  /** LOOSE, and SPACED if its text has whitespace. */
  flags: u16;
  lineEnds: u16;
  /** The keys that came next when it was last met: in its object, and inside its value. */
  next: usize;
  inner: usize;

  /** Whether it is the key at an address, in the given context. */
  @inline
  isAt(at: usize, context: usize): bool {
    const low = i8x16.bitmask(i8x16.eq(v128.load(at), this.low));
    const high = i8x16.bitmask(i8x16.eq(v128.load(at, 16), this.high));
    return ((~(low | (high << 16)) & this.mask) | <u32>(this.context ^ context)) === 0;
  }
}
