import { formatSize } from '../errors/display.js';
import { runError, type SqlxError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { type SpillFile, SpillSpace } from './spill-space.js';

export interface MemoryLimits {
  /** The most bytes of state. */
  readonly maxMemory: number;
  /** The most of those that may be JavaScript values, before V8 would give up. */
  readonly maxHeap: number;
  readonly maxSpill: number;
  /** State smaller than this is not worth a trip to the disk. */
  readonly leastSpill: number;
  /** A sort ends in slices of about this many bytes. */
  readonly sliceSize: number;
}

export const PAGE_SIZE = 1024 * 1024;
const LARGEST_SPARE = 4 * PAGE_SIZE;
/** Each partition and each run on disk has an extent's worth in memory, so a small limit takes small ones. */
const [SMALLEST_EXTENT, LARGEST_EXTENT, EXTENTS_IN_MEMORY] = [256, 64 * 1024, 1024];
/** An arena cannot address much more. */
const LARGEST_SHARE = 4 * 1024 ** 3;
/** A holder may keep this part of the limit whatever the others hold, so that each gets on. */
const SURE_PART = 1 / 8;

/** Counts the state of one run, and lends the pages that hold it. */
export class Memory {
  held = 0;
  onHeap = 0;
  /** How many bytes go to disk at a time. */
  readonly extentSize: number;
  /** Undefined where nothing may spill. */
  readonly spillSpace: SpillSpace | undefined;
  /** What is freed waits here, by size. The collector would be slow to give it back, since it does not count shared memory. */
  private readonly spares = new Map<number, ArrayBufferLike[]>();

  constructor(
    readonly limits: MemoryLimits,
    openSpillFile: (() => SpillFile) | undefined,
    /** Whether other threads are to read the state. */
    private readonly isShared = false,
  ) {
    this.extentSize = Math.min(
      Math.max(Math.floor(limits.maxMemory / EXTENTS_IN_MEMORY), SMALLEST_EXTENT),
      LARGEST_EXTENT,
    );
    this.spillSpace =
      openSpillFile && limits.maxSpill > 0
        ? new SpillSpace(openSpillFile, limits.maxSpill, this.extentSize)
        : undefined;
  }

  /** Memory that may hold old bytes. */
  take(size: number): ArrayBufferLike {
    return this.spares.get(size)?.pop() ?? this.allocate(size);
  }

  takeZeros(size: number): ArrayBufferLike {
    const spare = this.spares.get(size)?.pop();
    return spare ? new Uint8Array(spare).fill(0).buffer : this.allocate(size);
  }

  giveBack(buffer: ArrayBufferLike): void {
    const size = buffer.byteLength;
    const isUsual = size <= LARGEST_SPARE && (size & (size - 1)) === 0;
    if (!isUsual) return;
    const spares = this.spares.get(size);
    if (spares) spares.push(buffer);
    else this.spares.set(size, [buffer]);
  }

  close(): void {
    this.spares.clear();
    this.spillSpace?.close();
  }

  private allocate(size: number): ArrayBufferLike {
    return this.isShared ? new SharedArrayBuffer(size) : new ArrayBuffer(size);
  }
}

/** One holder's part of a run's memory. */
export class Share {
  private held = 0;
  private onHeap = 0;

  constructor(
    readonly memory: Memory,
    /** What the user knows the holder as, such as `ORDER BY`. */
    readonly holder: string,
  ) {}

  /** Whether the holder must spill, or fail. */
  get isOver(): boolean {
    const { limits, spillSpace, held, onHeap } = this.memory;
    if (!spillSpace) return held > limits.maxMemory || onHeap > limits.maxHeap || this.held > LARGEST_SHARE;
    if (this.held <= limits.leastSpill) return false;
    return (
      (held > limits.maxMemory && this.held > SURE_PART * limits.maxMemory) ||
      (onHeap > limits.maxHeap && this.onHeap > SURE_PART * limits.maxHeap) ||
      this.held > LARGEST_SHARE
    );
  }

  /** A negative number releases. */
  add(bytes: number): void {
    this.held += bytes;
    this.memory.held += bytes;
  }

  addOnHeap(bytes: number): void {
    this.add(bytes);
    this.onHeap += bytes;
    this.memory.onHeap += bytes;
  }

  /** For state that cannot be split. What others hold can spill, and does not count against it. */
  check(): void {
    const { limits, spillSpace } = this.memory;
    const isAloneOver = this.held > Math.min(limits.maxMemory, LARGEST_SHARE) || this.onHeap > limits.maxHeap;
    if (this.isOver && (isAloneOver || !spillSpace)) throw this.exceeded();
  }

  spillSpace(): SpillSpace {
    if (this.memory.spillSpace) return this.memory.spillSpace;
    throw this.exceeded();
  }

  private exceeded(): SqlxError {
    const { limits, held, spillSpace } = this.memory;
    const isHeap = held <= limits.maxMemory && this.memory.onHeap > limits.maxHeap;
    const limit = formatSize(isHeap ? limits.maxHeap : Math.min(limits.maxMemory, LARGEST_SHARE));
    const raise = isHeap ? "Raise Node's --max-old-space-size" : `Raise ${option('maxMemory')}`;
    const hint = spillSpace
      ? `What one key holds cannot be spilled. ${raise}, or use approx_count_distinct or approx_percentile.`
      : `${raise}, allow spilling with ${option('maxSpill')}, add a LIMIT to ORDER BY, or close time windows with ${option('watermark')}.`;
    const reason = `${this.holder} needs more than the ${limit} ${isHeap ? 'of heap that state may take' : 'allowed for state'}.`;
    return runError('MEMORY_LIMIT_EXCEEDED', reason, { hint });
  }
}
