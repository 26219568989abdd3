import { HASH, hasFlag, SIZE, STATE } from '../../batch/entry.js';
import { heapSizeOf } from '../../batch/heap-size.js';
import { HeldRow, savedValues } from '../../batch/held-row.js';
import { Entries, type EntrySink, Page, PagedEntries } from '../../batch/page.js';
import { writeValue } from '../../batch/values.js';
import { pageOf, positionOf } from '../../state/arena.js';
import { KeyTable } from '../../state/key-table.js';
import type { Share } from '../../state/memory.js';
import type { WindowKernel } from '../../tree/kernels.js';
import type { Settings, Value } from '../../values/value.js';
import { Boxes } from '../aggregate/states.js';
import type { KeyedOperator, Row } from '../operator.js';
import { positionsRead, type WindowCall, type WindowSpec } from '../specs.js';
import { type CallState, WindowCalls } from './calls.js';
import { rowsAhead } from './frame.js';

/** How many earlier rows a call reads, or undefined where it may read a later one. */
export function reachOf({
  frame,
  kernel,
}: Pick<WindowCall, 'frame'> & { kernel?: WindowKernel }): number | undefined {
  if (kernel && (kernel.looksBack !== undefined || kernel.needsOrder)) return kernel.looksBack;
  const { unit, start, end } = frame;
  if (unit !== 'rows' || end.kind === 'unbounded' || rowsAhead(end) > 0) return undefined;
  // A frame that starts at the first row only grows. Any other may read the row that has just left it.
  return start.kind === 'unbounded' ? -rowsAhead(end) : Math.max(0, 1 - rowsAhead(start));
}

interface Partition {
  rows: number;
  /** The rows that a call can still reach, each at its position modulo their number. */
  readonly ring: Row[];
  readonly calls: CallState[];
}

const PARTITION_BYTES = 160;

/** Computes each row as it comes, keeping for each partition only the rows that a call can reach. */
export class LiveWindow implements KeyedOperator {
  readonly row: HeldRow;
  /** Each key's entry ends in its partition's place among the boxes. */
  private readonly table: KeyTable;
  private readonly boxes: Boxes;
  private readonly calls: WindowCalls;
  private readonly ringSize: number;
  private readonly read: readonly number[];
  private readonly scratch = new Page();
  private ring: Row[] = [];
  private entries = new Entries();

  constructor(
    spec: WindowSpec,
    readonly share: Share,
    settings: Settings,
  ) {
    this.row = new HeldRow(spec.width, spec.calls.length);
    this.table = new KeyTable(share);
    this.boxes = new Boxes(share);
    this.calls = new WindowCalls(spec, settings, (position) => this.ring[position % this.ringSize]);
    this.ringSize = 1 + spec.calls.reduce((most, call) => Math.max(most, reachOf(call) ?? 0), 0);
    this.read = positionsRead(spec.calls);
  }

  get keyCount(): number {
    return this.table.size;
  }

  take(entries: Entries): void {
    this.entries = entries;
  }

  end(): void {}

  next(): boolean {
    const { entries, table } = this;
    while (entries.next()) {
      const { page, at } = entries;
      const ref = table.find(page.words, at);
      if (hasFlag(page.words, at, STATE)) {
        this.open(page, at, savedValues(page, at)[0] as Partition);
        continue;
      }
      this.row.moveTo(page, at);
      this.advance(
        ref === 0
          ? this.open(page, at, { rows: 0, ring: [], calls: this.calls.init() })
          : this.partitionAt(pageOf(table.pages, ref), positionOf(ref)),
      );
      return true;
    }
    return false;
  }

  save(sink: EntrySink): void {
    const { scratch } = this;
    for (const key = new PagedEntries(this.table.pages); key.next(); ) {
      scratch.clear();
      scratch.openLike(key.page, key.at, STATE);
      writeValue(scratch, this.partitionAt(key.page, key.at));
      scratch.close();
      sink.add(scratch, 0);
    }
  }

  clear(): void {
    this.table.clear();
    this.boxes.clear();
    this.entries = new Entries();
  }

  private partitionAt({ words }: Page, at: number): Partition {
    return this.boxes.states[words[at + words[at + SIZE] - 1]] as Partition;
  }

  private open(page: Page, at: number, partition: Partition): Partition {
    const { scratch, table, boxes } = this;
    scratch.clear();
    scratch.openLike(page, at, 0);
    scratch.word(boxes.states.push(partition) - 1);
    scratch.close();
    table.insert(page.words[at + HASH], table.arena.add(scratch, 0));
    boxes.grow(PARTITION_BYTES + heapSizeOf(partition.ring) + this.calls.weigh(partition.calls));
    return partition;
  }

  private advance(partition: Partition): void {
    const { row, calls } = this;
    const { ring } = partition;
    const place = partition.rows % this.ringSize;
    const before = calls.weigh(partition.calls) + (place < ring.length ? heapSizeOf(ring[place]) : 0);
    const kept: Value[] = new Array(row.width).fill(null);
    for (const index of this.read) kept[index] = row.value(index);
    ring[place] = kept;
    this.ring = ring;
    calls.position = partition.rows++;
    calls.partitionSize = partition.rows;
    const failure = calls.compute(partition.calls, row.computed);
    this.boxes.grow(calls.weigh(partition.calls) + heapSizeOf(kept) - before);
    if (failure) throw failure;
  }
}
