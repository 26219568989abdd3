import type { StreamInput } from '../format.js';
import { lineLayout } from '../lines/records.js';
import { LogfmtReader } from './reader.js';

/** `key=value` pairs, a record a line. */
export const logfmtInput: StreamInput = {
  access: 'stream',
  inspect: (head, ended, options) =>
    head.length === 0 && ended ? 'empty' : lineLayout('logfmt', undefined, options),
  reader: (_layout, fields, options) => new LogfmtReader(fields, options),
};
