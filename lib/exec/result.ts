import { ObjectRows } from '../batch/batch.js';
import { HeldRow } from '../batch/held-row.js';
import { Page } from '../batch/page.js';
import { writeValue } from '../batch/values.js';
import { writerNamed } from '../formats/index.js';
import { type HostOptions, rowToHost } from '../formats/objects/to-host.js';
import type { ResultShape, Spool as RowSpool, RowWriter, WriterOptions } from '../formats/writer.js';
import { type Memory, Share } from '../state/memory.js';
import { Spool } from '../state/spool.js';
import type { Value } from '../values/value.js';
import type { Passing } from './pipeline/bindings.js';
import type { ObjectOf, ResultTarget } from './pipeline/emitter.js';

/** Where a run's output goes: a Transform's readable side, or standard output. */
export interface Outlet {
  /** Gives false when it wants no more for now. Bytes are lent until it gives true, or `wanted` resolves. */
  push(chunk: unknown): boolean;
  /** Resolves when it wants more. */
  wanted(): Promise<void>;
  /** Present for a terminal, where a table can be drawn again in its place. */
  screen?(): Screen;
}

/** What is pushed to it is shown at once, in place of what was before. */
export interface Screen extends Outlet {
  readonly width: number;
  readonly rowsThatFit: number;
  /** Whether it must be drawn again, as after a change of its size. */
  readonly isStale: boolean;
  show(hiddenRows: number): void;
  /** Gives the terminal back as it was. */
  leave(): void;
}

export interface Result extends ResultTarget {
  /** Present where the result is bytes. */
  readonly writer?: RowWriter;
}

export function objectResult(shape: ResultShape, options: HostOptions): Result {
  return resultOf(rowToHost(shape, options) as ObjectOf, 'objects');
}

/** A result whose rows are whatever `objectOf` makes of them. */
export function resultOf(objectOf: ObjectOf, passing: Passing): Result {
  const output = new ObjectRows();
  return { output, passing, objectOf, write: (row) => output.add(objectOf(row)) };
}

export function byteResult(format: string, options: Omit<WriterOptions, 'output'>): Result {
  const output = new Page();
  const writer = writerNamed(format)({ ...options, output });
  const { copies, template } = writer;
  return { output, writer, template, passing: copies ? 'bytes' : 'values', write: writer.write.bind(writer) };
}

/** Keeps rows for a writer, within the run's memory and then on disk. */
export function rowSpool(memory: Memory): RowSpool {
  const spool = new Spool(new Share(memory, 'The output, which waits for the end,'), 'memory');
  const scratch = new Page();
  return {
    write(row) {
      scratch.clear();
      scratch.open();
      scratch.closeKey(0);
      for (const value of row) writeValue(scratch, value);
      scratch.close();
      spool.add(scratch, 0);
    },
    *rows() {
      const row = new HeldRow(0);
      for (const entries = spool.entries(); entries.next(); ) {
        row.moveTo(entries.page, entries.at);
        yield row.rest() as Value[];
      }
      spool.clear();
    },
  };
}
