import { readSync } from 'node:fs';
import { zlib } from '../decompress.js';

/** How many bytes an imprint takes in at each of its ends. */
export const EDGE_SIZE = 1024;

/** Tells a file, or a copy of it, from another under the same name: the checksum of both ends of its first `length` bytes. */
export interface Imprint {
  readonly length: number;
  readonly checksum: number;
}

export function imprintOfEdges(length: number, head: Uint8Array, last: Uint8Array): Imprint {
  return { length, checksum: zlib().crc32(Buffer.concat([head, last])) };
}

/** The first and the last bytes of a file's first `length`. */
export function edgesOf(descriptor: number, length: number): [head: Buffer, last: Buffer] {
  const size = Math.min(EDGE_SIZE, length);
  return [bytesAt(descriptor, 0, size), bytesAt(descriptor, length - size, size)];
}

export function imprintOf(descriptor: number, length: number): Imprint {
  return imprintOfEdges(length, ...edgesOf(descriptor, length));
}

/** Whether the file starts with the bytes that the imprint was taken of. */
export function bears(descriptor: number, { length, checksum }: Imprint): boolean {
  return imprintOf(descriptor, length).checksum === checksum;
}

/** Fewer than `size` where the file ends. */
export function bytesAt(descriptor: number, offset: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, size, offset));
}
