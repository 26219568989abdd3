import { OPEN_OBJECT } from '../../values/json/characters.js';
import type { StreamInput } from '../format.js';
import { jsonReader } from './reader.js';

/** NDJSON, an array of objects, or objects that follow each other in any layout. */
export const jsonInput: StreamInput = {
  access: 'stream',
  inspect(head, ended) {
    if (head.length === 0) return ended ? 'empty' : undefined;
    const start = { offset: 0, line: 1 };
    return {
      format: 'ndjson',
      columns: undefined,
      output: 'ndjson',
      notes: [],
      start,
      splittable: true,
      opener: OPEN_OBJECT,
    };
  },
  reader: (_, fields, options) => jsonReader(fields, options),
};
