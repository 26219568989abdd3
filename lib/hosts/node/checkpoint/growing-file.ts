import { constants, existsSync, fdatasyncSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { runError } from '../../../errors/error.js';
import { ioError } from '../io-error.js';
import { syncFolder } from './folder.js';
import { bears, type Imprint, imprintOf } from './imprint.js';

/** An output whose length is part of each checkpoint. What a dead run wrote after its last one is cut off, and written again. */
export class GrowingFile {
  private descriptor = -1;
  /** Undefined until `startFrom`. Until then it takes no bytes: an earlier run has written them. */
  private length: number | undefined = undefined;

  /** It touches nothing, since the run may yet be refused. */
  constructor(readonly path: string) {}

  check(saved: Imprint): void {
    if (existsSync(this.path) && this.attempt(() => bears(this.opened(), saved))) return;
    throw runError('CHECKPOINT_MISMATCH', 'The file lacks what it held at the last checkpoint.', {
      source: this.path,
      hint: 'Put it back, or remove the checkpoints to start afresh.',
    });
  }

  startFrom(length: number): void {
    this.attempt(() => ftruncateSync(this.opened(), length));
    this.length = length;
  }

  write(bytes: Uint8Array): void {
    const { length } = this;
    if (length === undefined) return;
    this.attempt(() => {
      for (let done = 0; done < bytes.length; )
        done += writeSync(this.descriptor, bytes, done, bytes.length - done, length + done);
    });
    this.length = length + bytes.length;
  }

  /** Makes all that has been written outlast a power cut. */
  sync(): Imprint {
    return this.attempt(() => {
      fdatasyncSync(this.descriptor);
      return imprintOf(this.descriptor, this.length ?? 0);
    });
  }

  private opened(): number {
    if (this.descriptor >= 0) return this.descriptor;
    this.descriptor = openSync(this.path, constants.O_RDWR | constants.O_CREAT);
    syncFolder(dirname(this.path));
    return this.descriptor;
  }

  private attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw ioError(error, 'write', this.path);
    }
  }
}
