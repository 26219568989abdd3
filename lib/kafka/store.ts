import { join } from 'node:path';
import type { Warning } from '../errors/warnings.js';
import type { Run } from '../exec/run.js';
import { CheckpointFolder } from '../hosts/node/checkpoint/folder.js';
import { Snapshot, snapshotBytes, writeSnapshot } from '../hosts/node/checkpoint/snapshot.js';
import type { StateStore } from './options.js';

/** Where one stream's snapshots are kept, each with its position. */
export interface Shelf<Position> {
  /** Gives the position that the run has been restored to, if there is a snapshot. */
  restore(run: Run): Promise<Position | undefined>;
  save(run: Run, position: Position): Promise<void>;
}

export function shelfIn<Position>(
  store: string | StateStore,
  name: string,
  warn: (warning: Warning) => void,
): Shelf<Position> {
  const restored = (snapshot: Snapshot<Position>, run: Run): Position => {
    snapshot.restore(run);
    return snapshot.position;
  };
  if (typeof store === 'string') {
    const folder = new CheckpointFolder(join(store, name));
    return {
      restore: async (run) => folder.load((snapshot: Snapshot<Position>) => restored(snapshot, run), warn),
      save: async (run, position) => folder.save((write) => writeSnapshot(run, position, write)),
    };
  }
  return {
    async restore(run) {
      const bytes = await store.load(name);
      return bytes === undefined || bytes === null ? undefined : restored(Snapshot.of(bytes, name), run);
    },
    async save(run, position) {
      await store.save(name, snapshotBytes(run, position));
    },
  };
}
