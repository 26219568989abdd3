import type { RandomAccess } from '../../formats/format.js';
import type { Partition } from '../../formats/partition.js';

/** `peek` reads a little, to find the format and header. `again` reads all, and so does `last`, for the last time. */
export type Use = 'peek' | 'again' | 'last';

/** One file or pipe of the input. */
export interface ByteSource {
  readonly name: string | undefined;
  /** Present for a regular file of plain UTF-8, which can be read at any offset. */
  readonly seekable?: { readonly path: string; readonly size: number } | undefined;
  /** Its bytes on disk, before any decompression. Undefined for a pipe. */
  readonly size: number | undefined;
  readonly partition?: Partition | undefined;
  /** Whether more may be long in coming. */
  readonly live: boolean;
  /** How many of its bytes have been taken in, before any decompression. */
  readonly bytesRead: number;
  /** Its UTF-8 bytes from the start. A chunk is valid until the next is asked for. */
  read(use: Use): AsyncIterable<Uint8Array>;
  /** For a pipe: waits for its end, and gives a temporary copy of all its bytes. */
  copy?(): Promise<RandomAccess>;
  /** Ends any read in progress, and frees all that it holds. */
  close(): void;
}
