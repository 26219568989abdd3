import { SIZE } from '../batch/entry.js';
import { addDetached } from '../batch/held-row.js';
import { type EntrySink, Page, PagedEntries } from '../batch/page.js';
import type { Share } from './memory.js';
import type { SpilledPage } from './spill-space.js';

/** Entries in the order in which they were added. Full pages go to disk: all of them, or once memory is short. */
export class Spool implements EntrySink {
  count = 0;
  /** For each full page, how many entries come before the next. */
  readonly pageEnds: number[] = [];
  private readonly full: (Page | SpilledPage)[] = [];
  private open = new Page();
  private bytes = 0;
  private attachedBytes = 0;

  constructor(
    private readonly share: Share,
    private readonly home: 'memory' | 'disk',
  ) {}

  add(from: Page, at: number): void {
    if (this.open.length + 4 * from.words[at + SIZE] > this.share.memory.extentSize && this.open.length > 0)
      this.seal();
    if (this.home === 'disk') addDetached(this.open, from, at);
    else this.open.add(from, at);
    this.count++;
  }

  /** The page of this number. One that is on disk is read into `buffer`. */
  page(number: number, buffer: () => Page): Page {
    const page = this.full[number] ?? this.open;
    return page instanceof Page ? page : this.share.spillSpace().read(page, buffer());
  }

  /** Each is valid until the next is asked for. */
  *pages(): Iterable<Page> {
    let buffer: Page | undefined;
    const reused = (): Page => {
      buffer ??= new Page();
      return buffer;
    };
    for (let number = 0; number <= this.full.length; number++) yield this.page(number, reused);
  }

  entries(): PagedEntries {
    return new PagedEntries(this.pages());
  }

  copyTo(sink: EntrySink): void {
    for (const entries = this.entries(); entries.next(); ) sink.add(entries.page, entries.at);
  }

  clear(): void {
    this.open.clear();
    this.count = 0;
    if (this.full.length === 0) return;
    for (const page of this.full.splice(0))
      if (!(page instanceof Page)) this.share.spillSpace().release(page);
    this.pageEnds.length = 0;
    this.account(-this.bytes, -this.attachedBytes);
  }

  private seal(): void {
    const page = this.open;
    this.pageEnds.push(this.count);
    if (this.home === 'disk' || this.share.isOver) {
      this.full.push(this.share.spillSpace().write(page.attachments.size > 0 ? detached(page) : page));
      page.clear();
      return;
    }
    this.full.push(page);
    this.open = new Page(new ArrayBuffer(page.bytes.length));
    this.account(
      page.bytes.length,
      [...page.attachments.values()].reduce((sum, { bytes }) => sum + bytes, 0),
    );
  }

  private account(bytes: number, attachedBytes: number): void {
    this.bytes += bytes;
    this.attachedBytes += attachedBytes;
    this.share.add(bytes);
    this.share.addOnHeap(attachedBytes);
  }
}

function detached(page: Page): Page {
  const copy = new Page();
  for (const entries = new PagedEntries([page]); entries.next(); ) addDetached(copy, page, entries.at);
  return copy;
}
