import type { StreamLayout } from '../../formats/format.js';
import type { SourceInfo } from './split.js';

/** How far a source has been read. A pass starts from it, and keeps it up to date between batches. It is plain data. */
export interface Bookmark {
  /** The last place at which a new reader could start. Undefined for the source's first record. */
  start?: StreamLayout['start'] | undefined;
  /** How many records after that have been read, as within one JSON array or a Parquet file. */
  passed: number;
  /** Whether the source has been read to its end. */
  isDone: boolean;
}

export function startOf({ bookmark, layout }: SourceInfo): StreamLayout['start'] {
  return bookmark?.start ?? (layout as StreamLayout).start;
}

/** Notes some more records. `start` is where they end, if a new reader could start there. */
export function moveOn(bookmark: Bookmark | undefined, records: number, start: Bookmark['start']): void {
  if (!bookmark) return;
  bookmark.start = start ?? bookmark.start;
  bookmark.passed = start ? 0 : bookmark.passed + records;
}
