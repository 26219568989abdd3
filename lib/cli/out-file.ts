import { openSync, statSync, writeFileSync } from 'node:fs';
import { quoted } from '../errors/display.js';
import { OutputBuffer } from '../formats/output-buffer.js';
import { type Compress, compressorFor } from '../hosts/node/compress.js';
import { ioError } from '../hosts/node/io-error.js';
import { Replacement } from '../hosts/node/replacement.js';
import type { Output } from './output.js';
import { usageError } from './usage.js';

/** Bytes are gathered up to this many before they are compressed and written. */
const BLOCK_SIZE = 1024 * 1024;
/** zlib compresses on threads of its own, so this many blocks may be on their way at once. */
const MOST_BLOCKS = 3;

/** Extensions that promise something which sqlx does not write. */
const FOREIGN = /\.(?:bz2|xz|lz4|br|zip|7z|tar|tgz|xlsx?|ods|avro|orc|arrow|feather|sqlite|xml|ya?ml)$/i;

function refuseForeignExtension(path: string): void {
  const [extension] = FOREIGN.exec(path) ?? [];
  if (!extension) return;
  throw usageError(
    `--out ${quoted(path)}: sqlx does not write ${extension} files.`,
    /xls|ods/i.test(extension)
      ? 'For a spreadsheet, pass -o excel and name a .csv file.'
      : 'It writes .ndjson, .json, .csv, .tsv, .md, .logfmt and .parquet, and compresses to .gz and .zst.',
  );
}

function discardAtExit(replacement: Replacement): void {
  process.once('exit', () => replacement.discard());
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      replacement.discard();
      // With the listener gone, the signal has its usual effect.
      process.kill(process.pid, signal);
    });
  }
}

/** The file of `--out`. It appears at `commit`, whole; until then any old one stays as it is. */
export class OutFile implements Output {
  readonly isFile = true;
  readonly failure = new Promise<never>(() => undefined);
  /** Undefined for a device or a named pipe, which is written in place. */
  private readonly replacement: Replacement | undefined;
  private readonly descriptor: number;
  private readonly compress: Compress | undefined;
  private readonly block = new OutputBuffer();
  /** The blocks on their way. Each is written after the one before it. */
  private readonly writes: Promise<void>[] = [];

  constructor(readonly path: string) {
    refuseForeignExtension(path);
    this.compress = compressorFor(path);
    const isSpecial = this.attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile() === false);
    this.replacement = isSpecial ? undefined : this.attempt(() => new Replacement(path));
    this.descriptor = this.replacement?.descriptor ?? this.attempt(() => openSync(path, 'w'));
    if (this.replacement) discardAtExit(this.replacement);
  }

  push(chunk: Uint8Array | string): boolean {
    if (!this.compress) {
      this.write(chunk);
      return true;
    }
    this.block.append(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
    if (this.block.length >= BLOCK_SIZE) this.sendBlock(this.compress);
    return this.writes.length <= MOST_BLOCKS;
  }

  async wanted(): Promise<void> {
    await this.writes.shift();
  }

  async commit(): Promise<void> {
    // Even an empty result needs one member, to be a valid file.
    if (this.compress && (this.block.length > 0 || this.writes.length === 0)) this.sendBlock(this.compress);
    await this.writes.at(-1);
    this.attempt(() => this.replacement?.commit());
  }

  private sendBlock(compress: Compress): void {
    const written = Promise.all([compress(this.block.take()), this.writes.at(-1)]).then(([bytes]) =>
      this.write(bytes),
    );
    // `wanted` or `commit` reports it.
    written.catch(() => undefined);
    this.writes.push(written);
  }

  private write(chunk: Uint8Array | string): void {
    this.attempt(() => writeFileSync(this.descriptor, chunk));
  }

  private attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw ioError(error, 'write', this.path);
    }
  }
}
