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
  // What is read from a socket is not what was written to it.
  const isRead = typeof duplex.readableFlowing === 'boolean' && !isSocket(duplex);
  if (destination.destroyed || (duplex.readableFlowing === null && !isSocket(duplex))) return false;
  return (
    destination.writableLength > 0 ||
    (isRead && (duplex.readableLength > 0 || destinationsOf(duplex).some(isBusy)))
  );
}

/** Lets go of whatever feeds `stream`, now or later, as if it had come to its end. */
export function releaseSources(stream: Duplex, downstream = downstreamOf(stream)): void {
  const end = stream.end.bind(stream);
  releaseIterable(stream);
  // A source unpipes itself when its destination finishes, which is how we learn of it.
  const feignFinish = (): boolean => stream.emit('finish');
  stream.on('pipe', () => process.nextTick(feignFinish));
  const onUnpiped = (source: Readable): void => {
    const hasOtherReaders = source.listenerCount('data') > 0;
    if (!hasOtherReaders) release(source, downstream);
    end();
  };
  stream.on('unpipe', (source: Readable) => process.nextTick(onUnpiped, source));
  feignFinish();
}

/** Closes a source. The rest of a request is read and dropped instead, as its connection must carry the answer. */
function release(source: Readable, downstream: Set<unknown>): void {
  const carriesAnswer = isServerRequest(source) || downstream.has(source);
  if (!carriesAnswer && (source as Duplex).writable && !isSocket(source))
    releaseSources(source as Duplex, downstream);
  // `pipeline` takes a close for a failure unless it has heard an end first.
  if (!source.readableEnded) source.emit('end');
  if (carriesAnswer) source.resume();
  else source.destroy();
  if (isServerRequest(source)) source.emit('close');
}

function isSocket(stream: object): boolean {
  return 'setNoDelay' in stream;
}

export function isServerRequest(source: object): boolean {
  return 'httpVersion' in source && 'method' in source && typeof source.method === 'string';
}

function downstreamOf(stream: Readable): Set<unknown> {
  const reached = new Set<Readable | Writable>([stream]);
  for (const next of reached)
    for (const destination of destinationsOf(next as Readable)) reached.add(destination);
  return reached;
}

/**
 * `pipeline` feeds an iterable to a stream in a loop that only a throw from the stream can leave. It
 * reports what was thrown, so `undefined` closes the iterable and lets the pipeline resolve.
 */
function releaseIterable(stream: Writable): void {
  const { write, end } = stream;
  const leaving =
    (method: typeof write | typeof end) =>
    (...args: unknown[]) => {
      const isFedByPipeline = stream.listeners('drain').some(({ name }) => name === 'resume');
      if (!isFedByPipeline) return Reflect.apply(method, stream, args);
      Reflect.apply(end, stream, []);
      throw undefined;
    };
  Object.assign(stream, { write: leaving(write), end: leaving(end) });
}
