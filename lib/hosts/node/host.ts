import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import type { Files, Host } from '../../exec/host.js';
import { decoded } from './decode.js';
import { ioError } from './io-error.js';
import { sourcesAt } from './source.js';
import { TemporaryFile } from './temporary.js';

export const NODE_FILES: Files = {
  open: (path) => openSync(path, 'r'),
  read: (handle, into, position) => readSync(handle, into, 0, into.length, position),
  close: closeSync,
};

export const NODE_HOST: Host = {
  get defaultMemory() {
    return getHeapStatistics().heap_size_limit / 2;
  },
  hasDisk: true,
  openSpillFile: () => new TemporaryFile(),
  nextTurn: () => setImmediate(),
  decode: decoded,
  readError: (error, source) => ioError(error, 'read', source),
  files: NODE_FILES,
  sourcesAt,
};
