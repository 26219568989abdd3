import type { Outlet } from './result.js';

const ROOM = 16;

/** As Node's streams make it. */
class AbortError extends Error {
  override readonly name = 'AbortError';
  readonly code = 'ABORT_ERR';
}

/** An outlet for one reader that asks for each chunk. A failure waits behind the chunks that came before it. */
export class QueueOutlet implements Outlet {
  /** Resolves with the reason, if the reader is cut off. */
  readonly aborted: Promise<unknown>;
  private readonly chunks: unknown[] = [];
  private ending: 'done' | { error: unknown } | undefined = undefined;
  private isAborted = false;
  private wakeReader: (() => void) | undefined = undefined;
  private readonly waitingRuns: (() => void)[] = [];
  private tellAborted!: (reason: unknown) => void;
  private readonly onSignal = (): void =>
    this.abort(new AbortError('The operation was aborted', { cause: this.signal?.reason }));

  constructor(private readonly signal: AbortSignal | undefined) {
    this.aborted = new Promise((resolve) => {
      this.tellAborted = resolve;
    });
    if (signal?.aborted) this.onSignal();
    else signal?.addEventListener('abort', this.onSignal);
  }

  push(chunk: unknown): boolean {
    if (this.isAborted) return false;
    this.chunks.push(chunk);
    this.wakeReader?.();
    return this.chunks.length < ROOM;
  }

  async wanted(): Promise<void> {
    if (this.chunks.length > 0) await new Promise<void>((resolve) => this.waitingRuns.push(resolve));
    if (this.isAborted) throw new Error('The reader has gone.');
  }

  endWith(run: Promise<void>): void {
    const end = (ending: QueueOutlet['ending']): void => {
      this.ending ??= ending;
      this.wakeReader?.();
    };
    run.then(
      () => end('done'),
      (error: unknown) => end({ error }),
    );
  }

  /** Drops what has not been read. */
  abort(error: unknown): void {
    if (this.isAborted) return;
    this.isAborted = true;
    this.ending = { error };
    this.chunks.length = 0;
    this.signal?.removeEventListener('abort', this.onSignal);
    this.wakeReader?.();
    this.wakeRun();
    this.tellAborted(error);
  }

  async next(): Promise<IteratorResult<unknown, undefined>> {
    while (this.chunks.length === 0 && !this.ending)
      await new Promise<void>((resolve) => {
        this.wakeReader = resolve;
      });
    this.wakeReader = undefined;
    if (this.chunks.length === 1) this.wakeRun();
    if (this.chunks.length > 0) return { value: this.chunks.shift() };
    this.signal?.removeEventListener('abort', this.onSignal);
    if (typeof this.ending === 'object') throw this.ending.error;
    return { done: true, value: undefined };
  }

  private wakeRun(): void {
    while (this.waitingRuns.length > 0) this.waitingRuns.shift()?.();
  }
}
