import { runError } from '../errors/error.js';
import type { Boxed, Value } from '../values/value.js';

/** Counts the state that a run's operators hold, so that too much is an error and not a V8 crash. */
export class MemoryBudget {
  private held = 0;

  constructor(private readonly limit: number) {}

  hold(bytes: number, holder: string): void {
    this.held += bytes;
    if (this.held <= this.limit) return;
    const megabytes = Math.round(this.limit / 2 ** 20);
    throw runError(
      'MEMORY_LIMIT_EXCEEDED',
      `${holder} needs more than the ${megabytes} MB allowed for state.`,
      {
        hint: 'Add a LIMIT to ORDER BY, close time windows with --watermark, or raise --max-memory.',
      },
    );
  }

  release(bytes: number): void {
    this.held -= bytes;
  }
}

/** A generous estimate of a value's bytes on the heap, with the slot that points to it. */
export function sizeOf(value: Value): number {
  if (typeof value === 'string') return 32 + 2 * value.length;
  if (typeof value !== 'object' || value === null) return 24;
  if (value instanceof Uint8Array) return 120 + value.length;
  let size = 64;
  if (Array.isArray(value)) {
    for (const element of value) size += sizeOf(element);
  } else if (value instanceof Map) {
    size += 160;
    for (const [key, item] of value) size += 32 + sizeOf(key) + sizeOf(item);
  } else if ((value as Boxed).host !== undefined) {
    size += sizeOfHost((value as Boxed).host, 0);
  } else {
    size += sizeOf((value as Boxed).value) + sizeOf((value as Boxed).spelling ?? null);
  }
  return size;
}

/** A program's own object may contain itself, or share most of what it points to, so only its top is counted. */
function sizeOfHost(host: unknown, depth: number): number {
  if (typeof host === 'string' || host instanceof Uint8Array) return sizeOf(host);
  if (typeof host !== 'object' || host === null) return 24;
  if (depth === 2) return 256;
  return Object.values(host).reduce<number>((size, child) => size + sizeOfHost(child, depth + 1), 64);
}
