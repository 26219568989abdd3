import { hasFlag, KEY, keySizeOf, STATE } from '../../batch/entry.js';
import { heapSizeOf } from '../../batch/heap-size.js';
import { HeldRow, savedValues } from '../../batch/held-row.js';
import { Entries, type EntrySink, Page } from '../../batch/page.js';
import { writeValue } from '../../batch/values.js';
import type { Share } from '../../state/memory.js';
import type { Int64, Value } from '../../values/value.js';
import { type Fold, foldFor } from '../aggregate/fold.js';
import type { Operator } from '../operator.js';
import { type AggregateSpec, positionsRead } from '../specs.js';
import { DueQueue } from './due.js';
import { isSavedWatermark, type Watermark } from './watermark.js';

interface Session {
  /** The bytes of its group's key, a character each. */
  readonly key: string;
  readonly serial: number;
  readonly shown: Value[];
  start: Int64;
  end: Int64;
  /** Its end when it was queued. One that has grown since is queued again when that comes. */
  due: Int64;
  /** Undefined once it has become part of another. */
  states: unknown[] | undefined;
  bytes: number;
}

type Saved = [serial: number, shown: Value[], start: Int64, end: Int64, states: unknown[]];

const SESSION_BYTES = 320;

/**
 * Groups each key's rows into sessions, and gives one when the watermark reaches its end. An entry's key
 * leaves the window out, and its value at `window` is the session that the row would be alone.
 */
export class Sessions implements Operator {
  readonly row: HeldRow;
  /** By key, in order of time. */
  private readonly open = new Map<string, Session[]>();
  private queue = new DueQueue<Session>();
  private serial = 0;
  private readonly folds: readonly Fold[];
  private readonly input: HeldRow;
  private readonly read: readonly number[];
  private readonly args: Value[];
  private entries = new Entries();

  constructor(
    private readonly spec: AggregateSpec,
    private readonly window: number,
    private readonly share: Share,
    readonly watermark: Watermark,
  ) {
    this.row = new HeldRow(0, spec.shown + spec.calls.length);
    this.input = new HeldRow(spec.width);
    this.folds = spec.calls.map(foldFor);
    this.read = positionsRead(spec.calls);
    this.args = Array.from({ length: spec.width }, () => null);
  }

  take(entries: Entries): void {
    this.entries = entries;
    this.watermark.update();
  }

  end(): void {
    this.watermark.reach(Infinity);
  }

  next(): boolean {
    const { entries } = this;
    while (!this.closeNext()) {
      if (!entries.next()) return false;
      if (hasFlag(entries.page.words, entries.at, STATE)) this.restore(entries.page, entries.at);
      else this.add(entries.page, entries.at);
    }
    return true;
  }

  settle(): void {
    this.share.check();
  }

  save(sink: EntrySink): void {
    this.watermark.save(sink);
    const page = new Page();
    for (const sessions of this.open.values()) {
      for (const { key, serial, shown, start, end, states } of sessions) {
        page.clear();
        page.open();
        page.append(Buffer.from(key, 'latin1'));
        page.closeKey(STATE);
        for (const value of [serial, shown, start, end, states]) writeValue(page, value);
        page.close();
        sink.add(page, 0);
      }
    }
  }

  clear(): void {
    for (const sessions of this.open.values()) for (const { bytes } of sessions) this.share.addOnHeap(-bytes);
    this.open.clear();
    this.queue = new DueQueue();
    this.watermark.clear();
    this.entries = new Entries();
  }

  private add(page: Page, at: number): void {
    const { input, watermark, folds, args } = this;
    input.moveTo(page, at);
    const [start, end] = input.value(this.window) as Int64[];
    if (end <= watermark.value || watermark.isFuture(start)) {
      this.row.moveTo(page, at);
      throw end <= watermark.value
        ? watermark.lateRow(start, 'its session closed')
        : watermark.futureRow(start);
    }
    const session = this.sessionFor(keyOf(page, at), start, end);
    const states = session.states as unknown[];
    for (const index of this.read) args[index] = input.value(index);
    for (let index = 0; index < folds.length; index++) {
      const fold = folds[index];
      if (!fold.admits(args)) continue;
      const before = fold.weigh(states[index]);
      states[index] = fold.add(states[index], args);
      this.account(session, fold.weigh(states[index]) - before);
    }
    watermark.accept(start);
  }

  /** The session that takes in a row's own, with all others that this touches. */
  private sessionFor(key: string, start: Int64, end: Int64): Session {
    const { folds } = this;
    const sessions = this.open.get(key) ?? [];
    const first = sessions.findLastIndex((other) => other.end < start) + 1;
    const session = sessions[first];
    if (!session || session.start > end) {
      const shown = Array.from({ length: this.spec.shown }, (_, index) => this.input.value(index));
      return this.begin(key, first, [this.serial, shown, start, end, folds.map((fold) => fold.init())]);
    }
    if (start < session.start) session.start = start;
    if (end > session.end) session.end = end;
    while (first + 1 < sessions.length && sessions[first + 1].start <= session.end) {
      const [later] = sessions.splice(first + 1, 1);
      const [states, laterStates] = [session.states, later.states] as unknown[][];
      session.states = folds.map((fold, index) => fold.merge(states[index], laterStates[index]));
      session.bytes += later.bytes;
      if (later.end > session.end) session.end = later.end;
      later.states = undefined;
    }
    return session;
  }

  private begin(key: string, place: number, [serial, shown, start, end, states]: Saved): Session {
    const session: Session = { key, serial, shown, start, end, due: end, states, bytes: 0 };
    const sessions = this.open.get(key);
    if (sessions) sessions.splice(place, 0, session);
    else this.open.set(key, [session]);
    this.queue.add(session);
    this.serial = Math.max(this.serial, serial + 1);
    const weight = this.folds.reduce((sum, fold, index) => sum + fold.weigh(states[index]), 0);
    this.account(session, SESSION_BYTES + key.length + heapSizeOf(shown) + weight);
    return session;
  }

  /** Moves the row to the next session that is over, if there is one. */
  private closeNext(): boolean {
    const { queue, watermark } = this;
    for (let session = queue.first; session && session.due <= watermark.value; session = queue.first) {
      queue.removeFirst();
      if (!session.states) continue;
      if (session.end === session.due) {
        this.give(session, session.states);
        return true;
      }
      session.due = session.end;
      queue.add(session);
    }
    return false;
  }

  private give({ key, shown, start, end, bytes }: Session, states: readonly unknown[]): void {
    const { row, folds } = this;
    const sessions = this.open.get(key) as Session[];
    sessions.shift();
    if (sessions.length === 0) this.open.delete(key);
    this.share.addOnHeap(-bytes);
    row.moveToNulls();
    for (const [index, value] of shown.entries())
      row.computed[index] = index === this.window ? [start, end] : Object.is(value, -0) ? 0 : value;
    for (const [index, fold] of folds.entries())
      row.computed[shown.length + index] = fold.finish(states[index]);
  }

  private restore(page: Page, at: number): void {
    if (isSavedWatermark(page, at)) this.watermark.restore(page, at);
    else this.begin(keyOf(page, at), Infinity, savedValues(page, at) as Saved);
  }

  private account(session: Session, bytes: number): void {
    session.bytes += bytes;
    this.share.addOnHeap(bytes);
  }
}

function keyOf({ bytes, words }: Page, at: number): string {
  return bytes.toString('latin1', 4 * (at + KEY), 4 * (at + KEY + keySizeOf(words, at)));
}
