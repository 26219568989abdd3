import { runError } from '../../errors/error.js';
import type { SpillFile } from '../../state/spill-space.js';

/** Stands in for a temporary file, as when a query reads its input twice. */
export class MemoryFile implements SpillFile {
  private bytes = new Uint8Array(0);
  private length = 0;

  constructor(private readonly limit: number) {}

  write(bytes: Uint8Array, position: number): void {
    const end = position + bytes.length;
    if (end > this.limit)
      throw runError(
        'MEMORY_LIMIT_EXCEEDED',
        'The query must keep more than a page can hold, and has no disk.',
      );
    if (end > this.bytes.length) {
      const larger = new Uint8Array(Math.min(2 * end, this.limit));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes.set(bytes, position);
    this.length = Math.max(this.length, end);
  }

  read(into: Uint8Array, position: number): number {
    const found = this.bytes.subarray(position, Math.min(position + into.length, this.length));
    into.set(found);
    return found.length;
  }

  close(): void {
    this.bytes = new Uint8Array(0);
  }
}
