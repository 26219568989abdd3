import type { Gunzip } from 'node:zlib';
import { runError } from '../../errors/error.js';
import { lazyPackage } from '../../platform/packages.js';

export const zlib = lazyPackage<typeof import('node:zlib')>('node:zlib');
const fzstd = lazyPackage<typeof import('fzstd')>('fzstd');

/** zlib works on a thread of its own, and waits for the main one after each chunk. */
const INFLATED_SIZE = 4 * 1024 * 1024;
/** fzstd expands at once all that it is given, and four bytes can stand for 128 KiB. */
const ZSTD_STEP = 512;

export interface Decompressor {
  stream(stored: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  whole(stored: Buffer): Buffer;
}

/** The decompressor that a file's name calls for, if any. */
export function decompressorFor(path: string): Decompressor | undefined {
  if (/\.gz$/i.test(path)) return { stream: gunzipped, whole: gunzipWhole };
  return /\.zst$/i.test(path) ? { stream: unzstded, whole: unzstdWhole } : undefined;
}

/** zlib takes a zero after a member for the end of the data, so each run of members gets a stream of its own. */
async function* gunzipped(stored: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const chunks = stored[Symbol.asyncIterator]();
  const next = async (): Promise<Uint8Array | undefined> => (await chunks.next()).value;
  let chunk: Uint8Array | undefined;
  let written = 0;

  const feed = async (gunzip: Gunzip): Promise<void> => {
    for (written = 0; chunk; chunk = await next()) {
      written += chunk.length;
      await new Promise((resolve) => gunzip.write(chunk, resolve));
      if (gunzip.destroyed || gunzip.bytesWritten < written) return;
    }
    gunzip.end();
  };

  try {
    chunk = await next();
    do {
      const gunzip = zlib().createGunzip({ chunkSize: INFLATED_SIZE });
      feed(gunzip).catch((error) => gunzip.destroy(error));
      yield* gunzip;
      chunk &&= pastZeros(chunk.subarray(chunk.length - (written - gunzip.bytesWritten)));
      while (chunk?.length === 0) {
        chunk = await next();
        chunk &&= pastZeros(chunk);
      }
    } while (chunk);
  } finally {
    void chunks.return?.();
  }
}

function gunzipWhole(stored: Buffer): Buffer {
  const parts: Buffer[] = [];
  let rest: Uint8Array = stored;
  do {
    // Node's types do not know what `info` does to the result.
    const found = zlib().gunzipSync(rest, { info: true }) as unknown as { buffer: Buffer; engine: Gunzip };
    parts.push(found.buffer);
    rest = pastZeros(rest.subarray(found.engine.bytesWritten));
  } while (rest.length > 0);
  return Buffer.concat(parts);
}

function pastZeros(bytes: Uint8Array): Uint8Array {
  const start = bytes.findIndex((byte) => byte !== 0);
  return bytes.subarray(start < 0 ? bytes.length : start);
}

async function* unzstded(stored: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const expand = zstdExpander();
  for await (const chunk of stored) yield* expand(chunk, false);
  yield* expand(new Uint8Array(0), true);
}

function unzstdWhole(stored: Buffer): Buffer {
  return Buffer.concat([...zstdExpander()(stored, true)]);
}

/** Gives a function from each stored chunk to the blocks that it completes. */
function zstdExpander(): (chunk: Uint8Array, isLast: boolean) => Iterable<Uint8Array> {
  const { Decompress, ZstdErrorCode } = fzstd();
  const blocks: Uint8Array[] = [];
  const stream = new Decompress((block) => blocks.push(block));
  const push = (bytes: Uint8Array, isLast: boolean): Uint8Array[] => {
    try {
      stream.push(bytes, isLast);
    } catch (cause) {
      const isCut = (cause as { code?: unknown }).code === ZstdErrorCode.UnexpectedEOF;
      const reason = `The zstd data is ${isCut ? 'cut off' : 'damaged, or is no zstd'}.`;
      throw runError('IO_ERROR', reason, { cause });
    }
    return blocks.splice(0);
  };
  return function* (chunk, isLast) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP)
      yield* push(chunk.subarray(at, at + ZSTD_STEP), false);
    if (isLast) yield* push(new Uint8Array(0), true);
  };
}
