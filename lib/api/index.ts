// What the entries for Node and for the web both export.
export { SqlxError } from '../errors/error.js';
export type { Warning } from '../errors/warnings.js';
export type { Stats } from '../exec/stats.js';
export type { CallOptions, CompileOptions, Options, RunOptions, TableFile, UserFunction } from './options.js';
export type { Column } from './query.js';
export { compileRules, type Rules, type RulesOptions } from './rules.js';
