import { SIZE } from '../batch/entry.js';
import type { Entries, EntryCursor, EntrySink, Page } from '../batch/page.js';
import type { Ref } from './arena.js';
import { Arena, pageOf, positionOf } from './arena.js';
import { Cutoff } from './cutoff.js';
import type { Share } from './memory.js';
import { Merge } from './merge.js';
import { SliceCursor, type Slices } from './slices.js';
import { sliceRefs } from './sort-refs.js';
import { Spool } from './spool.js';

/** A ref, and the three words that sorting it takes. */
const REF_BYTES = 16;
/** With a limit, the entries are thinned out when there are twice as many, and at least this many. */
const LEAST_THINNED = 256;

/** A stable sort of entries by key. What memory cannot hold goes to disk in sorted runs. */
export class Sorter implements EntrySink {
  readonly cutoff = new Cutoff();
  private arena: Arena;
  private refs = new Int32Array(64);
  private count = 0;
  private readonly runs: Spool[] = [];

  /** Only the first `top` entries are sure to come out. */
  constructor(
    private readonly share: Share,
    private readonly top = Infinity,
  ) {
    this.arena = new Arena(share);
  }

  add(page: Page, at: number): void {
    if (this.cutoff.refuses(page, at)) return;
    this.note(this.arena.add(page, at));
    if (this.count >= LEAST_THINNED && this.count >= 2 * this.top) this.thin();
  }

  addAll(entries: Entries): void {
    const { page } = entries;
    if (this.top < Infinity || page.attachments.size > 0) while (entries.next()) this.add(page, entries.at);
    while (entries.following < entries.end) {
      const start = entries.following;
      const first = this.arena.addSome(entries);
      for (let at = start; at < entries.following; at += page.words[at + SIZE]) this.note(first + at - start);
    }
  }

  /** Called between batches, to keep within the limit. */
  settle(): void {
    if (this.share.isOver && this.count > this.top) this.thin();
    if (!this.share.isOver) return;
    const run = new Spool(this.share, 'disk');
    this.share.spillSpace();
    for (const entries = this.inMemory(); entries.next(); ) run.add(entries.page, entries.at);
    this.runs.push(run);
    this.forgetMemory();
  }

  sorted(): EntryCursor {
    if (this.runs.length === 0) return this.inMemory();
    return new Merge([...this.runs.map((run) => run.entries()), this.inMemory()]);
  }

  /** In place of `sorted`, for several threads. There are none where it has spilled. */
  slices(): Slices | undefined {
    return this.runs.length === 0 ? this.sliced() : undefined;
  }

  /** Gives the entries in an order in which they sort as they do here. */
  copyTo(sink: EntrySink): void {
    for (const run of this.runs) run.copyTo(sink);
    for (const ref of this.refs.subarray(0, this.count))
      sink.add(pageOf(this.arena.pages, ref), positionOf(ref));
  }

  clear(): void {
    for (const run of this.runs.splice(0)) run.clear();
    this.forgetMemory();
    this.refs = new Int32Array(64);
    this.cutoff.key = undefined;
  }

  private note(ref: Ref): void {
    if (this.count === this.refs.length) {
      const refs = new Int32Array(2 * this.count);
      refs.set(this.refs);
      this.refs = refs;
    }
    this.refs[this.count++] = ref;
    this.share.add(REF_BYTES);
  }

  private inMemory(): EntryCursor {
    const { slices, pages, usualSize } = this.sliced();
    return new SliceCursor(pages, usualSize).over(slices);
  }

  private sliced(): Slices {
    const { pages, usualSize } = this.arena;
    const size = Math.ceil(this.share.memory.limits.sliceSize / (4 * usualSize));
    return { slices: sliceRefs(this.refs.subarray(0, this.count), pages, size), pages, usualSize };
  }

  private thin(): void {
    const [kept, best] = [new Arena(this.share), this.inMemory()];
    for (let index = 0; index < this.top && best.next(); index++)
      this.refs[index] = kept.add(best.page, best.at);
    if (this.top > 0) this.cutoff.moveTo(best.page, best.at);
    this.forgetMemory();
    this.arena = kept;
    this.count = this.top;
    this.share.add(REF_BYTES * this.top);
  }

  private forgetMemory(): void {
    this.arena.clear();
    this.share.add(-REF_BYTES * this.count);
    this.count = 0;
  }
}
