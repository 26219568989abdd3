import { type Inlet, inletFor } from '../exec/inlets.js';
import type { RunOptions } from '../exec/options.js';
import { QueueOutlet } from '../exec/queue-outlet.js';
import type { Statement } from '../exec/statement.js';
import { closeSource } from '../hosts/index.js';

export type Source = Iterable<unknown> | AsyncIterable<unknown>;

const isChunk = (item: unknown): boolean => typeof item === 'string' || item instanceof Uint8Array;

/** Runs a statement over any iterable: of objects, or of chunks of text or bytes. However it ends, it closes the source. */
export async function* iterate(
  statement: Statement,
  source: Source,
  options: RunOptions,
  signal: AbortSignal | undefined,
): AsyncGenerator<unknown> {
  const whole = isChunk(source) ? [source] : source;
  const items = Symbol.asyncIterator in whole ? whole[Symbol.asyncIterator]() : whole[Symbol.iterator]();
  const outlet = new QueueOutlet(signal);
  let inlet: Inlet | undefined;
  let over = false;

  const feed = async (): Promise<void> => {
    let item = await items.next();
    if (over) return;
    const run = inletFor(statement, options, outlet, isChunk(item.value));
    inlet = run;
    const writing = async (): Promise<void> => {
      for (; !item.done && !over; item = await items.next())
        await new Promise<void>((done) => run.write(item.value, done));
      run.end();
    };
    await Promise.race([run.finished, writing().then(() => run.finished)]);
  };
  outlet.endWith(feed());

  try {
    for (let row = await outlet.next(); !row.done; row = await outlet.next()) yield row.value;
  } finally {
    over = true;
    outlet.abort(undefined);
    inlet?.cancel();
    closeSource(whole);
    // Not awaited: a source that is waiting for its next item answers only when that comes.
    Promise.resolve(items.return?.()).catch(() => undefined);
  }
}
