import type { RandomAccess } from '../../formats/format.js';
import type { SpillFile } from '../../state/spill-space.js';
import type { Host } from '../host.js';
import type { ByteSource, Use } from './source.js';

const CHUNK_SIZE = 256 * 1024;

/** Bytes that come once. What a later pass needs is kept: a peek in memory, and more in a temporary file. */
export class PipeSource implements ByteSource {
  readonly live = true;
  readonly size = undefined;
  bytesRead = 0;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private readonly peeked: Uint8Array[] = [];
  private kept: SpillFile | undefined = undefined;
  private keptSize = 0;
  /** The chunk that has been asked for. If its reader leaves before it comes, it is the next reader's. */
  private coming: Promise<Uint8Array | undefined> | undefined = undefined;
  private whole: Promise<RandomAccess> | undefined = undefined;
  private reader = 0;
  private closed = false;

  constructor(
    readonly name: string | undefined,
    private readonly pipe: AsyncIterable<Uint8Array> & { destroy(): void },
    encoding: string | undefined,
    private readonly host: Host,
  ) {
    this.chunks = (encoding ? host.decode(pipe, encoding) : pipe)[Symbol.asyncIterator]();
  }

  async *read(use: Use): AsyncIterable<Uint8Array> {
    const reader = ++this.reader;
    yield* use === 'last' ? this.peeked.splice(0) : [...this.peeked];
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_SIZE, this.keptSize));
    for (let position = 0; this.kept && position < this.keptSize; position += buffer.length)
      yield buffer.subarray(0, this.kept.read(buffer, position));
    while (reader === this.reader) {
      this.coming ??= this.next();
      const chunk = await this.coming;
      if (!chunk || reader !== this.reader) return;
      this.coming = undefined;
      this.bytesRead += chunk.length;
      if (use === 'peek') this.peeked.push(Buffer.from(chunk));
      if (use === 'again') this.keep(chunk);
      yield chunk;
    }
  }

  copy(): Promise<RandomAccess> {
    this.whole ??= this.keepAll();
    return this.whole;
  }

  close(): void {
    this.closed = true;
    this.pipe.destroy();
    this.kept?.close();
    this.kept = undefined;
  }

  private async next(): Promise<Uint8Array | undefined> {
    try {
      return (await this.chunks.next()).value;
    } catch (error) {
      if (this.closed) return undefined;
      throw error;
    }
  }

  private async keepAll(): Promise<RandomAccess> {
    for (const chunk of this.peeked.splice(0)) this.keep(chunk);
    for await (const _ of this.read('again'));
    return {
      size: this.keptSize,
      read: (offset, length) => {
        const bytes = new Uint8Array(length);
        return bytes.subarray(0, this.kept?.read(bytes, offset) ?? 0);
      },
    };
  }

  private keep(chunk: Uint8Array): void {
    if (this.closed) return;
    this.kept ??= this.host.openSpillFile();
    this.kept.write(chunk, this.keptSize);
    this.keptSize += chunk.length;
  }
}
