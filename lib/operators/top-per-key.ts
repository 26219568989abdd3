import { compareWords, HASH, ORDINAL, SIZE } from '../batch/entry.js';
import { HeldRow, valuesOf } from '../batch/held-row.js';
import { Entries, type EntrySink, Page, PagedEntries } from '../batch/page.js';
import { skipValue } from '../batch/values.js';
import { Arena, pageOf, positionOf, type Ref, touch } from '../state/arena.js';
import { KeyTable } from '../state/key-table.js';
import type { Share } from '../state/memory.js';
import type { KeyedOperator } from './operator.js';

/** A key's entry ends in these words, counted from its end. */
const [WORST, COUNT] = [-2, -1];
/** A kept row's link to the next better one. */
const BETTER = HASH;
/** Rows that were pushed out are cleared away once they are this many, and three times the rest. */
const LEAST_GARBAGE = 4096;

/**
 * Keeps each key's first `top` rows by the order key, which is an entry's first value. At the end it gives
 * them key by key, each with its place from 1. A key's rows are a list from the worst to the best.
 */
export class TopPerKey implements KeyedOperator {
  readonly row: HeldRow;
  private readonly keys: KeyTable;
  private rows: Arena;
  private kept = 0;
  private garbage = 0;
  private readonly found = new Int32Array(64);
  private readonly scratch = new Page();
  private waiting = new Entries();
  /** The rows still to come of the key that is being given. */
  private ranked: Ref[] = [];

  constructor(
    width: number,
    private readonly top: number,
    readonly share: Share,
  ) {
    this.row = new HeldRow(width, 1);
    this.keys = new KeyTable(share);
    this.rows = new Arena(share);
  }

  get keyCount(): number {
    return this.keys.size;
  }

  take(entries: Entries): void {
    while (entries.following < entries.end) this.takeSome(entries);
    if (this.garbage > LEAST_GARBAGE && (this.garbage > 3 * this.kept || this.share.isOver)) this.compact();
  }

  end(): void {
    this.waiting = new PagedEntries(this.keys.pages);
  }

  next(): boolean {
    const { row, waiting } = this;
    if (this.ranked.length === 0) {
      if (!waiting.next()) return false;
      this.ranked = this.rowsOf(waiting);
      row.computed[0] = 0;
    }
    const ref = this.ranked.pop() as Ref;
    row.moveTo(pageOf(this.rows.pages, ref), positionOf(ref));
    row.computed[0] = (row.computed[0] as number) + 1;
    return true;
  }

  save(sink: EntrySink): void {
    const { scratch } = this;
    for (const key = new PagedEntries(this.keys.pages); key.next(); ) {
      for (const ref of this.rowsOf(key).reverse()) {
        scratch.clear();
        scratch.add(pageOf(this.rows.pages, ref), positionOf(ref));
        scratch.words[HASH] = key.page.words[key.at + HASH];
        sink.add(scratch, 0);
      }
    }
  }

  clear(): void {
    this.keys.clear();
    this.rows.clear();
    this.waiting = new Entries();
    this.ranked = [];
    this.kept = 0;
    this.garbage = 0;
  }

  /** Finds some entries' keys, and reads their worst rows together, before it compares any. */
  private takeSome(entries: Entries): void {
    const { keys, found } = this;
    const { page } = entries;
    let at = entries.following;
    let count = 0;
    while (count < found.length && keys.advance(entries))
      found[count++] = keys.find(page.words, entries.at) || this.open(page, entries.at);
    for (let index = 0; index < count; index++) {
      const { words } = pageOf(keys.pages, found[index]);
      const worst = words[positionOf(found[index]) + words[positionOf(found[index]) + SIZE] + WORST];
      if (worst !== 0) keys.warmed |= touch(this.rows.pages, worst, this.rows.usualSize);
    }
    for (let index = 0; index < count; at += page.words[at + SIZE], index++)
      this.offer(pageOf(keys.pages, found[index]).words, positionOf(found[index]), page, at);
  }

  private open(page: Page, at: number): Ref {
    const { scratch, keys } = this;
    scratch.clear();
    scratch.openLike(page, at, 0);
    scratch.word(0);
    scratch.word(0);
    scratch.close();
    const ref = keys.arena.add(scratch, 0);
    keys.insert(page.words[at + HASH], ref);
    return ref;
  }

  private offer(key: Int32Array, keyAt: number, page: Page, at: number): void {
    const end = keyAt + key[keyAt + SIZE];
    const isFull = key[end + COUNT] === this.top;
    let worse = 0;
    let better = key[end + WORST];
    for (; better !== 0 && this.beats(page, at, better); better = this.betterThan(better)) worse = better;
    if (isFull && worse === 0) return;

    const evicted = isFull ? key[end + WORST] : 0;
    if (isFull) key[end + WORST] = this.betterThan(evicted);
    const ref = isFull && this.rows.overwrite(evicted, page, at) ? evicted : this.rows.add(page, at);
    const { words } = pageOf(this.rows.pages, ref);
    words[positionOf(ref) + BETTER] = better;
    words[positionOf(ref) + ORDINAL] = key[keyAt + ORDINAL];
    if (worse === evicted) key[end + WORST] = ref;
    else pageOf(this.rows.pages, worse).words[positionOf(worse) + BETTER] = ref;
    if (isFull && ref !== evicted) this.garbage++;
    if (isFull) return;
    key[end + COUNT]++;
    this.kept++;
  }

  /** Of rows that tie, the earlier wins. */
  private beats({ words }: Page, at: number, ref: Ref): boolean {
    const order = valuesOf(words, at);
    const held = pageOf(this.rows.pages, ref).words;
    return (
      compareWords(
        words,
        order + 1,
        held,
        valuesOf(held, positionOf(ref)) + 1,
        skipValue(words, order) - order - 1,
      ) < 0
    );
  }

  private betterThan(ref: Ref): Ref {
    return pageOf(this.rows.pages, ref).words[positionOf(ref) + BETTER];
  }

  /** From the worst to the best. */
  private rowsOf({ page: { words }, following }: Entries): Ref[] {
    const refs: Ref[] = [];
    for (let ref = words[following + WORST]; ref !== 0; ref = this.betterThan(ref)) refs.push(ref);
    return refs;
  }

  private compact(): void {
    const rows = new Arena(this.share);
    for (const key = new PagedEntries(this.keys.pages); key.next(); ) {
      let [words, link] = [key.page.words, key.following + WORST];
      while (words[link] !== 0) {
        const moved = rows.add(pageOf(this.rows.pages, words[link]), positionOf(words[link]));
        words[link] = moved;
        words = pageOf(rows.pages, moved).words;
        link = positionOf(moved) + BETTER;
      }
    }
    this.rows.clear();
    this.rows = rows;
    this.garbage = 0;
  }
}
