import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { PipeSource } from '../../exec/reading/pipe-source.js';
import type { ByteSource } from '../../exec/reading/source.js';
import { BLOCK_SIZE } from '../../exec/reading/split.js';
import { formatByName } from '../../formats/index.js';
import type { Partition } from '../../formats/partition.js';
import { decoded, decodeWhole } from './decode.js';
import { decompressorFor } from './decompress.js';
import { NODE_HOST } from './host.js';
import { ioError } from './io-error.js';
import { someFilesAt } from './paths.js';

const CHUNK_SIZE = 64 * 1024;

/** The sources that a file, a folder or a glob stands for, in name order. */
export function sourcesAt(path: string, encoding?: string): ByteSource[] {
  return someFilesAt(path).map((file) => fileSource(file.path, encoding, file.partition));
}

export function fileSource(path: string, encoding: string | undefined, partition?: Partition): ByteSource {
  let stats: ReturnType<typeof statSync> & object;
  try {
    stats = statSync(path);
  } catch (error) {
    throw ioError(error, 'read', path);
  }
  let file: ReturnType<typeof createReadStream> | undefined;
  const decompressor = decompressorFor(path);
  const open = (): AsyncIterable<Uint8Array> => {
    file = createReadStream(path, { highWaterMark: BLOCK_SIZE });
    return decompressor?.stream(file) ?? file;
  };
  const close = (): void => void file?.destroy();
  // A named pipe, such as the shell's <(…), can be read only once.
  if (!stats.isFile()) {
    const chunks = open();
    const pipe = { [Symbol.asyncIterator]: () => chunks[Symbol.asyncIterator](), destroy: close };
    return new PipeSource(path, pipe, encoding, NODE_HOST);
  }
  return {
    name: path,
    partition,
    seekable: decompressor || (encoding && isText(path)) ? undefined : { path, size: Number(stats.size) },
    size: Number(stats.size),
    live: false,
    get bytesRead() {
      return file?.bytesRead ?? 0;
    },
    read: (use) => decoded(use === 'peek' && !decompressor ? headOf(path) : open(), encoding),
    close,
  };
}

/** A run's encoding does not apply to a Parquet file among its inputs. */
function isText(path: string): boolean {
  return formatByName(path) !== 'parquet';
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
  const bytes = decompressorFor(path)?.whole(stored) ?? stored;
  return encoding && isText(path) ? decodeWhole(bytes, encoding) : bytes;
}
