import { compareWords, KEY, keySizeOf } from '../batch/entry.js';
import type { Page } from '../batch/page.js';

/** The best key that can no longer be among a sort's top rows. Any thread may have it, and may have an older one. */
export class Cutoff {
  key: Int32Array | undefined = undefined;

  refuses({ words }: Page, at: number): boolean {
    const { key } = this;
    return key !== undefined && compareWords(words, at + KEY, key, 0, key.length) >= 0;
  }

  moveTo({ words }: Page, at: number): void {
    this.key = words.slice(at + KEY, at + KEY + keySizeOf(words, at));
  }
}
