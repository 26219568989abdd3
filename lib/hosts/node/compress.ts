import { promisify } from 'node:util';
import { lazyPackage } from '../../platform/packages.js';
import { zlib } from './decompress.js';

/** Makes a block into a whole gzip member or zstd frame. A file may be any number of those, end to end. */
export type Compress = (block: Uint8Array) => Promise<Uint8Array>;

const zstd = lazyPackage<typeof import('@hpcc-js/wasm-zstd')>('@hpcc-js/wasm-zstd');

const COMPRESSORS: Readonly<Record<string, Compress>> = {
  gz: (block) => promisify(zlib().gzip)(block),
  zst: async (block) => (await zstd().Zstd.load()).compress(block),
};

/** The compression that a file's extension stands for. */
export function compressorFor(path: string): Compress | undefined {
  return COMPRESSORS[/\.(gz|zst)$/i.exec(path)?.[1].toLowerCase() ?? ''];
}
