import { fstatSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { quoted } from '../errors/display.js';
import type { ByteSource } from '../exec/reading/source.js';
import type { InputOptions } from '../formats/options.js';
import type { GrowingFile } from '../hosts/node/checkpoint/growing-file.js';
import { Follower } from '../hosts/node/follow/follower.js';
import { PACKED_FILE } from '../hosts/node/follow/logs.js';
import { originsOf } from '../hosts/node/follow/rotation.js';
import { isGlob } from '../hosts/node/paths.js';
import type { Checkpoints } from './checkpoints.js';
import { openSources } from './input.js';
import type { Output } from './output.js';
import type { Request } from './request.js';
import { STDOUT, usageError } from './usage.js';

/** Refuses the flags that cannot go together, before any file is touched. */
export function checkLongRunFlags({ flags, files }: Request): void {
  const { follow, checkpoint, out, every } = flags;
  if (checkpoint === undefined) {
    if (flags['checkpoint-every']) throw usageError('--checkpoint-every needs --checkpoint.');
    if (follow && out !== undefined)
      throw usageError(
        '--out writes its file at the end, and with --follow there is none.',
        'Add --checkpoint, with which the file grows as the run goes.',
      );
    return;
  }
  if (files.length === 0 || files.some(isPipe))
    throw usageError(
      '--checkpoint needs files: a pipe cannot be read again from where it was.',
      'In place of tail -f, pass --follow.',
    );
  if (out !== undefined && every !== undefined)
    throw usageError('With --checkpoint, --out holds each row once, so it cannot go with --every.');
  if (out !== undefined && (/\.(?:gz|zst)$/i.test(out) || isPipe(out)))
    throw usageError('With --checkpoint, --out must be a regular file that is not compressed.');
}

function isPipe(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return path === '-' || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

/** Whether there is anything for `--follow` to do. A pipe is read as it grows in any case. */
export function follows({ flags, files }: Request): boolean {
  return flags.follow === true && !files.every(isPipe);
}

export function followerOf(
  request: Request,
  reading: InputOptions,
  checkpoints: Checkpoints | undefined,
): Follower {
  const { flags, files } = request;
  const unfit = files.find(
    (path) =>
      isPipe(path) || (PACKED_FILE.test(path) && !originsOf(path).some((origin) => files.includes(origin))),
  );
  if (unfit !== undefined)
    throw usageError(`--follow reads files of plain text, and ${quoted(unfit)} is none.`);
  if (flags.encoding !== undefined && flags.encoding !== 'utf-8')
    throw usageError('--follow reads only UTF-8.');
  // A name that is misspelt is refused as ever. After a checkpoint, it may be between a rotation's two steps.
  const plain = files.filter(
    (path) => !isGlob(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
  if (!checkpoints?.saved && plain.length > 0) openSources(plain, undefined);
  const follower = new Follower({ paths: files, isOwn: ownFilesOf(request) }, reading, checkpoints?.saved);
  if (checkpoints) checkpoints.follower = follower;
  return follower;
}

export function withoutOwnFiles(sources: readonly ByteSource[], request: Request): ByteSource[] {
  const isOwn = ownFilesOf(request);
  return sources.filter(({ name }) => !isOwn(name as string));
}

/** A folder or a glob may take in what the run itself writes. */
function ownFilesOf({ flags: { out, rejects, checkpoint } }: Request): (path: string) => boolean {
  const own = [out, rejects, checkpoint].flatMap((path) => (path === undefined ? [] : [resolve(path) + sep]));
  const stdout = fstatSync(STDOUT);
  const isStandardOutput = (path: string): boolean => {
    const stats = stdout.isFile() ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats?.ino === stdout.ino && stats.dev === stdout.dev;
  };
  return (path) => own.some((prefix) => (resolve(path) + sep).startsWith(prefix)) || isStandardOutput(path);
}

export function outputTo(file: GrowingFile): Output {
  return {
    push(chunk) {
      file.write(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
      return true;
    },
    wanted: () => Promise.resolve(),
    isFile: true,
    failure: new Promise(() => undefined),
  };
}
