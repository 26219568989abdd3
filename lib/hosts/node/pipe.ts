import { Socket, type SocketConstructorOpts } from 'node:net';
import { OutputBuffer } from '../../formats/output-buffer.js';

/** What a pipe holds. A read of this size shows that its writer is ahead, and that more will follow at once. */
const READ_SIZE = 64 * 1024;
const CHUNK_SIZE = 1024 * 1024;
const LONGEST_WAIT_MS = 1;

/**
 * Reads a pipe or a socket, with no allocation for each read. While its writer is ahead, reads are joined into
 * chunks that are worth sending to a thread. A chunk is lent until the next is asked for.
 */
export class PipeReader implements AsyncIterable<Uint8Array> {
  private readonly socket: Socket;
  private filling = new OutputBuffer();
  private lent = new OutputBuffer();
  private expectsMore = false;
  private ending: { error?: unknown } | undefined = undefined;
  private wake = (): void => undefined;

  constructor(fd: number) {
    const buffer = Buffer.allocUnsafe(READ_SIZE);
    const onread = { buffer, callback: (length: number) => this.take(buffer.subarray(0, length)) };
    // The constructor takes `onread` too, though Node's types have it only for `connect`.
    this.socket = new Socket({ fd, readable: true, writable: false, onread } as SocketConstructorOpts);
    this.socket.on('error', (error) => this.end({ error }));
    this.socket.on('close', () => this.end({}));
  }

  destroy(): void {
    this.socket.destroy();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    for (;;) {
      while (this.filling.length === 0 && !this.ending) await this.change();
      if (this.expectsMore) await this.change(LONGEST_WAIT_MS);
      if (this.filling.length === 0) break;
      [this.lent, this.filling] = [this.filling, this.lent];
      this.filling.length = 0;
      this.expectsMore = false;
      this.socket.resume();
      yield this.lent.bytes.subarray(0, this.lent.length);
    }
    if (this.ending && 'error' in this.ending) throw this.ending.error;
  }

  /** False pauses the socket. */
  private take(bytes: Uint8Array): boolean {
    const wasEmpty = this.filling.length === 0;
    this.filling.append(bytes);
    const hasRoom = this.filling.length + READ_SIZE < CHUNK_SIZE;
    this.expectsMore = hasRoom && bytes.length === READ_SIZE;
    if (wasEmpty || !this.expectsMore) this.wake();
    return hasRoom;
  }

  private end(ending: { error?: unknown }): void {
    this.ending ??= ending;
    this.expectsMore = false;
    this.wake();
  }

  private change(longestMs?: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = longestMs === undefined ? undefined : setTimeout(resolve, longestMs);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
