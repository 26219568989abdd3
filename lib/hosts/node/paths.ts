import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { runError } from '../../errors/error.js';
import { type Partition, partitionsOf } from '../../formats/partition.js';
import { lazyPackage } from '../../platform/packages.js';
import { ioError } from './io-error.js';

const tinyglobby = lazyPackage<typeof import('tinyglobby')>('tinyglobby');

export interface FoundFile {
  readonly path: string;
  readonly partition: Partition;
}

/** Whether the path is a pattern. A file's very name never is. */
export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path) && !existsSync(path);
}

/** The files that a path stands for now, in name order. A folder or a glob may have none. */
export function filesAt(path: string): FoundFile[] {
  try {
    const found = (isGlob(path) ? matchesOf(path) : [path]).flatMap((each) => filesUnder(each, [], []));
    // `logs/**` matches a folder, and its files again.
    const firsts = new Map<string, Found>();
    for (const file of found) if (!firsts.has(file.path)) firsts.set(file.path, file);
    const files = [...firsts.values()];
    const partitions = partitionsOf(files.map(({ folders }) => folders));
    return files.map((file, index) => ({ path: file.path, partition: partitions[index] }));
  } catch (error) {
    throw ioError(error, 'read', (error as NodeJS.ErrnoException).path ?? path);
  }
}

/** As `filesAt`, where finding none is surely a mistake. */
export function someFilesAt(path: string): FoundFile[] {
  const files = filesAt(path);
  if (files.length > 0) return files;
  if (isGlob(path)) throw runError('IO_ERROR', 'Cannot read: no file matches.', { source: path });
  const hint = 'Names that start with a dot or an underscore are passed over.';
  throw runError('IO_ERROR', 'Cannot read: the folder has no files.', { source: path, hint });
}

interface Found {
  readonly path: string;
  /** The names of the folders between it and the one that was named. */
  readonly folders: readonly string[];
}

function matchesOf(glob: string): string[] {
  const options = { onlyFiles: false, expandDirectories: false, absolute: isAbsolute(glob) };
  const namesMarkers = /(?:^|\/)_/.test(glob);
  return tinyglobby()
    .globSync(glob, options)
    .filter((match) => namesMarkers || !/(?:^|\/)_[^/=]*\/?$/.test(match))
    .map((match) => normalize(match))
    .sort();
}

/** `above` has the real paths of the folders on the way, so that a link to one of them is not followed for ever. */
function filesUnder(path: string, folders: readonly string[], above: readonly string[]): Found[] {
  if (!statSync(path).isDirectory()) return [{ path, folders: folders.slice(0, -1) }];
  const real = realpathSync(path);
  if (above.includes(real)) return [];
  return readdirSync(path)
    .filter((name) => !isHidden(name))
    .sort()
    .flatMap((name) => filesUnder(join(path, name), [...folders, name], [...above, real]));
}

/** As in Spark, which marks its folders with `_SUCCESS`, and still reads one named `_id=7`. */
function isHidden(name: string): boolean {
  return name.startsWith('.') || (name.startsWith('_') && !name.includes('='));
}
