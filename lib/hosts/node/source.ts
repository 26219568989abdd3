import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { lazyPackage } from '../../errors/lazy.js';
import type { ByteSource, Use } from '../../exec/source.js';
import { ioError } from './io-error.js';
import { TemporaryFile } from './temporary.js';

export const zlib = lazyPackage<typeof import('node:zlib')>('node:zlib');

const CHUNK_SIZE = 64 * 1024;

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
    file = createReadStream(path);
    return isGzip(path) ? pipeline(file, zlib().createGunzip(), () => undefined) : file;
  };
  // A named pipe, such as the shell's <(…), can be read only once.
  if (!stats.isFile()) return new PipeSource(path, open(), encoding);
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

async function* decoded(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding: string | undefined,
): AsyncIterable<Uint8Array> {
  if (encoding === undefined) return yield* chunks;
  const decoder = new TextDecoder(encoding, { fatal: true });
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Bytes that come once. What a later pass needs is kept: a peek in memory, and more in a temporary file. */
export class PipeSource implements ByteSource {
  readonly live = true;
  readonly size = undefined;
  bytesRead = 0;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private readonly peeked: Uint8Array[] = [];
  private spool: TemporaryFile | undefined;
  private closed = false;

  constructor(
    readonly name: string | undefined,
    private readonly pipe: AsyncIterable<Uint8Array> & { destroy(): void },
    encoding: string | undefined,
  ) {
    this.chunks = (encoding ? decoded(pipe, encoding) : pipe)[Symbol.asyncIterator]();
  }

  async *read(use: Use): AsyncIterable<Uint8Array> {
    yield* use === 'last' ? this.peeked.splice(0) : [...this.peeked];
    if (this.spool !== undefined) yield* chunksOf(this.spool.descriptor);
    for (let next = await this.next(); next; next = await this.next()) {
      this.bytesRead += next.length;
      if (use === 'peek') this.peeked.push(Buffer.from(next));
      if (use === 'again') this.keep(next);
      yield next;
    }
  }

  close(): void {
    this.closed = true;
    this.pipe.destroy();
    this.spool?.close();
    this.spool = undefined;
  }

  private async next(): Promise<Uint8Array | undefined> {
    try {
      return (await this.chunks.next()).value;
    } catch (error) {
      if (this.closed) return undefined;
      throw error;
    }
  }

  private keep(chunk: Uint8Array): void {
    this.spool ??= new TemporaryFile();
    this.spool.append(chunk);
  }
}
