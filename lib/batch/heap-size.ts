import type { Boxed } from '../values/value.js';

/** A generous estimate of the bytes that a value or a state takes on the heap, with the slot that points to it. */
export function heapSizeOf(data: unknown): number {
  if (typeof data === 'string') return 32 + 2 * data.length;
  if (typeof data !== 'object' || data === null) return 24;
  if (ArrayBuffer.isView(data)) return 120 + data.byteLength;
  let size = 64;
  if (Array.isArray(data)) {
    for (const element of data) size += heapSizeOf(element);
  } else if (data instanceof Map) {
    size += 160;
    for (const [key, item] of data) size += 32 + heapSizeOf(key) + heapSizeOf(item);
  } else if ((data as Boxed).host !== undefined) {
    size += hostSizeOf((data as Boxed).host);
  } else {
    // A box's type is shared by all its like.
    for (const name in data) if (name !== 'type') size += heapSizeOf(Reflect.get(data, name));
  }
  return size;
}

/** A program's own object may contain itself, or share most of what it points to, so only its top is counted. */
export function hostSizeOf(host: unknown, depth = 0): number {
  if (typeof host !== 'object' || host === null || ArrayBuffer.isView(host)) return heapSizeOf(host);
  if (depth === 2) return 256;
  return Object.values(host).reduce<number>((size, child) => size + hostSizeOf(child, depth + 1), 64);
}
