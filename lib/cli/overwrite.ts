import { type BigIntStats, fstatSync, statSync } from 'node:fs';
import { quoted } from '../errors/display.js';
import type { Request } from './request.js';
import { STDIN, STDOUT, usageError } from './usage.js';

type Place = readonly [role: string, file: string | number];

/** Refuses a run that would write to a file that it reads. Files are compared by inode, so links count. */
export function refuseOverwrites({ files, flags }: Request): void {
  const inputs: Place[] = (files.length > 0 ? files : ['-']).map((file) =>
    file === '-' ? ['standard input', STDIN] : [`the input ${quoted(file)}`, file],
  );
  for (const file of Object.values(flags.table ?? {})) inputs.push([`the table ${quoted(file)}`, file]);
  if (flags.file !== undefined) inputs.push([`the query ${quoted(flags.file)}`, flags.file]);

  const echoed = roleOf(STDOUT, inputs);
  if (echoed) throw usageError(`Standard output is the same file as ${echoed}. Write to another file.`);
  if (flags.rejects === undefined) return;
  const lost = roleOf(flags.rejects, [...inputs, ['standard input', STDIN], ['standard output', STDOUT]]);
  if (lost)
    throw usageError(`--rejects ${quoted(flags.rejects)} would overwrite ${lost}. Name another file.`);
}

function roleOf(target: string | number, places: readonly Place[]): string | undefined {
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
