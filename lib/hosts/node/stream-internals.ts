// All that sqlx knows of the insides of Node's streams. The public API cannot say who feeds a stream or
// whom it feeds, and `pipeline` has no way to stop early without an error. test/library-limit.test.js
// holds each of these on every Node version that CI runs.
import type { Readable, Writable } from 'node:stream';

type Piping = Readable & { readonly _readableState?: { readonly pipes?: Writable[] | Writable | null } };

export function destinationsOf(stream: Piping): Writable[] {
  return [stream._readableState?.pipes ?? []].flat();
}

/** Has each source unpipe itself, by the listener that `pipe` leaves for the stream's finish, and gives them. */
export function unpipeSources(stream: Writable): Readable[] {
  const sources: Readable[] = [];
  const note = (source: Readable): number => sources.push(source);
  stream.on('unpipe', note);
  for (const once of stream.rawListeners('finish') as { (): void; listener?: () => void }[])
    if (once.listener?.name === 'onfinish') once();
  stream.off('unpipe', note);
  return sources;
}

/** Whether a `pipeline` waits for this source's end, and would fail if its destination closed first. */
export function isAwaitedByPipeline(source: Readable): boolean {
  return source.listeners('end').some(({ name }) => name === 'endFn');
}

/** For a stream that nobody reads any more: `pipeline` takes its close for a failure unless it has heard these. */
export function announceEnd(stream: Readable, sides: 'readable' | 'both'): void {
  if (sides === 'both') stream.emit('finish');
  if (!stream.readableEnded) stream.emit('end');
}

/**
 * Drops all that is written from now on. `pipeline` feeds an iterable to a stream in a loop that only a
 * throw can leave. It reports what was thrown, so `undefined` closes the iterable and is no failure.
 */
export function refuseWrites(stream: Writable): void {
  const end = stream.end.bind(stream) as () => Writable;
  const drop = (args: unknown[]): void => {
    if (stream.listeners('drain').some(({ name }) => name === 'resume')) {
      end();
      throw undefined;
    }
    const callback = args.at(-1);
    if (typeof callback === 'function') process.nextTick(callback);
  };
  // A stream that has ended never drains by itself. A writer that waits a turn learns of the end meanwhile.
  const drainSoon = (): unknown => setImmediate(() => stream.emit('drain'));
  if (stream.writableNeedDrain) drainSoon();
  stream.write = (...args: unknown[]) => {
    drop(args);
    drainSoon();
    return false;
  };
  stream.end = (...args: unknown[]) => {
    drop(args);
    return end();
  };
}

/** Whether the Duplex that `compose` gives writes to this stream. */
export function isHeadOfComposed(stream: Readable): boolean {
  return stream.listeners('drain').some((listener) => String(listener).includes('const cb = ondrain'));
}
