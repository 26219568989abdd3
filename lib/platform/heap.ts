import { getHeapStatistics } from 'node:v8';

const MEGABYTE = 1024 * 1024;
/** V8 counts its young generation in the heap's limit, and nothing can stay there. */
const YOUNG_GENERATION = 48 * MEGABYTE;
const LEAST_HEAP = 8 * MEGABYTE;

/** The most bytes that one holder may keep on the JavaScript heap, well short of where V8 gives up. */
export function heapAllowance(): number {
  return Math.max(getHeapStatistics().heap_size_limit - YOUNG_GENERATION, LEAST_HEAP) / 2;
}
