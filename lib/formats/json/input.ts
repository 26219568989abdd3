import { OPEN_OBJECT, RECORD_SEPARATOR } from '../../values/json/characters.js';
import type { StreamInput } from '../format.js';
import { lineLayout } from '../lines/records.js';
import { prefixedReader } from './prefixed.js';
import { jsonReader } from './reader.js';
import { rootPath } from './root.js';

/** NDJSON, an array of objects, or objects that follow each other in any layout. */
export const jsonInput: StreamInput = {
  access: 'stream',
  check({ root }) {
    if (root !== undefined) rootPath(root);
  },
  inspect(head, ended, options) {
    if (head.length === 0) return ended ? 'empty' : undefined;
    const layout = lineLayout('ndjson', undefined, options);
    if (options.prefix !== undefined) return layout;
    const opener = head[0] === RECORD_SEPARATOR ? RECORD_SEPARATOR : OPEN_OBJECT;
    return { ...layout, opener, splittable: options.root === undefined };
  },
  reader: (_, fields, options) =>
    options.prefix === undefined
      ? jsonReader(fields, options)
      : prefixedReader(options.prefix, fields, options),
};
