import { closeSync, constants, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SpillFile } from '../../state/spill-space.js';
import { ioError } from './io-error.js';

/** Windows's `_O_TEMPORARY`, which libuv passes on: the system removes the file once it is closed. */
const REMOVE_ON_CLOSE = 0x40;
const NEW_FILE = constants.O_RDWR | constants.O_CREAT | constants.O_EXCL;
const OWNER_ONLY = 0o600;

/** A file that only this user can read, and that goes with the process however that ends. */
export class TemporaryFile implements SpillFile {
  private readonly descriptor = attempt('write', openNameless);
  private closed = false;

  write(bytes: Uint8Array, position: number): void {
    attempt('write', () => {
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.descriptor, bytes, done, bytes.length - done, position + done);
    });
  }

  /** Fills `into`, unless the file ends first, and gives how many bytes it read. */
  read(into: Uint8Array, position: number): number {
    return attempt('read', () => {
      let done = 0;
      for (let length = 1; length > 0 && done < into.length; done += length)
        length = readSync(this.descriptor, into, done, into.length - done, position + done);
      return done;
    });
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    attempt('write', () => closeSync(this.descriptor));
  }
}

export function openNameless(): number {
  const path = join(tmpdir(), `sqlx-${crypto.randomUUID()}`);
  if (process.platform === 'win32') return openSync(path, NEW_FILE | REMOVE_ON_CLOSE, OWNER_ONLY);
  const descriptor = openSync(path, NEW_FILE, OWNER_ONLY);
  unlinkSync(path);
  return descriptor;
}

function attempt<Result>(verb: 'read' | 'write', action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw ioError(error, verb, `a temporary file in ${tmpdir()}`);
  }
}
