import type { Inlet } from '../../exec/inlets.js';
import { inletFor } from '../../exec/inlets.js';
import type { RunOptions } from '../../exec/options.js';
import { QueueOutlet } from '../../exec/queue-outlet.js';
import type { Statement } from '../../exec/statement.js';
import type { Stats } from '../../exec/stats.js';

/**
 * A TransformStream that runs a statement. Its two sides are its own: a transformer is never told that its
 * reader wants more, so the whole result of a sort would pile up in the queue.
 */
export class QueryTransform<Output> extends TransformStream<unknown, Output> {
  private readonly inlet: Inlet;

  constructor(statement: Statement, options: RunOptions, signal: AbortSignal | undefined) {
    super();
    const outlet = new QueueOutlet(signal);
    const inlet = inletFor(statement, options, outlet);
    this.inlet = inlet;
    let input: WritableStreamDefaultController;
    /** Answers the write that the run has not yet taken. */
    let answer = (): void => undefined;

    // As when a transformer terminates, the writer gets an error, and a pipe then cancels its source.
    const stop = (reason: unknown): void => {
      inlet.cancel();
      input.error(reason);
      answer();
    };
    const abort = (reason: unknown): void => {
      outlet.abort(reason);
      stop(reason);
    };
    let isClosed = false;
    const writable = new WritableStream<unknown>({
      start: (controller) => {
        input = controller;
      },
      write: (chunk) =>
        new Promise<void>((resolve) => {
          answer = resolve;
          inlet.write(chunk, resolve);
        }),
      close: () => {
        isClosed = true;
        inlet.end();
      },
      abort,
    });
    const readable = new ReadableStream<Output>(
      {
        pull: async (output) => {
          const { done, value } = await outlet.next();
          if (done) output.close();
          else output.enqueue(value as Output);
        },
        cancel: abort,
      },
      { highWaterMark: 0 },
    );

    outlet.endWith(inlet.finished);
    outlet.aborted.then(stop);
    inlet.finished.then(() => isClosed || stop(new TypeError('The query needs no more input.')), stop);
    Object.defineProperties(this, { readable: { value: readable }, writable: { value: writable } });
  }

  get stats(): Stats {
    return this.inlet.stats;
  }
}
