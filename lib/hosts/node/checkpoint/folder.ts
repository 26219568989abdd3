import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { SqlxError, withDetails } from '../../../errors/error.js';
import type { Warning } from '../../../errors/warnings.js';
import { randomAccess } from '../../../exec/reading/layout.js';
import { NODE_FILES } from '../host.js';
import { ioError } from '../io-error.js';
import { Snapshot } from './snapshot.js';

const NAME = /^(\d{12})\.checkpoint$/;
const UNFINISHED = '.unfinished';
/** State holds the user's data. */
const OWNER_ONLY = 0o600;

/** Keeps the newest two snapshots of one stream, in numbered files. It takes no lock. */
export class CheckpointFolder {
  /** The file of the last snapshot that was loaded or saved, and so is known to be whole. */
  private good: string | undefined = undefined;

  constructor(readonly path: string) {
    this.attempt('write', () => mkdirSync(path, { recursive: true }));
  }

  /** Gives `use` the newest snapshot that is whole, which is valid until it returns. Undefined says that there is none. */
  load<Position, Result>(
    use: (snapshot: Snapshot<Position>) => Result,
    onWarning: (warning: Warning) => void,
  ): Result | undefined {
    let damage: SqlxError | undefined;
    for (const name of this.names().reverse()) {
      const file = join(this.path, name);
      const descriptor = this.attempt('read', () => openSync(file, 'r'));
      try {
        const bytes = randomAccess(NODE_FILES, descriptor, fstatSync(descriptor).size);
        const snapshot = new Snapshot<Position>(bytes, file);
        if (damage)
          onWarning({ code: damage.code, message: `${damage.message} The one before it, ${name}, is used.` });
        this.good = name;
        return use(snapshot);
      } catch (error) {
        if (!(error instanceof SqlxError) || error.code !== 'CHECKPOINT_DAMAGED')
          throw error instanceof SqlxError ? error : ioError(error, 'read', file);
        damage ??= error;
      } finally {
        closeSync(descriptor);
      }
    }
    if (!damage) return undefined;
    throw withDetails(damage, { hint: 'No earlier one is whole. To start afresh, remove the folder.' });
  }

  /** Adds the snapshot that `produce` writes. If that fails at any point, the folder holds what it held. */
  save(produce: (write: (chunk: Uint8Array) => void) => void): void {
    const last = Number.parseInt(this.names().at(-1) ?? '0', 10);
    const name = `${String(last + 1).padStart(12, '0')}.checkpoint`;
    const unfinished = join(this.path, `${crypto.randomUUID()}${UNFINISHED}`);
    this.attempt('write', () => {
      try {
        synced(openSync(unfinished, 'wx', OWNER_ONLY), (file) =>
          produce((chunk) => writeFileSync(file, chunk)),
        );
        renameSync(unfinished, join(this.path, name));
      } finally {
        rmSync(unfinished, { force: true });
      }
      syncFolder(this.path);
      for (const other of readdirSync(this.path))
        if (other.endsWith(UNFINISHED) || (NAME.test(other) && other < name && other !== this.good))
          rmSync(join(this.path, other), { force: true });
    });
    this.good = name;
  }

  private names(): string[] {
    const names = this.attempt('read', () => readdirSync(this.path));
    return names.filter((name) => NAME.test(name)).sort();
  }

  private attempt<Result>(verb: 'read' | 'write', action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw ioError(error, verb, this.path);
    }
  }
}

/** Makes the names in a folder outlast a power cut. Windows cannot open a folder for that. */
export function syncFolder(path: string): void {
  if (process.platform !== 'win32') synced(openSync(path, 'r'), () => undefined);
}

function synced(descriptor: number, write: (descriptor: number) => void): void {
  try {
    write(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
