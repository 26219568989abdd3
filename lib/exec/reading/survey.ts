import type { PartReader, StreamLayout } from '../../formats/format.js';
import { inputNamed } from '../../formats/index.js';
import type { ByteReader, WantedField } from '../../formats/reader.js';
import type { Settings } from '../../values/value.js';
import type { Host } from '../host.js';
import { namesSeen, skipRecords } from '../tables.js';
import type { Use } from './source.js';
import { BLOCK_SIZE, type OpenedSource } from './split.js';
import { readerOf } from './split-reader.js';

export interface Survey {
  readonly fields: readonly WantedField[];
  readonly settings: Settings;
  readonly host: Host;
  readonly use: Use;
}

/** Reads a source outside any query. It yields the same reader each time that there are records to take from it. */
export async function* readersOver(
  { source, layout, options }: OpenedSource,
  { fields, settings, host, use }: Survey,
): AsyncIterable<ByteReader | PartReader> {
  if (layout === 'empty') return;
  const { files } = host;
  const { name, seekable, partition } = source;
  const file = seekable && files && { handle: files.open(seekable.path), size: seekable.size };
  try {
    const copy = inputNamed(layout.format).access === 'file' ? await source.copy?.() : undefined;
    const reader = readerOf(
      { name, layout, options, partition, file, copy, kind: 0 },
      { fields, settings, files, scanner: true },
    );
    if ('parts' in reader) {
      for (const part of reader.parts([])) {
        reader.load(part);
        yield reader;
      }
      return;
    }
    let header = (layout as StreamLayout).start.offset;
    for await (const chunk of source.read(use)) {
      for (let start = header; start < chunk.length; start += BLOCK_SIZE) {
        const block = chunk.subarray(start, start + BLOCK_SIZE);
        reader.reserve(block.length).set(block);
        reader.commit(block.length);
        yield reader;
      }
      header = Math.max(0, header - chunk.length);
    }
    reader.end();
    yield reader;
  } catch (error) {
    throw host.readError(error, name);
  } finally {
    if (file) files.close(file.handle);
  }
}

/** The names of those fields that some record has. It reads until it has seen enough, and leaves the sources to be read again. */
export async function fieldsSeenIn(
  sources: readonly OpenedSource[],
  survey: Omit<Survey, 'use'>,
  isEnough: (seen: ReadonlySet<string>) => boolean,
): Promise<Set<string>> {
  const seen = new Set<string>();
  for (const source of sources) {
    for await (const reader of readersOver(source, { ...survey, use: 'again' })) {
      skipRecords(() => reader.next());
      for (const name of namesSeen(reader, survey.fields)) seen.add(name);
      if (isEnough(seen)) return seen;
    }
  }
  return seen;
}
