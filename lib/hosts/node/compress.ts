import { promisify } from 'node:util';

/** Makes a block into a whole gzip member or zstd frame. A file may be any number of those, end to end. */
export type Compress = (block: Uint8Array) => Promise<Uint8Array>;

const COMPRESSORS: Readonly<Record<string, Compress>> = {
  gz: async (block) => promisify((await import('node:zlib')).gzip)(block),
};

/** The compression that a file's extension stands for. */
export function compressorFor(path: string): Compress | undefined {
  return COMPRESSORS[/\.(gz|zst)$/i.exec(path)?.[1].toLowerCase() ?? ''];
}
