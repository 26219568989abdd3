import { addAbortSignal, Transform, type TransformCallback } from 'node:stream';
import type { Inlet } from '../../exec/inlets.js';
import { inletFor, ObjectInlet } from '../../exec/inlets.js';
import type { RunOptions } from '../../exec/options.js';
import type { Statement } from '../../exec/statement.js';
import type { Stats } from '../../exec/stats.js';
import { delivered, endEarly } from './neighbours.js';

/** A Transform whose rows have a type in `for await`. As an interface it would be no stream to `pipeline`. */
export type QueryStream<Row> = {
  /** The counts so far. */
  readonly stats: Stats;
  [Symbol.asyncIterator](): NodeJS.AsyncIterator<Row>;
} & Transform;

/**
 * A Transform that runs a statement. A side is bytes where its format is named, and else objects.
 * @internal
 */
export function createTransform(
  statement: Statement,
  options: RunOptions,
  signal: AbortSignal | undefined,
): QueryStream<never> {
  const stream = new QueryTransform(statement, options);
  return (signal ? addAbortSignal(signal, stream) : stream) as Transform as QueryStream<never>;
}

class QueryTransform extends Transform {
  readonly #inlet: Inlet;
  readonly #objects: ObjectInlet | undefined;
  #state: 'running' | 'ending' | 'over' = 'running';
  /** The callback of the write or the flush that the run has not yet answered. */
  #pending: TransformCallback | undefined;
  #isFull = false;
  readonly #waitingForRoom: (() => void)[] = [];

  constructor(statement: Statement, options: RunOptions) {
    super({
      writableObjectMode: options.reading.input === undefined,
      readableObjectMode: options.output === 'objects',
    });
    this.once('close', () => this.#makeRoom());
    const inlet = inletFor(statement, options, {
      push: (chunk) => this.#offer(chunk),
      wanted: () => this.#room(),
    });
    this.#inlet = inlet;
    this.#objects = inlet instanceof ObjectInlet ? inlet : undefined;
    inlet.finished.then(
      () => this.#finish(),
      (error: Error) => delivered(this).then(() => this.destroy(error)),
    );
  }

  get stats(): Stats {
    return this.#inlet.stats;
  }

  /**
   * A Writable's queue costs more for each object than a simple query does. While nothing waits in it,
   * a plain `write(object)`, as `pipe` makes, goes straight to the run.
   */
  override write(record: unknown, encoding?: BufferEncoding | Written, callback?: Written): boolean {
    const objects = this.#objects;
    const isPlain = record !== null && encoding === undefined && callback === undefined;
    if (!isPlain || !objects?.isIdle || !this.writable || this.writableLength > 0 || this.writableCorked > 0)
      return super.write(record, encoding as BufferEncoding, callback);
    objects.take(record);
    return true;
  }

  override _transform(chunk: unknown, _encoding: string, callback: TransformCallback): void {
    this.#pending = callback;
    if (this.#state === 'over') this.#answer();
    else this.#inlet.write(chunk, () => this.#answer());
  }

  override _flush(callback: TransformCallback): void {
    this.#pending = callback;
    if (this.#state === 'over') this.#answer();
    else this.#state = 'ending';
    this.#inlet.end();
  }

  override _read(size: number): void {
    this.#makeRoom();
    super._read(size);
  }

  override _destroy(error: Error | null, callback: (error: Error | null) => void): void {
    this.#inlet.cancel();
    callback(error);
  }

  #answer(): void {
    const callback = this.#pending;
    this.#pending = undefined;
    callback?.();
  }

  #finish(): void {
    const isEarly = this.#state === 'running';
    this.#state = 'over';
    if (this.destroyed) return;
    if (isEarly) endEarly(this);
    this.#answer();
  }

  #offer(chunk: unknown): boolean {
    this.#isFull = this.destroyed || !this.push(chunk);
    return !this.#isFull;
  }

  /** Once the stream is destroyed, a run that waits on it is dropped. */
  async #room(): Promise<void> {
    if (this.#isFull && !this.destroyed)
      await new Promise<void>((resolve) => this.#waitingForRoom.push(resolve));
    if (this.destroyed) throw new Error('The stream was closed.');
  }

  #makeRoom(): void {
    this.#isFull = false;
    while (this.#waitingForRoom.length > 0) this.#waitingForRoom.shift()?.();
  }
}

type Written = (error?: Error | null) => void;
