const PAGE = 64 * 1024;
/** A scanner loads 16 bytes at a time and plants a sentinel, so it needs room past the input. */
const PADDING = 128;
/** Growing detaches a buffer, after which V8 checks every access to any typed array. Most runs never grow. */
const USUAL_SIZE = 1024 * 1024;
const WORKSPACE = 256 * 1024;
const ALIGNMENT = 16;

/**
 * The input that has come and is not yet consumed. It lives in WebAssembly memory, above the bytes
 * that belong to a scanner and a workspace for copiers. `start` and `end` are addresses in `bytes`.
 */
export class InputWindow {
  readonly memory: WebAssembly.Memory;
  /** Views of the whole memory. `reserve` may replace them, and detach every older view. */
  bytes!: Buffer;
  view!: DataView;
  ints!: Int32Array;
  doubles!: Float64Array;
  start: number;
  end: number;
  /** Whether no more input will come. */
  ended = false;
  /** What to add to an address to get its offset in the source. */
  shift: number;
  /** A stretch of the input as Latin-1, for `TextSlicer`. */
  readonly slab = { start: 0, text: '' };

  private readonly base: number;
  private unclaimed: number;

  constructor(scannerSize: number) {
    this.unclaimed = scannerSize;
    const base = scannerSize + WORKSPACE;
    this.base = base;
    this.memory = new WebAssembly.Memory({ initial: Math.ceil((base + USUAL_SIZE) / PAGE) });
    this.makeViews();
    this.start = base;
    this.end = base;
    this.shift = -base;
  }

  /** The address of some of the workspace, if enough is left. */
  claim(size: number): number | undefined {
    const address = ALIGNMENT * Math.ceil(this.unclaimed / ALIGNMENT);
    if (address + size > this.base) return undefined;
    this.unclaimed = address + size;
    return address;
  }

  reserve(size: number): Buffer {
    this.slab.text = '';
    if (this.start > this.base) {
      this.bytes.copyWithin(this.base, this.start, this.end);
      this.shift += this.start - this.base;
      this.end -= this.start - this.base;
      this.start = this.base;
    }
    const missing = this.end + size + PADDING - this.bytes.length;
    if (missing > 0) {
      this.memory.grow(Math.ceil(Math.max(missing, this.end - this.base) / PAGE));
      this.makeViews();
    }
    return this.bytes.subarray(this.end, this.end + size);
  }

  commit(length: number): void {
    this.end += length;
  }

  /** Drops everything, and expects the bytes at `offset` next. */
  restart(offset: number): void {
    this.start = this.base;
    this.end = this.base;
    this.shift = offset - this.base;
    this.ended = false;
  }

  private makeViews(): void {
    const { buffer } = this.memory;
    this.bytes = Buffer.from(buffer);
    this.view = new DataView(buffer);
    this.ints = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }
}
