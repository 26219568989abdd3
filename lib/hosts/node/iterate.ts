import { addAbortSignal, Readable } from 'node:stream';
import type { Inlet } from '../../exec/inlets.js';
import { byteInlet, ObjectInlet } from '../../exec/inlets.js';
import type { RunOptions } from '../../exec/options.js';
import type { Statement } from '../../exec/statement.js';
import { isServerRequest } from './neighbours.js';
import { outletOf } from './transform.js';

export type Source = Iterable<unknown> | AsyncIterable<unknown>;

/** Runs a statement over any iterable: of objects, or of chunks of text or bytes. However it ends, it closes the source. */
export async function* iterate(
  statement: Statement,
  source: Source,
  options: RunOptions,
  signal: AbortSignal | undefined,
): AsyncGenerator<unknown> {
  const whole = typeof source === 'string' || source instanceof Uint8Array ? [source] : source;
  const items = Symbol.asyncIterator in whole ? whole[Symbol.asyncIterator]() : whole[Symbol.iterator]();
  const output = new Readable({ objectMode: true, read: () => undefined });
  if (signal) addAbortSignal(signal, output);
  let inlet: Inlet | undefined;
  let failure: { error: unknown } | undefined;
  let over = false;

  const feed = async (): Promise<void> => {
    let item = await items.next();
    const isBytes =
      options.reading.input !== undefined ||
      typeof item.value === 'string' ||
      item.value instanceof Uint8Array;
    const run = isBytes
      ? byteInlet(statement, options, outletOf(output))
      : new ObjectInlet(statement, options, outletOf(output));
    inlet = run;
    const writing = async (): Promise<void> => {
      for (; !item.done && !over; item = await items.next())
        await new Promise<void>((done) => run.write(item.value, done));
      run.end();
    };
    await Promise.race([run.finished, writing().then(() => run.finished)]);
  };
  // An error waits behind the rows that came before it.
  feed()
    .catch((error: unknown) => {
      failure = { error };
    })
    .finally(() => {
      over = true;
      output.push(null);
    });

  try {
    yield* output;
    if (failure) throw failure.error;
  } finally {
    over = true;
    inlet?.cancel();
    // A request's own iterator closes it, and spares the connection for the answer.
    if (!isServerRequest(whole)) (whole as Partial<Readable>).destroy?.();
    // Not awaited: a source that is waiting for its next item answers only when that comes.
    Promise.resolve(items.return?.()).catch(() => undefined);
  }
}
