import { SIZE } from '../batch/entry.js';
import { type Entries, Page } from '../batch/page.js';
import { PADDING } from '../formats/verbatim.js';
import { PAGE_SIZE, type Share } from './memory.js';

const FIRST_PAGE_SIZE = 512;
/** Three reads cover this many words. The processor fetches what follows by itself. */
const MOST_TOUCHED = 40;
/** How many entries are touched together. */
export const READ_AHEAD = 64;
const POSITION_BITS = Math.log2(PAGE_SIZE / 4);
const POSITION_MASK = (1 << POSITION_BITS) - 1;

/** Names an entry in an arena: its page's number, above its position there. It is never 0. */
export type Ref = number;

export function positionOf(ref: Ref): number {
  return ref & POSITION_MASK;
}

export function pageOf(pages: readonly Page[], ref: Ref): Page {
  return pages[(ref >> POSITION_BITS) - 1];
}

/** Entries that stay where they are put, in pages that double in size up to a limit. */
export class Arena {
  pages: Page[] = [];
  /** How much of an entry is worth a `touch`, going by the last. */
  usualSize = 1;
  private bytes = 0;
  private attachedBytes = 0;

  constructor(private readonly share: Share) {}

  add(from: Page, at: number): Ref {
    const size = from.words[at + SIZE];
    const position = this.pageWithRoom(4 * size).add(from, at);
    this.usualSize = Math.min(size, MOST_TOUCHED);
    const attachment = from.attachments.size > 0 && from.attachments.get(at);
    if (attachment) {
      this.attachedBytes += attachment.bytes;
      this.share.addOnHeap(attachment.bytes);
    }
    return (this.pages.length << POSITION_BITS) | position;
  }

  /** Adds as many of the coming entries as one page has room for, in one copy, and gives the first's ref. They must have no attachments. */
  addSome(entries: Entries): Ref {
    const { page: from, following: start, end } = entries;
    const page = this.pageWithRoom(4 * from.words[start + SIZE]);
    const last = start + (page.room >> 2);
    do entries.next();
    while (entries.following < end && entries.following + from.words[entries.following + SIZE] <= last);
    const position = page.end;
    page.append(from.bytes.subarray(4 * start, 4 * entries.following));
    this.usualSize = Math.min(from.words[start + SIZE], MOST_TOUCHED);
    return (this.pages.length << POSITION_BITS) | position;
  }

  /** Puts an entry in another's place, if it fits there. The size stays, so stale words may follow its values. */
  overwrite(ref: Ref, from: Page, at: number): boolean {
    const { words, attachments } = pageOf(this.pages, ref);
    const position = positionOf(ref);
    const size = from.words[at + SIZE];
    if (size > words[position + SIZE] || attachments.size > 0 || from.attachments.size > 0) return false;
    for (let word = SIZE + 1; word < size; word++) words[position + word] = from.words[at + word];
    return true;
  }

  clear(): void {
    for (const page of this.pages) this.share.memory.giveBack(page.bytes.buffer);
    this.share.add(-this.bytes);
    this.share.addOnHeap(-this.attachedBytes);
    this.pages = [];
    this.bytes = 0;
    this.attachedBytes = 0;
  }

  private pageWithRoom(size: number): Page {
    const { pages } = this;
    if (pages.length > 0 && pages[pages.length - 1].room >= size) return pages[pages.length - 1];
    const usual = Math.min(FIRST_PAGE_SIZE * 2 ** pages.length, PAGE_SIZE);
    const page = new Page(this.share.memory.take(Math.max(usual, size + PADDING)));
    this.bytes += page.bytes.length;
    this.share.add(page.bytes.length);
    pages.push(page);
    return page;
  }
}

/**
 * Brings about `size` words of an entry into the processor's cache. What it gives must be kept, or V8 drops
 * the reads. Its own size would have to be waited for.
 */
export function touch(pages: readonly Page[], ref: Ref, size: number): number {
  const { words } = pageOf(pages, ref);
  const at = positionOf(ref);
  const last = Math.min(at + size, words.length) - 1;
  return words[at] | words[(at + last) >> 1] | words[last];
}
