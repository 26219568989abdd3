import { isRowError, type SqlxError, withDetails } from '../errors/error.js';
import type { ByteReader, RecordCursor } from '../formats/reader.js';
import type { Demand } from '../operators/limit.js';

/** A cursor, and the way to move it through one source. */
export interface Records {
  readonly source: string | undefined;
  readonly cursor: RecordCursor;
  next(): boolean;
}

export function recordsOf(reader: ByteReader, source: string | undefined): Records {
  return { source, cursor: reader, next: () => reader.next() };
}

export interface Tally {
  records: number;
}

export const NEVER_FULL = { full: false };

/**
 * The inner loop of every run. It handles records until there are none for now, the output is full
 * or one is bad, and says which.
 */
export function pump(
  records: Records,
  handle: () => void,
  demand: Demand,
  output: { readonly full: boolean },
  tally: Tally,
): 'starved' | 'full' | SqlxError {
  let handled = 0;
  try {
    while (!demand.met && records.next()) {
      handle();
      handled++;
      if (output.full) return 'full';
    }
    return 'starved';
  } catch (error) {
    handled++;
    return located(error, records);
  } finally {
    tally.records += handled;
  }
}

/** A row error, with the record at fault. Anything else is thrown on. */
export function located(error: unknown, { source, cursor }: Omit<Records, 'next'>): SqlxError {
  if (!isRowError(error)) throw error;
  return withDetails(error, { source, line: cursor.line, record: cursor.raw() });
}
