import { rowError } from './error.js';
import { checkTime } from './time-limit.js';

/** Levels of nesting in a query's expressions and subqueries. An AND or OR chain of n terms is log n levels. */
export const MAX_QUERY_DEPTH = 400;

/** Levels of arrays and objects in a record. */
export const MAX_RECORD_DEPTH = 1000;

/** The default for `maxRecordSize`, in bytes. */
export const MAX_RECORD_SIZE = 64 * 1024 * 1024;

/** How much of an oversized record is kept for the rejects. */
export const OVERSIZED_EXCERPT = 1024;

const MAX_VALUE_SIZE = { characters: 128 * 1024 * 1024, elements: 10_000_000 };

/** Refuses a computed text or array before it is built. */
export function checkValueSize(size: number, unit: keyof typeof MAX_VALUE_SIZE, maker: string): void {
  if (size <= MAX_VALUE_SIZE[unit]) {
    checkTime(size);
    return;
  }
  const reason = `${maker} would make a value of ${size} ${unit}; the limit is ${MAX_VALUE_SIZE[unit]}.`;
  throw rowError('COLLECTION_SIZE_LIMIT_EXCEEDED', reason);
}
