import { addAbortSignal, type Readable, Transform, type TransformCallback } from 'node:stream';
import { inletFor, ObjectInlet } from '../../exec/inlets.js';
import type { RunOptions } from '../../exec/options.js';
import type { Outlet } from '../../exec/result.js';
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
  const [takesObjects, givesObjects] = [options.reading.input === undefined, options.output === 'objects'];
  let state: 'running' | 'ending' | 'over' = 'running';
  /** The callback of the write or the flush that the run has not yet answered. */
  let pending: TransformCallback | undefined;

  const answer = (): void => {
    const callback = pending;
    pending = undefined;
    callback?.();
  };
  const transform = (chunk: unknown, _encoding: string, callback: TransformCallback): void => {
    pending = callback;
    if (state === 'over') answer();
    else inlet.write(chunk, answer);
  };
  const flush = (callback: TransformCallback): void => {
    pending = callback;
    if (state === 'over') answer();
    else state = 'ending';
    inlet.end();
  };
  const destroy = (error: Error | null, callback: (error: Error | null) => void): void => {
    inlet.cancel();
    callback(error);
  };

  const stream = new Transform({
    writableObjectMode: takesObjects,
    readableObjectMode: givesObjects,
    transform,
    flush,
    destroy,
  });
  const inlet = inletFor(statement, options, outletOf(stream));
  if (inlet instanceof ObjectInlet) skipEmptyQueue(stream, inlet);
  if (signal) addAbortSignal(signal, stream);

  inlet.finished.then(
    () => {
      const early = state === 'running';
      state = 'over';
      if (stream.destroyed) return;
      if (early) endEarly(stream);
      answer();
    },
    async (error: Error) => {
      await delivered(stream);
      stream.destroy(error);
    },
  );
  return Object.defineProperty(stream, 'stats', { get: () => inlet.stats }) as QueryStream<never>;
}

/**
 * A Writable's queue costs more for each object than a simple query does. While nothing waits in it,
 * a plain `write(object)`, as `pipe` makes, goes straight to the run.
 */
function skipEmptyQueue(stream: Transform, inlet: ObjectInlet): void {
  const enqueue = stream.write.bind(stream) as (...args: unknown[]) => boolean;
  stream.write = (record: unknown, encoding?: unknown, callback?: unknown): boolean => {
    const isPlain = record !== null && encoding === undefined && callback === undefined;
    const isEmpty = stream.writable && stream.writableLength === 0 && stream.writableCorked === 0;
    if (!isPlain || !isEmpty || !inlet.isIdle) return enqueue(record, encoding, callback);
    inlet.take(record);
    return true;
  };
}

/** The readable side of a stream, as an outlet. Once the stream is destroyed, a run that waits on it is dropped. */
function outletOf(stream: Readable): Outlet {
  const waiting: (() => void)[] = [];
  let full = false;
  const wake = (): void => {
    full = false;
    while (waiting.length > 0) waiting.shift()?.();
  };
  const read = stream._read.bind(stream);
  stream._read = (size) => {
    wake();
    read(size);
  };
  stream.once('close', wake);
  return {
    push(chunk) {
      full = stream.destroyed || !stream.push(chunk);
      return !full;
    },
    async wanted() {
      if (full && !stream.destroyed) await new Promise<void>((resolve) => waiting.push(resolve));
      if (stream.destroyed) throw new Error('The stream was closed.');
    },
  };
}
