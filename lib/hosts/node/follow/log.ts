import { closeSync, fstatSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Bookmark } from '../../../exec/reading/bookmark.js';
import { startOf } from '../../../exec/reading/bookmark.js';
import { layoutAt } from '../../../exec/reading/layout.js';
import { BLOCK_SIZE, type SourceInfo, type Split } from '../../../exec/reading/split.js';
import type { InputOptions } from '../../../formats/options.js';
import type { Partition } from '../../../formats/partition.js';
import { bytesAt, EDGE_SIZE, edgesOf, imprintOfEdges } from '../checkpoint/imprint.js';
import type { Place } from '../checkpoint/places.js';

/** Logs are read one at a time, so one buffer serves them all. */
let buffer: Buffer | undefined;

/** The bytes that one file has had since it was created or last truncated, wherever they are by now. */
export class Log {
  /** Present once enough has been written to show the format. */
  source: SourceInfo | undefined = undefined;
  /** When it last grew, or lost its name. */
  activeAt = performance.now();
  inode = '';
  private descriptor = -1;
  /** How many bytes have been taken, and the first and the last of them. */
  private length: number;
  private head: Buffer;
  private last: Buffer;
  /** The file's size and time when it was last found to have nothing new. */
  private seen = '';

  /** `path` is the name that it is followed by. */
  constructor(
    public path: string,
    private readonly partition: Partition,
    inode: string,
    descriptor: number,
    readonly bookmark: Bookmark = { passed: 0, isDone: false },
  ) {
    this.moveTo(inode, descriptor);
    this.length = bookmark.start?.offset ?? 0;
    [this.head, this.last] = edgesOf(descriptor, this.length);
  }

  get place(): Place {
    const { path, inode, bookmark, length, head, last } = this;
    return { path: resolve(path), inode, imprint: imprintOfEdges(length, head, last), bookmark };
  }

  /** Whether a new reader could go on with it. */
  get isClean(): boolean {
    return this.bookmark.start?.offset === this.length;
  }

  get modified(): number {
    return Number(fstatSync(this.descriptor, { bigint: true }).mtimeNs) / 1e6;
  }

  /** Goes on in another file that has the same bytes. */
  moveTo(inode: string, descriptor: number): void {
    this.close();
    this.descriptor = descriptor;
    this.inode = inode;
    this.seen = '';
  }

  /** Looks for the format and the header, unless they are known. `ended` says that no more will be written. */
  inspect(options: InputOptions, ended = false): SourceInfo | undefined {
    const { path, partition, bookmark, descriptor } = this;
    for (let size = BLOCK_SIZE; !this.source; size *= 2) {
      const head = bytesAt(descriptor, 0, size);
      const layout = head.length === 0 ? 'empty' : layoutAt(path, head, ended && head.length < size, options);
      if (layout === 'empty' || (!layout && head.length < size)) return undefined;
      if (!layout) continue;
      this.source = { name: path, layout, options, partition, bookmark, kind: 0 };
      this.length = startOf(this.source).offset;
      [this.head, this.last] = edgesOf(descriptor, this.length);
    }
    return this.source;
  }

  /** What has been added, a block at a time, which is lent. It returns false if the file no longer holds what was read. */
  *growth(): Generator<Uint8Array, boolean> {
    const { size, mtimeMs } = fstatSync(this.descriptor);
    if (`${size} ${mtimeMs}` === this.seen) return true;
    if (!bytesAt(this.descriptor, 0, this.head.length).equals(this.head)) return false;
    buffer ??= Buffer.allocUnsafe(EDGE_SIZE + BLOCK_SIZE);
    do {
      // One read takes old bytes with the new, so that no truncation can slip in between a check and a read.
      const { last, length } = this;
      const read = buffer.subarray(
        0,
        readSync(this.descriptor, buffer, 0, buffer.length, length - last.length),
      );
      if (!read.subarray(0, last.length).equals(last)) return false;
      const added = read.subarray(last.length);
      if (added.length === 0) break;
      if (this.head.length < EDGE_SIZE) this.head = Buffer.from(read.subarray(0, EDGE_SIZE));
      this.last = Buffer.from(read.subarray(-EDGE_SIZE));
      this.length += added.length;
      this.activeAt = performance.now();
      yield added;
    } while (this.length < size);
    this.seen = `${size} ${mtimeMs}`;
    return true;
  }

  /** The split for the bytes that `growth` has just given. One with no bytes is the last. */
  splitOf(bytes: Uint8Array, isFirst: boolean): Split {
    const [source, end] = [this.source as SourceInfo, this.length];
    return {
      kind: 'bytes',
      source,
      bytes,
      offset: end - bytes.length,
      end,
      isFirst,
      isLast: bytes.length === 0,
    };
  }

  close(): void {
    if (this.descriptor >= 0) closeSync(this.descriptor);
    this.descriptor = -1;
  }
}
