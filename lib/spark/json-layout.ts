import type { ByteSource } from '../exec/reading/source.js';

const [QUOTE, BACKSLASH, LINE_FEED, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\\n[]{}');

/**
 * Spark reads one value from each line, or one from the whole file. It would drop the further values
 * of any other layout in silence.
 */
export async function jsonLayoutOf(source: ByteSource): Promise<'lines' | 'document' | 'other'> {
  let [depth, values, valuesOnLine] = [0, 0, 0];
  let [inText, escaped, lineByLine] = [false, false, true];
  for await (const chunk of source.read('last')) {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (inText) {
        inText = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        inText = true;
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        depth++;
      } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) {
        values++;
        if (++valuesOnLine > 1) lineByLine = false;
      } else if (byte === LINE_FEED) {
        valuesOnLine = 0;
        if (depth > 0) lineByLine = false;
      }
    }
  }
  return lineByLine ? 'lines' : values === 1 ? 'document' : 'other';
}
