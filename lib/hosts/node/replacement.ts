import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const PERMISSIONS = 0o777;

/** A file's next content. It grows under a hidden name, and takes the file's place in one step. */
export class Replacement {
  readonly descriptor: number;
  private readonly target: string;
  /** In the target's folder, since only a rename within one file system is atomic. */
  private readonly draft: string;

  constructor(path: string) {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old) accessSync(path, constants.W_OK);
    // A link stays a link, to the new content.
    this.target = old ? realpathSync(path) : path;
    this.draft = join(dirname(this.target), `.sqlx-${crypto.randomUUID()}.partial`);
    this.descriptor = openSync(this.draft, 'wx', old && old.mode & PERMISSIONS);
    // The umask may have taken some of them away.
    if (old) fchmodSync(this.descriptor, old.mode & PERMISSIONS);
  }

  commit(): void {
    fsyncSync(this.descriptor);
    closeSync(this.descriptor);
    renameSync(this.draft, this.target);
  }

  /** After `commit` it does nothing. */
  discard(): void {
    rmSync(this.draft, { force: true });
  }
}
