import { closeSync, existsSync, fstatSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import { runError } from '../../../errors/error.js';
import { option } from '../../../errors/option-names.js';
import type { Bookmark } from '../../../exec/reading/bookmark.js';
import type { OpenedSource } from '../../../exec/reading/split.js';
import { ioError } from '../io-error.js';
import { bears, bytesAt, type Imprint, imprintOf } from './imprint.js';

/** How far one file of the input has been read, and how to know that file again. */
export interface Place {
  readonly path: string;
  readonly inode: string;
  readonly imprint: Imprint;
  readonly bookmark: Bookmark;
}

/** The places in files that are read to their ends, one after another. */
export class FixedPlaces {
  private readonly places = new Map<string, Place>();

  constructor(private readonly saved: readonly Place[]) {}

  /** A file may have grown since it was saved, and no more. */
  mark(opened: OpenedSource): OpenedSource {
    const name = opened.source.name as string;
    const path = resolve(name);
    if (this.places.has(path))
      throw runError('INVALID_OPTION', 'A checkpoint cannot cover a file that is named twice.', {
        source: name,
      });
    const saved = this.saved.findLast((place) => place.path === path);
    const place = withFile(name, (descriptor): Place => {
      if (saved && !bears(descriptor, saved.imprint)) throw changed(name);
      if (saved && opened.source.seekable && wasCutShort(descriptor, saved)) throw cutShort(name);
      const { size, ino } = fstatSync(descriptor, { bigint: true });
      const isDone = saved?.bookmark.isDone === true && Number(size) === saved.imprint.length;
      const bookmark = { passed: 0, ...saved?.bookmark, isDone };
      return { path, inode: String(ino), imprint: imprintOf(descriptor, Number(size)), bookmark };
    });
    this.places.set(path, place);
    return { ...opened, bookmark: place.bookmark };
  }

  /** A file that is left out of one run keeps its place, in case a later run has it. */
  get all(): Place[] {
    return [
      ...this.saved.filter(({ path }) => !this.places.has(path) && existsSync(path)),
      ...this.places.values(),
    ];
  }
}

function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  try {
    const descriptor = openSync(path, 'r');
    try {
      return use(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw ioError(error, 'read', path);
  }
}

function changed(source: string): Error {
  return runError('CHECKPOINT_MISMATCH', 'The file is not the one that the checkpoint was made from.', {
    source,
    hint: `For a log that is rotated, pass ${option('follow', true)}. To start afresh, remove the checkpoints.`,
  });
}

/** Whether its last line has grown since it was read as a whole record. */
function wasCutShort(descriptor: number, { bookmark, imprint: { length } }: Place): boolean {
  return (
    bookmark.isDone &&
    length > 0 &&
    /^[^\r\n]{2}$/.test(bytesAt(descriptor, length - 1, 2).toString('latin1'))
  );
}

function cutShort(source: string): Error {
  return runError(
    'CHECKPOINT_MISMATCH',
    'The last run read a line of this file that was only half written.',
    {
      source,
      hint: `Remove the checkpoints, and read a file that is being written with ${option('follow', true)}.`,
    },
  );
}
