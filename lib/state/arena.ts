import { SIZE } from '../batch/entry.js';
import { Page } from '../batch/page.js';
import { PADDING } from '../formats/verbatim.js';
import { PAGE_SIZE, type Share } from './memory.js';

const FIRST_PAGE_SIZE = 512;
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
  private bytes = 0;
  private attachedBytes = 0;

  constructor(private readonly share: Share) {}

  add(from: Page, at: number): Ref {
    const position = this.pageWithRoom(4 * from.words[at + SIZE]).add(from, at);
    const attachment = from.attachments.size > 0 && from.attachments.get(at);
    if (attachment) {
      this.attachedBytes += attachment.bytes;
      this.share.addOnHeap(attachment.bytes);
    }
    return (this.pages.length << POSITION_BITS) | position;
  }

  clear(): void {
    for (const page of this.pages) this.share.memory.returnPage(page.bytes.buffer);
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
    const page = new Page(this.share.memory.takePage(Math.max(usual, size + PADDING)));
    this.bytes += page.bytes.length;
    this.share.add(page.bytes.length);
    pages.push(page);
    return page;
  }
}

const CACHE_LINE_WORDS = 16;

/** Brings the start of an entry into the processor's cache. What it gives must be kept, or V8 drops the reads. */
export function touch(pages: readonly Page[], ref: Ref): number {
  const { words } = pageOf(pages, ref);
  const at = positionOf(ref);
  const last = words.length - 1;
  return (
    words[at] |
    words[Math.min(at + CACHE_LINE_WORDS, last)] |
    words[Math.min(at + 2 * CACHE_LINE_WORDS - 4, last)]
  );
}
