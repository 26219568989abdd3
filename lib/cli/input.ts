import { accessSync, constants, createReadStream, existsSync, fstatSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import { SqlxError } from '../errors/error.js';
import type { Program } from '../exec/program.js';
import { PipeSource } from '../exec/reading/pipe-source.js';
import type { ByteSource } from '../exec/reading/source.js';
import { BLOCK_SIZE } from '../exec/reading/split.js';
import type { Statement } from '../exec/statement.js';
import { NODE_HOST } from '../hosts/node/host.js';
import { ioError } from '../hosts/node/io-error.js';
import { PipeReader } from '../hosts/node/pipe.js';
import { sourcesAt } from '../hosts/node/source.js';
import type { Plan } from '../tree/plan.js';
import { someNode } from '../tree/traverse.js';
import { strayWordsHint } from './request.js';
import { STDIN, usageError } from './usage.js';

/** Opens the named files, or else standard input. Any that cannot be read is refused before the first row. */
export function openSources(files: readonly string[], encoding: string | undefined): ByteSource[] {
  if (files.indexOf('-') !== files.lastIndexOf('-')) throw usageError('Standard input (-) is named twice.');
  if (files.length === 0 && isatty(STDIN))
    throw usageError('There is no input. Name a file, pipe data in, or pass - to type records here.');
  const names = files.length > 0 ? files : ['-'];
  return names.flatMap((name) =>
    name === '-' ? standardInput(encoding) : readableSourcesAt(name, encoding),
  );
}

function readableSourcesAt(path: string, encoding: string | undefined): ByteSource[] {
  try {
    const sources = sourcesAt(path, encoding);
    for (const { name = path } of sources) accessSync(name, constants.R_OK);
    return sources;
  } catch (error) {
    const hint = existsSync(path) ? undefined : strayWordsHint(path);
    throw hint ? usageError(hint) : ioError(error, 'read', (error as NodeJS.ErrnoException).path);
  }
}

function standardInput(encoding: string | undefined): ByteSource {
  const stats = fstatSync(STDIN);
  if (stats.isFIFO() || stats.isSocket())
    return new PipeSource(undefined, new PipeReader(STDIN), encoding, NODE_HOST);
  // `process.stdin` reads a file in small pieces, and takes a directory for an empty stream.
  const stream =
    stats.isFile() || stats.isDirectory()
      ? createReadStream('', { fd: STDIN, autoClose: false, highWaterMark: BLOCK_SIZE })
      : process.stdin;
  return new PipeSource(undefined, stream, encoding, NODE_HOST);
}

/** Whether standard input is a terminal, or the null device that cron and CI give in place of one. */
export function nothingIsPiped(): boolean {
  const stats = fstatSync(STDIN);
  return stats.isCharacterDevice() && (isatty(STDIN) || stats.rdev === statSync(devNull).rdev);
}

/** Whether a query means something with no input, as `SELECT 1 + 2` does and `SELECT count(*)` does not. */
export function standsAlone(statement: Statement): boolean {
  let program: Program;
  try {
    program = statement.programFor();
  } catch (error) {
    if (error instanceof SqlxError) return false;
    throw error;
  }
  return !someNode<Plan>(program.plan, (node) =>
    node.kind === 'aggregate'
      ? isInput(node.children[0])
      : node.kind === 'scan' && isInput(node) && node.reads.length > 0,
  );
}

function isInput(plan: Plan): boolean {
  if (plan.kind === 'scan') return plan.table === undefined;
  return (plan.kind === 'project' || plan.kind === 'filter') && isInput(plan.children[0]);
}

/** A source of JSON that is already at hand. */
export function textSource(json: string): ByteSource {
  return new PipeSource(undefined, Readable.from([Buffer.from(json)]), undefined, NODE_HOST);
}
