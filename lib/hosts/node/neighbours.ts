import type { Duplex, Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  announceEnd,
  destinationsOf,
  isAwaitedByPipeline,
  isHeadOfComposed,
  refuseWrites,
  unpipeSources,
} from './stream-internals.js';

const POLL_MS = 2;

/** Resolves once all that a stream has pushed has been taken by the last stream in its chain. */
export async function delivered(stream: Readable): Promise<void> {
  while (!stream.destroyed && (stream.readableLength > 0 || destinationsOf(stream).some(isBusy))) {
    // Rows that nobody has begun to read must not keep the process alive.
    await sleep(POLL_MS, undefined, { ref: stream.readableFlowing !== null });
  }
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

/**
 * Ends a Transform's output, and closes whatever feeds it and nothing else. From then on the Transform
 * must answer each write, and its flush, at once.
 */
export function endEarly(stream: Duplex): void {
  if (!letGo(stream)) return;
  stream.push(null);
  // It may be joined to its source only later.
  stream.on('pipe', () => process.nextTick(letGo, stream));
  stream.prependOnceListener('end', () => letGo(stream));
}

interface Link {
  readonly source: Readable;
  readonly destination: Duplex;
}

/** False where the writer is out of reach, inside `compose`, which cannot bear an end before its input's. */
function letGo(stream: Duplex): boolean {
  const downstream = downstreamOf(stream);
  const links = unpipeUpstream(stream, downstream);
  const unread = links.map(({ source }) => source).filter((source) => !hasReader(source));
  if ([stream, ...unread].some(isHeadOfComposed)) {
    for (const { source, destination } of links) source.pipe(destination);
    return false;
  }
  refuseWrites(stream);
  release(links, downstream);
  // Until it is joined to something, it must stay fit for `compose`, which takes only writable streams.
  if (links.length > 0 || stream.readableFlowing !== null) endOnce(stream);
  return true;
}

function endOnce(stream: Duplex): void {
  if (!stream.writableEnded) Object.getPrototypeOf(stream).end.call(stream);
}

function downstreamOf(stream: Readable): ReadonlySet<Readable> {
  const reached = new Set([stream]);
  for (const next of reached)
    for (const destination of destinationsOf(next)) reached.add(destination as Duplex);
  return reached;
}

/** Undoes the pipes that lead to a stream, as far up as they lead nowhere else. */
function unpipeUpstream(destination: Duplex, downstream: ReadonlySet<Readable>): Link[] {
  return unpipeSources(destination).flatMap((source) => linksFrom({ source, destination }, downstream));
}

function linksFrom(link: Link, downstream: ReadonlySet<Readable>): Link[] {
  const { source } = link;
  const goesOn = isRelay(source) && !hasReader(source) && !downstream.has(source);
  return goesOn ? [link, ...unpipeUpstream(source, downstream)] : [link];
}

function release(links: readonly Link[], downstream: ReadonlySet<Readable>): void {
  for (const link of links) if (hasReader(link.source)) spare(link, downstream);
  for (const { source } of links) if (!hasReader(source)) close(source, downstream);
}

/** Leaves a source to its other readers. */
function spare({ source, destination }: Link, downstream: ReadonlySet<Readable>): void {
  // Undoing the last pipe pauses a source, even one that has listeners.
  if (destinationsOf(source).length === 0) source.resume();
  if (!isAwaitedByPipeline(source) || source.destroyed) return;
  // The pipeline would destroy the source if its destination closed first.
  const over = new Promise((resolve) => source.once('end', resolve).once('close', resolve));
  const destroy = destination._destroy.bind(destination);
  destination._destroy = (error, done) =>
    destroy(error, (failure) => (failure ? done(failure) : over.then(() => done())));
  const closeIfUnread = (): void => {
    if (!source.readable || hasReader(source)) return;
    release(linksFrom({ source, destination }, downstream), downstream);
  };
  source.on('removeListener', () => setImmediate(closeIfUnread));
}

/** The rest of a request is read and dropped instead, as its connection must carry the answer. */
function close(source: Readable, downstream: ReadonlySet<Readable>): void {
  if (isServerRequest(source) || downstream.has(source)) {
    announceEnd(source, 'readable');
    source.resume();
    if (isServerRequest(source)) source.emit('close');
    return;
  }
  const relay = isRelay(source);
  if (relay) refuseWrites(source);
  // To be cut short is no fault here, though a Duplex from `compose` reports it as one.
  source.on('error', () => undefined);
  announceEnd(source, relay ? 'both' : 'readable');
  source.destroy();
}

function hasReader(source: Readable): boolean {
  return source.listenerCount('data') + source.listenerCount('readable') > 0;
}

/** Whether what is read from a stream comes of what is still being written to it. */
function isRelay(source: Readable): source is Duplex {
  return (source as Duplex).writable === true && !isSocket(source);
}

function isSocket(stream: object): boolean {
  return 'setNoDelay' in stream;
}

/** A request's own iterator closes it, and spares the connection for the answer. */
export function closeSource(source: object): void {
  if (!isServerRequest(source)) (source as Partial<Readable>).destroy?.();
}

function isServerRequest(source: object): boolean {
  return 'httpVersion' in source && 'method' in source && typeof source.method === 'string';
}
