import { OutputBuffer } from '../formats/output-buffer.js';
import { FLAG_BITS, HASH, KEY, keySizeOf, ORDINAL, SHAPE, SIZE } from './entry.js';

/** Up to this many words a loop beats a call of `set`. */
const SHORT_ENTRY = 64;

/** A program's own objects that an entry refers to. They must come out as the very same objects. */
export interface Attachment {
  readonly objects: unknown[];
  /** An estimate of what they take on the heap. */
  bytes: number;
}

/** Takes a copy of one entry at a time. */
export interface EntrySink {
  add(page: Page, at: number): unknown;
}

/** Entries that lie end to end, or the bytes of a result. */
export class Page extends OutputBuffer implements EntrySink {
  /** By the position of the entry. */
  readonly attachments = new Map<number, Attachment>();
  /** Whether a program's objects are attached. If not, they are written as the values that they stand for. */
  keepsObjects = false;
  /** The position of the entry that is being written. */
  opened = 0;

  /** The position after the last word. */
  get end(): number {
    return this.length >>> 2;
  }

  word(word: number): void {
    this.reserve(4);
    this.words[this.length >>> 2] = word;
    this.length += 4;
  }

  /** Starts an entry, whose key comes next. */
  open(): number {
    this.reserve(4 * KEY);
    const at = this.end;
    this.opened = at;
    this.length += 4 * KEY;
    this.words[at + HASH] = 0;
    this.words[at + ORDINAL] = 0;
    if (this.attachments.size > 0) this.attachments.delete(at);
    return at;
  }

  closeKey(flags: number): void {
    this.words[this.opened + SHAPE] = ((this.end - this.opened - KEY) << FLAG_BITS) | flags;
  }

  /** Starts an entry with the hash, ordinal and key of another. */
  openLike(from: Page, fromAt: number, flags: number): number {
    this.opened = this.end;
    if (this.attachments.size > 0) this.attachments.delete(this.opened);
    this.copyWords(from.words, fromAt, KEY + keySizeOf(from.words, fromAt));
    this.closeKey(flags);
    return this.opened;
  }

  close(): void {
    this.words[this.opened + SIZE] = this.end - this.opened;
  }

  add(from: Page, fromAt: number): number {
    const at = this.end;
    this.copyWords(from.words, fromAt, from.words[fromAt + SIZE]);
    const attachment = from.attachments.size > 0 && from.attachments.get(fromAt);
    if (attachment) this.attachments.set(at, attachment);
    else if (this.attachments.size > 0) this.attachments.delete(at);
    return at;
  }

  copyWords(source: Int32Array, start: number, size: number): void {
    this.reserve(4 * size);
    const { words, end } = this;
    if (size > SHORT_ENTRY) words.set(source.subarray(start, start + size), end);
    else for (let word = 0; word < size; word++) words[end + word] = source[start + word];
    this.length += 4 * size;
  }

  clear(): void {
    this.length = 0;
    if (this.attachments.size > 0) this.attachments.clear();
  }
}

const NO_ENTRIES = new Page();

/** Steps through a stretch of a page's entries. */
export class Entries {
  page = NO_ENTRIES;
  /** The position of the current entry. */
  at = 0;
  /** The position of the one after it. */
  following = 0;
  end = 0;

  over(page: Page, start = 0, end = page.end): this {
    this.page = page;
    this.following = start;
    this.end = end;
    return this;
  }

  next(): boolean {
    if (this.following >= this.end) return false;
    this.at = this.following;
    this.following += this.page.words[this.at + SIZE];
    return true;
  }
}

/** Entries in some order, wherever they lie. One is valid until the next is asked for. */
export interface EntryCursor {
  readonly page: Page;
  readonly at: number;
  next(): boolean;
}

/** The entries of several pages, as one sequence. */
export class PagedEntries extends Entries {
  private readonly pages: Iterator<Page>;

  constructor(pages: Iterable<Page>) {
    super();
    this.pages = pages[Symbol.iterator]();
  }

  override next(): boolean {
    while (!super.next()) {
      const { done, value } = this.pages.next();
      if (done) return false;
      this.over(value);
    }
    return true;
  }
}
