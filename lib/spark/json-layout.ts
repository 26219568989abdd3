import type { ByteSource } from '../exec/reading/source.js';
import { Outline } from '../formats/json/outline.js';
import { isOpener, LINE_FEED, OPEN_OBJECT, RECORD_SEPARATOR } from '../values/json/characters.js';

/**
 * Spark reads one value from each line, or one from the whole file. It would drop the further values
 * of any other layout in silence.
 */
export async function jsonLayoutOf(source: ByteSource): Promise<'lines' | 'document' | 'other'> {
  let [values, valuesOnLine, lineByLine] = [0, 0, true];
  let value: Outline | undefined;
  for await (const chunk of source.read('last')) {
    for (let at = 0; at < chunk.length; ) {
      if (!value && !isOpener(chunk[at])) {
        if (chunk[at] === RECORD_SEPARATOR) return 'other';
        if (chunk[at++] === LINE_FEED) valuesOnLine = 0;
        continue;
      }
      value ??= new Outline(false, OPEN_OBJECT);
      const end = value.advance(chunk, at, chunk.length);
      if (chunk.subarray(at, end).includes(LINE_FEED)) lineByLine = false;
      at = end;
      if (value.verdict === 'open') continue;
      value = undefined;
      values++;
      if (++valuesOnLine > 1) lineByLine = false;
    }
  }
  return lineByLine ? 'lines' : values === 1 ? 'document' : 'other';
}
