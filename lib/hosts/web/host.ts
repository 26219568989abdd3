import { queryError } from '../../errors/error.js';
import type { Host } from '../../exec/host.js';
import { MemoryFile } from './memory-file.js';

/** A page is not told its heap's limit. This much is safe in today's browsers. */
const MEMORY = 1024 * 1024 * 1024;

export const WEB_HOST: Host = {
  defaultMemory: MEMORY,
  hasDisk: false,
  openSpillFile: () => new MemoryFile(MEMORY),
  nextTurn: () => new Promise((resolve) => setTimeout(resolve)),
  async *decode(chunks, encoding) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  },
  readError: (error) => error,
};

export function wholeFile(): never {
  throw queryError('INVALID_OPTION', 'There are no files on the web.', {
    hint: 'Give the table as an array of objects.',
  });
}
