import type { ByteSource } from '../exec/reading/source.js';

const [QUOTE, LINE_FEED, RETURN, SPACE, TAB] = Buffer.from('"\n\r \t');

type CellState = 'start' | 'plain' | 'quoted' | 'closed';

/**
 * What Spark's CSV reader would take otherwise than sqlx, if the file has any. Spark keeps a row of bare
 * separators, knows only the file's first kind of line end, and makes that one a line feed inside quotes.
 */
export async function csvQuirkOf(source: ByteSource, delimiter: string): Promise<string | undefined> {
  const separators = Buffer.from(delimiter);
  const lineEnds = new Set<string>();
  let row: 'empty' | 'bare' | 'data' = 'empty';
  let cell = 'start' as CellState;
  let [afterReturn, hasBareRow, quotesReturn] = [false, false, false];
  for await (const chunk of source.read('last')) {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (cell === 'quoted') {
        if (byte === QUOTE) cell = 'closed';
        quotesReturn ||= byte === RETURN;
        continue;
      }
      if (byte === LINE_FEED) lineEnds.add(afterReturn ? 'CRLF' : 'LF');
      else if (afterReturn) lineEnds.add('CR');
      afterReturn = byte === RETURN;
      if (byte === LINE_FEED || byte === RETURN) {
        hasBareRow ||= row === 'bare';
        [row, cell] = ['empty', 'start'];
      } else if (separators.includes(byte) || byte === SPACE || byte === TAB) {
        if (separators.includes(byte)) cell = 'start';
        if (row === 'empty') row = 'bare';
      } else {
        cell = byte === QUOTE && cell !== 'plain' ? 'quoted' : 'plain';
        row = 'data';
      }
    }
  }
  if (afterReturn) lineEnds.add('CR');
  if (hasBareRow || row === 'bare') return 'The rows of bare separators';
  if (lineEnds.size > 1) return 'The mixed line ends';
  return quotesReturn && !lineEnds.has('LF') ? 'The carriage returns in the cells' : undefined;
}
