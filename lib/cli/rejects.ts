import { once } from 'node:events';
import { createWriteStream, openSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { SqlxError } from '../errors/error.js';
import type { SourceLayout } from '../formats/format.js';
import type { GrowingFile } from '../hosts/node/checkpoint/growing-file.js';
import { ioError } from '../hosts/node/io-error.js';
import { lazyPackage } from '../platform/packages.js';

const ndjson = lazyPackage<typeof import('ndjson')>('ndjson');
const through2 = lazyPackage<typeof import('through2')>('through2');

/** One line of a rejects file. People keep these files, so a field never changes its meaning. */
interface Reject {
  /** The file's name, or `-` for standard input. */
  readonly source: string | null;
  readonly line: number | null;
  readonly code: string;
  readonly message: string;
  /** Null, like `source` and `line`, where no one record is at fault, as for an error in a group's result. */
  readonly record: string | null;
  /** For CSV, a header line to read the record under. */
  readonly header?: string | undefined;
  /** Present where `record` is only the start of an oversized record. */
  readonly truncated?: true | undefined;
  /** The record's bytes, where they are not valid UTF-8. */
  readonly base64?: string | undefined;
}

/** Keeps bad records as NDJSON. */
export class Rejects {
  private readonly faults = through2().objectTransform(async ([error, layout]: Parameters<typeof rejectOf>) =>
    rejectOf(error, layout),
  );
  private readonly written: Promise<void>;

  constructor(private readonly path: string) {
    let descriptor: number;
    try {
      descriptor = openSync(path, 'w');
    } catch (error) {
      throw ioError(error, 'write', path);
    }
    this.written = pipeline(
      this.faults,
      ndjson().stringify(),
      createWriteStream(path, { fd: descriptor }),
    ).catch((error) => {
      throw ioError(error, 'write', this.path);
    });
    // `keep` or `close` reports it.
    this.written.catch(() => undefined);
  }

  /** Gives a promise if there is no room for another yet. */
  keep(error: SqlxError, layout: SourceLayout | undefined): Promise<unknown> | undefined {
    if (this.faults.write([error, layout])) return undefined;
    return this.faults.destroyed ? this.written : once(this.faults, 'drain').catch(() => this.written);
  }

  close(): Promise<void> {
    this.faults.end();
    return this.written;
  }
}

/** Rejects that are part of each checkpoint, and so must be written at once. */
export function rejectsIn(file: GrowingFile): Pick<Rejects, 'keep' | 'close'> {
  return {
    keep: (error, layout) => void file.write(Buffer.from(`${JSON.stringify(rejectOf(error, layout))}\n`)),
    close: () => Promise.resolve(),
  };
}

function rejectOf(error: SqlxError, layout: SourceLayout | undefined): Reject {
  const { source, line, code, field, reason, record } = error;
  const bytes = record instanceof Uint8Array ? Buffer.from(record) : undefined;
  const hasRecord = record !== undefined;
  return {
    source: source ?? (hasRecord ? '-' : null),
    line: line ?? null,
    code,
    message: field ? `field ${field}: ${reason}` : reason,
    record: hasRecord ? String(bytes ?? record) : null,
    header: hasRecord ? layout?.header : undefined,
    truncated: code === 'RECORD_TOO_LARGE' || undefined,
    base64: bytes?.toString('base64'),
  };
}
