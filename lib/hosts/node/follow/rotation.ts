// Where a log's bytes go when it is rotated: to a file beside it, under the same inode or as a copy.

import {
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readdirSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { bears, type Imprint } from '../checkpoint/imprint.js';
import { decompressorFor } from '../decompress.js';
import { ioError } from '../io-error.js';
import { openNameless } from '../temporary.js';

/** What logrotate and its kin add to a name: a number or a date, and perhaps a compression's extension. */
const ROTATION_SUFFIX = /^[._-](?:\d[\d._-]*|old|bak)(?:\.(?:gz|zst|bz2|xz))?$/;

export interface FileFacts {
  readonly path: string;
  readonly inode: string;
  readonly size: number;
  readonly modified: number;
}

/** Undefined where there is no regular file, as there may not be a moment after a listing. */
export function factsOf(path: string): FileFacts | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { path, inode: String(stats.ino), size: Number(stats.size), modified: Number(stats.mtimeNs) / 1e6 };
}

export function openIfThere(path: string): number | undefined {
  return unlessMissing(() => openSync(path, 'r'));
}

/** Opens a file, or for a compressed one a temporary file with its content. */
export async function openContent(path: string): Promise<number | undefined> {
  const decompressor = decompressorFor(path);
  if (!decompressor) return openIfThere(path);
  const descriptor = openNameless();
  try {
    for await (const chunk of decompressor.stream(createReadStream(path))) writeFileSync(descriptor, chunk);
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw ioError(error, 'read', path);
  }
}

function isRotationOf(path: string, other: string): boolean {
  return path.startsWith(other) && ROTATION_SUFFIX.test(path.slice(other.length));
}

/** The names that a file of this name may be a rotation of. */
export function originsOf(path: string): string[] {
  const cuts = [...basename(path).matchAll(/[._-]/g)].map(
    ({ index }) => path.length - basename(path).length + index,
  );
  return cuts.map((cut) => path.slice(0, cut)).filter((origin) => isRotationOf(path, origin));
}

/** Of two that were written at one moment, the one with the higher number is the older. */
export function oldestFirst(one: FileFacts, other: FileFacts): number {
  return one.modified - other.modified || other.path.localeCompare(one.path, 'en', { numeric: true });
}

/** A compressed one is not whole until the file that it is made from has gone. */
export function rotationsOf(path: string): FileFacts[] {
  const isWhole = (other: string): boolean =>
    !decompressorFor(other) || !existsSync(other.replace(/\.\w+$/, ''));
  return besides(path, (other) => isRotationOf(other, join(path)) && isWhole(other)).sort(oldestFirst);
}

/** Opens the file that now holds what was read of a log: the same inode under any name, or else a copy with a like name. */
export async function findLog(
  path: string,
  inode: string,
  imprint: Imprint,
): Promise<[FileFacts, number] | undefined> {
  for (const file of candidatesFor(path, inode, imprint)) {
    const descriptor = await openContent(file.path);
    if (descriptor === undefined) continue;
    if (bears(descriptor, imprint)) return [file, descriptor];
    closeSync(descriptor);
  }
  return undefined;
}

/** The likeliest and the cheapest come first. */
function* candidatesFor(path: string, inode: string, { length }: Imprint): Iterable<FileFacts> {
  const own = factsOf(path);
  if (own?.inode === inode) yield own;
  const others = besides(path, (other) => !decompressorFor(other))
    .sort(oldestFirst)
    .reverse();
  yield* others.filter((file) => file.inode === inode);
  // With nothing read, any file would pass for a copy.
  if (length > 0) {
    yield* others.filter((file) => basename(file.path).startsWith(parse(path).name));
    yield* rotationsOf(path)
      .filter((file) => decompressorFor(file.path))
      .reverse();
  }
  if (own) yield own;
}

function besides(path: string, isWanted: (path: string) => boolean): FileFacts[] {
  const names = unlessMissing(() => readdirSync(dirname(path))) ?? [];
  const paths = names.filter((name) => name !== basename(path)).map((name) => join(dirname(path), name));
  return paths.filter(isWanted).flatMap((other) => factsOf(other) ?? []);
}

export function unlessMissing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    const { code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw error;
  }
}
