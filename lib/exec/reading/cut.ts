// Cuts sources into splits. For threads each ends where a line does, since a record most likely starts there.

import type { StreamLayout } from '../../formats/format.js';
import { copyInto } from '../../platform/bytes.js';
import { LINE_FEED } from '../../values/json/characters.js';
import type { Files } from '../host.js';
import { startOf } from './bookmark.js';
import type { SourceInfo, Split } from './split.js';

const PROBE_SIZE = 4096;
/** Where no line starts for this long, a split ends within one. */
const MOST_PROBES = 16;

/** `size` gives the bytes that the next one should have. */
export function* rangesOf(source: SourceInfo, files: Files, size: () => number): Iterable<Split> {
  const [start, { opener }] = [startOf(source), source.layout as StreamLayout];
  const file = source.file as NonNullable<SourceInfo['file']>;
  const probe = Buffer.allocUnsafe(PROBE_SIZE);
  const lineStartFrom = (from: number): number => {
    for (
      let position = from - 1;
      position < Math.min(file.size, from + MOST_PROBES * PROBE_SIZE);
      position += PROBE_SIZE - 1
    ) {
      const bytes = probe.subarray(0, files.read(file.handle, probe, position));
      const found =
        opener === undefined ? bytes.indexOf(LINE_FEED) : bytes.indexOf(Uint8Array.of(LINE_FEED, opener));
      if (found >= 0) return position + found + 1;
    }
    return from;
  };
  for (let offset = start.offset, isLast = false; !isLast; ) {
    // A last split of a few bytes would hide the file's last row from whoever reads its end.
    const end = offset + 1.5 * size() < file.size ? lineStartFrom(offset + size()) : file.size;
    isLast = end >= file.size;
    yield { kind: 'range', source, offset, end, isFirst: offset === start.offset, isLast };
    offset = end;
  }
}

/** Each chunk as it comes, less the header. Its bytes are lent. */
export async function* chunksOf(source: SourceInfo, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Split> {
  const first = startOf(source).offset;
  let [offset, read] = [first, 0];
  const split = (bytes: Uint8Array, isLast: boolean): Split => {
    offset += bytes.length;
    return {
      kind: 'bytes',
      source,
      bytes,
      offset: offset - bytes.length,
      end: offset,
      isFirst: offset - bytes.length === first,
      isLast,
    };
  };
  for await (const chunk of chunks) {
    read += chunk.length;
    if (read > offset) yield split(chunk.subarray(chunk.length - (read - offset)), false);
  }
  yield split(new Uint8Array(0), true);
}

/** Joins chunks into splits of whole lines, in memory that threads share. */
export class LineCutter {
  /** The start of a line whose end has not come. */
  private rest: (Split & { kind: 'bytes' }) | undefined = undefined;

  constructor(private readonly allocate: (size: number) => ArrayBufferLike) {}

  get hasRest(): boolean {
    return this.rest !== undefined;
  }

  cut(chunk: Split & { kind: 'bytes' }): Split {
    const { bytes, source, isLast } = chunk;
    const { opener } = source.layout as StreamLayout;
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const opening =
      opener === undefined || text.at(-1) === LINE_FEED
        ? -1
        : text.lastIndexOf(Uint8Array.of(LINE_FEED, opener));
    const whole = (opening >= 0 ? opening : text.lastIndexOf(LINE_FEED)) + 1 || bytes.length;

    const { rest } = this;
    const before = rest?.bytes.length ?? 0;
    const joined = Buffer.from(this.allocate(before + whole), 0, before + whole);
    if (rest) copyInto(joined, 0, rest.bytes);
    copyInto(joined, before, bytes.subarray(0, whole));
    const end = chunk.offset + whole;
    this.rest =
      whole < bytes.length
        ? { ...chunk, bytes: new Uint8Array(bytes.subarray(whole)), offset: end, isFirst: false }
        : undefined;
    return { ...chunk, bytes: joined, offset: chunk.offset - before, end, isLast };
  }

  /** For when nothing more is coming for now: the unfinished line may already be a whole record. */
  takeRest(): Split | undefined {
    const { rest } = this;
    this.rest = undefined;
    return rest;
  }
}
