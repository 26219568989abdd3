import type { Variant } from '../../values/value.js';
import { arrayIn, matchKey, objectIn } from '../../values/variant.js';

/** After these first records, one in every `INTERVAL` is sampled. */
const FIRST_RECORDS = 100;
const INTERVAL = 4096;
const MAX_PATHS = 2000;
const MAX_DEPTH = 8;

/** In a sample, it follows the path of an array of objects. */
export const RECORDS = '[]';

/** Whether the path leads to anything, even to null. In an array, any element counts. */
export function hasPath(variant: Variant | null, path: readonly string[]): boolean {
  if (path.length === 0) return true;
  if (variant === null) return false;
  const object = objectIn(variant);
  if (!object) return arrayIn(variant)?.some((element) => hasPath(element, path)) ?? false;
  const key = matchKey(object, path[0]);
  return key !== undefined && hasPath(object.get(key) ?? null, path.slice(1));
}

/** The paths in some of the records, from which a misspelt name gets its suggestion. */
export class PathSample {
  private readonly found = new Map<string, readonly string[]>();
  private records = 0;

  paths(): Iterable<readonly string[]> {
    return this.found.values();
  }

  /** Counts a record, and says whether to `add` it. */
  wantsNext(): boolean {
    this.records++;
    return (this.records <= FIRST_RECORDS || this.records % INTERVAL === 0) && this.found.size < MAX_PATHS;
  }

  add(variant: Variant | null, parent: readonly string[] = []): void {
    if (variant === null || parent.length >= MAX_DEPTH) return;
    const element = arrayIn(variant)?.[0] ?? null;
    if (element !== null && objectIn(element))
      this.found.set(JSON.stringify([...parent, RECORDS]), [...parent, RECORDS]);
    this.add(element, parent);
    for (const [name, value] of objectIn(variant) ?? []) {
      if (this.found.size >= MAX_PATHS) return;
      const path = [...parent, name];
      this.found.set(JSON.stringify(path), path);
      this.add(value, path);
    }
  }
}
