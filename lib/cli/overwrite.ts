import { type BigIntStats, fstatSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { quoted } from '../errors/display.js';
import { filesAt } from '../hosts/node/paths.js';
import type { Request } from './request.js';
import { STDIN, STDOUT, usageError } from './usage.js';

type FileRole = readonly [role: string, file: string | number];

/** Refuses a run that would write to a file that it reads. Files are compared by inode, so links count. */
export function refuseOverwrites({
  files,
  flags,
  tables = [],
}: Pick<Request, 'files' | 'flags'> & Partial<Request>): void {
  const inputs = (files.length > 0 ? files : ['-']).flatMap((file): FileRole[] =>
    file === '-' ? [['standard input', STDIN]] : placesAt('the input', file),
  );
  for (const { path } of tables) for (const place of placesAt('the table', path)) inputs.push(place);
  if (flags.file !== undefined) inputs.push([`the query ${quoted(flags.file)}`, flags.file]);

  const echoed = roleOf(STDOUT, inputs);
  if (echoed) throw usageError(`Standard output is the same file as ${echoed}. Write to another file.`);
  inputs.push(['standard input', STDIN]);
  if (flags.out !== undefined) refuseLoss('--out', flags.out, inputs);
  if (flags.rejects === undefined) return;
  refuseLoss('--rejects', flags.rejects, [...inputs, ['standard output', STDOUT]]);
  if (flags.out === undefined) return;
  if (resolve(flags.out) === resolve(flags.rejects) || roleOf(flags.rejects, [['--out', flags.out]]))
    throw usageError('--out and --rejects name the same file.');
}

function placesAt(role: string, path: string): FileRole[] {
  try {
    return filesAt(path).map((file) => [`${role} ${quoted(file.path)}`, file.path]);
  } catch {
    // Whatever opens it reports the fault.
    return [];
  }
}

function refuseLoss(flag: string, target: string, places: readonly FileRole[]): void {
  const lost = roleOf(target, places);
  if (lost) throw usageError(`${flag} ${quoted(target)} would overwrite ${lost}. Name another file.`);
}

function roleOf(target: string | number, places: readonly FileRole[]): string | undefined {
  const written = statsOf(target);
  // A terminal or /dev/null may well serve twice.
  if (!written?.isFile()) return undefined;
  return places.find(([, file]) => {
    const stats = statsOf(file);
    return stats?.dev === written.dev && stats.ino === written.ino;
  })?.[0];
}

function statsOf(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    // Whatever opens it reports the fault.
    return undefined;
  }
}
