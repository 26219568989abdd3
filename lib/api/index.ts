// What the entries for Node and for the web both export.
export { SqlxError } from '../errors/error.js';
export type { Warning } from '../errors/warnings.js';
export type { CompileOptions, Options, RunOptions, UserFunction } from './options.js';
