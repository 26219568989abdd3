import type { Duplex, Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

// Node's streams have no way to end a pipeline early without an error, nor to fail only after what
// is buffered has been read. Both take some knowledge of the neighbouring streams, which is kept here.

type Piping = Readable & { readonly _readableState?: { readonly pipes?: Writable[] | Writable | null } };

const POLL_MS = 2;

/** Resolves once all that a stream has pushed has been taken by the last stream in its chain. */
export async function delivered(stream: Readable): Promise<void> {
  while (!stream.destroyed && (stream.readableLength > 0 || destinationsOf(stream).some(isBusy))) {
    // Rows that nobody has begun to read must not keep the process alive.
    await sleep(POLL_MS, undefined, { ref: stream.readableFlowing !== null });
  }
}

function destinationsOf(stream: Piping): Writable[] {
  return [stream._readableState?.pipes ?? []].flat();
}

function isBusy(destination: Writable): boolean {
  const duplex = destination as Duplex;
  const isRead = typeof duplex.readableFlowing === 'boolean';
  if (destination.destroyed || duplex.readableFlowing === null) return false;
  return (
    destination.writableLength > 0 ||
    (isRead && (duplex.readableLength > 0 || destinationsOf(duplex).some(isBusy)))
  );
}

/** Closes whatever is piped into `stream`, and whatever feeds that, as if each had come to its end. */
export function releaseSources(stream: Writable): void {
  // A source unpipes itself when its destination finishes, which is how we learn of it.
  stream.on('unpipe', release).emit('finish');
}

function release(source: Readable): void {
  if (source.listenerCount('data') > 0) return;
  if ((source as Duplex).writable && !('setNoDelay' in source)) releaseSources(source as Duplex);
  // `pipeline` takes a close for a failure unless it has heard an end first.
  if (!source.readableEnded) source.emit('end');
  source.destroy();
}

/**
 * `pipeline` feeds an iterable to a stream in a loop that only a throw from `write` can leave. It
 * reports what was thrown, so `undefined` closes the iterable and lets the pipeline resolve.
 */
export function releaseIterable(stream: Writable): void {
  const isFedByPipeline = stream.listeners('drain').some(({ name }) => name === 'resume');
  if (!isFedByPipeline) return;
  stream.write = () => {
    throw undefined;
  };
}
