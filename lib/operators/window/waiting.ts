import { compareWords, KEY, ORDINAL, SIZE, sameKey } from '../../batch/entry.js';
import { HeldRow } from '../../batch/held-row.js';
import { Entries, type EntryCursor, type EntrySink, Page } from '../../batch/page.js';
import { NUMBER_KEY_SIZE } from '../../state/keys.js';
import { type Memory, Share } from '../../state/memory.js';
import { Sorter } from '../../state/sorter.js';
import { Spool } from '../../state/spool.js';
import { SpoolIndex } from '../../state/spool-index.js';
import type { Settings, Value } from '../../values/value.js';
import type { Operator, Row } from '../operator.js';
import { positionsRead, type WindowSpec } from '../specs.js';
import { type CallState, WindowCalls } from './calls.js';
import { SHORT_FRAME } from './moving-aggregate.js';

export const WINDOW_HOLDER = 'A window function';
/** A short frame reads its rows again and again, so twice as many stay decoded. */
const DECODED_ROWS = 2 * SHORT_FRAME;
/** Weighing the states costs as much as a row does. */
const WEIGHED_EVERY = 16;

/**
 * Holds every row, and gives them partition by partition in order. An entry's key is its partition's
 * number, if there are partitions, and then its order. After the calls' values comes the row's ordinal.
 */
export class WaitingWindow implements Operator {
  readonly row: HeldRow;
  private readonly sorter: Sorter;
  private arrived = 0;
  private sorted: EntryCursor = new Entries();
  /** Whether `sorted` is at an entry, the first of the next partition. */
  private hasMore = false;

  private readonly partition: Spool;
  private readonly index: SpoolIndex;
  private readonly firstKey = new Page();
  private readonly calls: WindowCalls;
  private states: CallState[] = [];
  private readonly statesShare: Share;
  private statesBytes = 0;

  private readonly other: HeldRow;
  private readonly read: readonly number[];
  private readonly decoded: { row: Value[]; serial: number }[];
  /** How many rows the earlier partitions had. */
  private passed = 0;

  constructor(
    private readonly spec: WindowSpec,
    memory: Memory,
    settings: Settings,
  ) {
    this.row = new HeldRow(spec.width, spec.calls.length + 1);
    this.sorter = new Sorter(new Share(memory, WINDOW_HOLDER));
    this.partition = new Spool(new Share(memory, WINDOW_HOLDER), 'memory');
    this.statesShare = new Share(memory, WINDOW_HOLDER);
    this.index = new SpoolIndex(this.partition);
    this.calls = new WindowCalls(spec, settings, (position) => this.rowAt(position));
    this.other = new HeldRow(spec.width);
    this.read = [...new Set([...positionsRead(spec.calls), ...spec.orderBy.map(({ index }) => index)])];
    this.decoded = Array.from({ length: DECODED_ROWS }, () => ({
      row: new Array(spec.width).fill(null),
      serial: -1,
    }));
  }

  take(entries: Entries): void {
    const { words } = entries.page;
    for (let at = entries.following; at < entries.end; at += words[at + SIZE]) {
      this.arrived++;
      words[at + ORDINAL] ||= this.arrived;
    }
    this.sorter.addAll(entries);
  }

  end(): void {
    this.sorted = this.sorter.sorted();
    this.hasMore = this.sorted.next();
  }

  next(): boolean {
    const { calls, index, row } = this;
    if (++calls.position >= calls.partitionSize && !this.beginPartition()) return false;
    if (calls.position === calls.peersEnd) this.beginPeers();
    const failure = calls.compute(this.states, row.computed);
    if (calls.position % WEIGHED_EVERY === 0) this.account(calls.weigh(this.states));
    index.moveTo(calls.position);
    row.moveTo(index.page, index.at);
    row.computed[this.states.length] = row.ordinal;
    if (failure) throw failure;
    return true;
  }

  settle(): void {
    this.sorter.settle();
  }

  save(sink: EntrySink): void {
    this.sorter.copyTo(sink);
  }

  clear(): void {
    this.hasMore = false;
    this.beginPartition();
    this.sorter.clear();
    this.account(0);
    this.arrived = 0;
  }

  private beginPartition(): boolean {
    const { partition, sorted, calls, firstKey } = this;
    this.passed += partition.count;
    partition.clear();
    this.index.forget();
    calls.partitionSize = 0;
    if (!this.hasMore) return false;
    firstKey.clear();
    firstKey.openLike(sorted.page, sorted.at, 0);
    const numberSize = this.spec.isPartitioned ? NUMBER_KEY_SIZE : 0;
    do {
      partition.add(sorted.page, sorted.at);
      this.hasMore = sorted.next();
    } while (
      this.hasMore &&
      compareWords(firstKey.words, KEY, sorted.page.words, sorted.at + KEY, numberSize) === 0
    );
    this.states = calls.init();
    calls.partitionSize = partition.count;
    calls.position = 0;
    calls.peersEnd = 0;
    calls.peerGroup = -1;
    return true;
  }

  private beginPeers(): void {
    const { calls, index } = this;
    index.moveTo(calls.position);
    const { page, at } = index;
    calls.peerGroup++;
    calls.peersStart = calls.position;
    calls.peersEnd = this.spec.orderBy.length === 0 ? calls.partitionSize : calls.position + 1;
    for (; calls.peersEnd < calls.partitionSize; calls.peersEnd++) {
      index.moveTo(calls.peersEnd);
      if (!sameKey(page.words, at, index.page.words, index.at)) break;
    }
  }

  private rowAt(position: number): Row {
    const { index, other } = this;
    const decoded = this.decoded[position % DECODED_ROWS];
    if (decoded.serial === this.passed + position) return decoded.row;
    decoded.serial = this.passed + position;
    index.moveTo(position);
    other.moveTo(index.page, index.at);
    for (const slot of this.read) decoded.row[slot] = other.value(slot);
    return decoded.row;
  }

  private account(bytes: number): void {
    const grown = bytes - this.statesBytes;
    if (grown === 0) return;
    this.statesBytes = bytes;
    this.statesShare.addOnHeap(grown);
    if (grown > 0) this.statesShare.check();
  }
}
