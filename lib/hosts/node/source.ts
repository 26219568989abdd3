import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { lazyPackage } from '../../errors/lazy.js';
import { PipeSource } from '../../exec/reading/pipe-source.js';
import type { ByteSource } from '../../exec/reading/source.js';
import { BLOCK_SIZE } from '../../exec/reading/split.js';
import { decoded, decodeWhole } from './decode.js';
import { NODE_HOST } from './host.js';
import { ioError } from './io-error.js';

export const zlib = lazyPackage<typeof import('node:zlib')>('node:zlib');

const CHUNK_SIZE = 64 * 1024;
/** zlib works on a thread of its own, and waits for the main one after each chunk. */
const INFLATED_SIZE = 1024 * 1024;

export function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

export function fileSource(path: string, encoding: string | undefined): ByteSource {
  let stats: ReturnType<typeof statSync> & object;
  try {
    stats = statSync(path);
  } catch (error) {
    throw ioError(error, 'read', path);
  }
  let file: ReturnType<typeof createReadStream> | undefined;
  const open = (): Readable => {
    file = createReadStream(path, { highWaterMark: BLOCK_SIZE });
    return isGzip(path)
      ? pipeline(file, zlib().createGunzip({ chunkSize: INFLATED_SIZE }), () => undefined)
      : file;
  };
  // A named pipe, such as the shell's <(…), can be read only once.
  if (!stats.isFile()) return new PipeSource(path, open(), encoding, NODE_HOST);
  return {
    name: path,
    seekable: isGzip(path) || encoding ? undefined : { path, size: Number(stats.size) },
    size: Number(stats.size),
    live: false,
    get bytesRead() {
      return file?.bytesRead ?? 0;
    },
    read: (use) => decoded(use === 'peek' && !isGzip(path) ? headOf(path) : open(), encoding),
    close: () => file?.destroy(),
  };
}

function* headOf(path: string): Iterable<Uint8Array> {
  const descriptor = openSync(path, 'r');
  try {
    yield* chunksOf(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function* chunksOf(descriptor: number): Iterable<Uint8Array> {
  const chunk = Buffer.allocUnsafe(CHUNK_SIZE);
  for (let position = 0, length = 1; length > 0; position += length) {
    length = readSync(descriptor, chunk, 0, chunk.length, position);
    if (length > 0) yield chunk.subarray(0, length);
  }
}

/** All of a file as UTF-8, for a table that is read at once. */
export function wholeFile(path: string, encoding: string | undefined): Buffer {
  const stored = readFileSync(path);
  const bytes = isGzip(path) ? zlib().gunzipSync(stored) : stored;
  return encoding ? decodeWhole(bytes, encoding) : bytes;
}
