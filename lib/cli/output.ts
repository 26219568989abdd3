import { fstatSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { SqlxError } from '../errors/error.js';
import type { Outlet } from '../exec/result.js';
import { type OutputFormat, outputFormatByName } from '../formats/index.js';
import type { WriterOptions } from '../formats/writer.js';
import { ioError } from '../hosts/node/io-error.js';
import type { Flags } from './flags.js';
import { TerminalScreen } from './screen.js';
import { STDOUT, usageError } from './usage.js';

export interface Output extends Outlet {
  push(chunk: Uint8Array | string): boolean;
  /** False for a terminal, and for a pipe, which may lead to one. */
  readonly isFile: boolean;
  /** Rejects when a write fails after `push` has returned. */
  readonly failure: Promise<never>;
}

export function standardOutput(): Output {
  const stats = fstatSync(STDOUT);
  return stats.isFIFO() || stats.isSocket() || isatty(STDOUT) ? streamOutput(process.stdout) : fileOutput();
}

/** `process.stdout` ignores a short write to a file, and so would lose rows on a disk that is nearly full. */
function fileOutput(): Output {
  return {
    push(chunk) {
      try {
        writeFileSync(STDOUT, chunk);
      } catch (error) {
        throw writeError(error);
      }
      return true;
    },
    wanted: () => Promise.resolve(),
    isFile: true,
    failure: new Promise(() => undefined),
  };
}

/** It wants more only once the system has taken all that it was given, so nothing is left to flush at exit. */
function streamOutput(stream: NodeJS.WriteStream): Output {
  const failure = new Promise<never>((_, reject) => stream.on('error', (error) => reject(writeError(error))));
  failure.catch(() => undefined);
  let written = Promise.resolve();
  return {
    push(chunk) {
      written = new Promise((resolve) =>
        stream.write(chunk, (error) => resolve(error ? failure : undefined)),
      );
      return false;
    },
    wanted: () => written,
    isFile: false,
    failure,
    ...(stream.isTTY && process.env.TERM !== 'dumb' && { screen: () => new TerminalScreen() }),
  };
}

function writeError(error: unknown): unknown {
  return ioError(error, 'write', 'standard output');
}

/** Whether the reader of the output has gone, as `head` does once it has enough. */
export function isClosedPipe(error: unknown): boolean {
  if (!(error instanceof SqlxError) || error.source !== 'standard output') return false;
  const { code } = error.cause as NodeJS.ErrnoException;
  return code === 'EPIPE' || code === 'ECONNRESET';
}

export async function print(text: string | Uint8Array): Promise<void> {
  const output = standardOutput();
  if (!output.push(text)) await output.wanted();
}

export function showsColor(descriptor: number): boolean {
  return isatty(descriptor) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** The format that `-o` names, or else the extension of `--out`. */
export function chosenFormat({ output, out }: Flags): OutputFormat | undefined {
  if (output === 'parquet' && out === undefined && isatty(STDOUT))
    throw usageError('Parquet is not for a terminal.', 'Pass --out FILE.parquet, or redirect the output.');
  return output ?? outputFormatByName(out ?? '');
}

/** What a table needs to know of where it goes. */
export function tableStyle({ out }: Flags): Pick<WriterOptions, 'width' | 'color'> {
  if (out !== undefined) return {};
  return { width: (isatty(STDOUT) && process.stdout.columns) || undefined, color: showsColor(STDOUT) };
}
