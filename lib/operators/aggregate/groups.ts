import { HASH, hasFlag, SIZE, STATE } from '../../batch/entry.js';
import { HeldRow } from '../../batch/held-row.js';
import { Entries, type EntrySink, Page, PagedEntries } from '../../batch/page.js';
import { dropSignOfZero, skipValue, writeValue } from '../../batch/values.js';
import { type Backend, compileFunction } from '../../evaluate/compile.js';
import { pageOf, positionOf, type Ref } from '../../state/arena.js';
import { KeyTable } from '../../state/key-table.js';
import type { Share } from '../../state/memory.js';
import type { Value } from '../../values/value.js';
import type { KeyedOperator } from '../operator.js';
import { type AggregateSpec, positionsRead } from '../specs.js';
import { foldFor } from './fold.js';
import { Boxes, PackedState } from './states.js';

/** What all the tables of one aggregation share. */
export class Grouping {
  /** A group's shown keys, and its aggregates. */
  readonly row: HeldRow;
  readonly states: readonly PackedState[];
  /** The bytes that the states take, at the end of each group's entry. */
  readonly statesSize: number;
  readonly scratch = new Page();
  /** Adds an entry's row to the states that start at `start`. */
  readonly accumulate: Accumulate;

  constructor(
    readonly spec: AggregateSpec,
    backend: Backend,
  ) {
    this.row = new HeldRow(spec.shown, spec.calls.length);
    this.states = spec.calls.map((call) => new PackedState(foldFor(call), backend));
    this.statesSize = this.states.reduce((size, state) => size + state.size, 0);
    this.accumulate = accumulation(spec, this.states, backend);
  }
}

type Accumulate = (page: Page, at: number, view: DataView, start: number, boxes: Boxes) => void;

function accumulation(
  { calls, width }: AggregateSpec,
  states: readonly PackedState[],
  backend: Backend,
): Accumulate {
  const read = positionsRead(calls);
  const input = new HeldRow(Math.max(-1, ...read) + 1);
  const args: Value[] = Array.from({ length: width }, () => null);
  const offsets = states.map((_, index) => states.slice(0, index).reduce((sum, { size }) => sum + size, 0));
  // With a call of its own for each state, V8 can inline them all.
  const lines = [
    ...(read.length > 0 ? ['c0.moveTo(page, at);'] : []),
    ...read.map((position) => `c1[${position}] = c0.value(${position});`),
    ...offsets.map((offset, index) => `c${index + 2}(view, start + ${offset}, c1, boxes);`),
  ];
  const generated =
    backend === 'generated' &&
    compileFunction<Accumulate>(`(page, at, view, start, boxes) => { ${lines.join(' ')} }`, [
      input,
      args,
      ...states.map(({ add }) => add),
    ]);
  const plain: Accumulate = (page, at, view, start, boxes) => {
    input.moveTo(page, at);
    for (const position of read) args[position] = input.value(position);
    for (const [index, { add }] of states.entries()) add(view, start + offsets[index], args, boxes);
  };
  return generated || plain;
}

/** Gives one row for each group at the end, in order of first appearance. With no keys there is always one. */
export class Groups implements KeyedOperator {
  readonly row: HeldRow;
  private readonly table: KeyTable;
  private readonly boxes: Boxes;
  private waiting = new Entries();

  constructor(
    private readonly grouping: Grouping,
    readonly share: Share,
  ) {
    this.row = grouping.row;
    this.table = new KeyTable(share);
    this.boxes = new Boxes(share);
  }

  get keyCount(): number {
    return this.table.size;
  }

  take(entries: Entries): void {
    while (this.table.advance(entries)) this.add(entries.page, entries.at);
  }

  add(page: Page, at: number): void {
    const { table, grouping } = this;
    const ref = table.find(page.words, at) || this.open(page, at);
    const { view, words } = pageOf(table.pages, ref);
    const start = 4 * (positionOf(ref) + words[positionOf(ref) + SIZE]) - grouping.statesSize;
    if (hasFlag(page.words, at, STATE)) this.restore(view, start);
    else grouping.accumulate(page, at, view, start, this.boxes);
  }

  end(): void {
    if (!this.grouping.spec.hasKeys && this.table.size === 0) {
      const empty = new Page();
      empty.open();
      empty.closeKey(0);
      this.open(empty, 0);
    }
    this.waiting = new PagedEntries(this.table.pages);
  }

  next(): boolean {
    const { waiting, row, boxes } = this;
    if (!waiting.next()) return false;
    row.moveTo(waiting.page, waiting.at);
    const { states } = this.grouping;
    for (let index = 0, place = 4 * row.end; index < states.length; place += states[index++].size)
      row.computed[index] = states[index].fold.finish(states[index].load(waiting.page.view, place, boxes));
    return true;
  }

  save(sink: EntrySink): void {
    const { row, boxes } = this;
    const saved = new Page();
    for (const group = new PagedEntries(this.table.pages); group.next(); ) {
      row.moveTo(group.page, group.at);
      saved.clear();
      saved.openLike(group.page, group.at, STATE);
      row.copyTo(saved);
      let place = 4 * row.end;
      for (const state of this.grouping.states) {
        writeValue(saved, state.load(group.page.view, place, boxes));
        place += state.size;
      }
      saved.close();
      sink.add(saved, 0);
    }
  }

  clear(): void {
    this.table.clear();
    this.boxes.clear();
    this.waiting = new Entries();
  }

  private open(page: Page, at: number): Ref {
    const { row, table } = this;
    const { scratch, statesSize } = this.grouping;
    row.moveTo(page, at);
    scratch.clear();
    scratch.keepsObjects = page.attachments.size > 0;
    scratch.openLike(page, at, 0);
    const keys = scratch.end;
    row.copyTo(scratch);
    // Both zeros are one group, which Spark shows as the positive one.
    for (let key = keys; key < scratch.end; key = skipValue(scratch.words, key)) dropSignOfZero(scratch, key);
    for (let size = 0; size < statesSize; size += 4) scratch.word(0);
    scratch.close();
    const ref = table.arena.add(scratch, 0);
    table.insert(page.words[at + HASH], ref);
    return ref;
  }

  /** A saved group comes before any row of its key, so `open` has just moved `row` to it. */
  private restore(view: DataView, start: number): void {
    const saved = this.row.rest();
    let place = start;
    for (const [index, state] of this.grouping.states.entries()) {
      state.store(view, place, saved[index], this.boxes);
      place += state.size;
    }
  }
}
