import { didYouMean, excerpt } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import { INPUT_FORMATS, OUTPUT_FORMATS } from '../formats/index.js';
import type { CompileOptions, Options, RunOptions } from './options.js';

/** What an option must be, in words, and the test of it. */
export type Check = readonly [wanted: string, test: (value: unknown) => boolean];

export const ofType = (type: string): Check => [`a ${type}`, (value) => typeof value === type];
export const oneOf = (choices: readonly string[]): Check => [
  `one of ${choices.join(', ')}`,
  (value) => choices.includes(value as string),
];
const atLeast = (least: number): Check => [
  `a whole number, ${least} or more`,
  (value) => (Number.isInteger(value) || value === Infinity) && (value as number) >= least,
];
export const BY_NAME: Check = [
  'an object, by name',
  (value) => typeof value === 'object' && value !== null && !(Symbol.iterator in value),
];

export const COMPILE_CHECKS: Record<keyof CompileOptions, Check> = {
  schema: ofType('string'),
  params: BY_NAME,
  tables: BY_NAME,
  files: ofType('boolean'),
  functions: BY_NAME,
  timeZone: ofType('string'),
  watermark: ofType('string'),
  decimalComma: ofType('boolean'),
  maxTime: ['a number of milliseconds, more than 0', (value) => typeof value === 'number' && value > 0],
  bigint: oneOf(['auto', 'bigint', 'string']),
};

export const RUN_CHECKS: Record<keyof RunOptions, Check> = {
  params: BY_NAME,
  input: oneOf(INPUT_FORMATS),
  output: oneOf(OUTPUT_FORMATS),
  flatten: ofType('boolean'),
  allColumns: ofType('boolean'),
  onError: [
    "'fail', 'skip' or a function",
    (value) => value === 'fail' || value === 'skip' || typeof value === 'function',
  ],
  onWarning: ofType('function'),
  onStats: ofType('function'),
  strict: ofType('boolean'),
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  encoding: ['an encoding such as utf-16le, windows-1252 or shift_jis', isEncoding],
  delimiter: ofType('string'),
  quote: ofType('string'),
  escape: ofType('string'),
  comment: ofType('string'),
  header: ofType('boolean'),
  headerRows: atLeast(1),
  skipLines: atLeast(0),
  skipFooter: atLeast(0),
  ragged: ofType('boolean'),
  pattern: ofType('string'),
  recordStart: ofType('string'),
  prefix: ofType('string'),
  root: ofType('string'),
  nullText: ofType('string'),
  inferTypes: ofType('boolean'),
  maxErrors: atLeast(0),
  maxRecordSize: atLeast(1),
  maxMemory: atLeast(1),
  maxSpill: atLeast(0),
  every: ofType('string'),
  outputMode: oneOf(['complete', 'update']),
  idle: ofType('string'),
  maxFuture: ofType('string'),
};

function isEncoding(name: unknown): boolean {
  try {
    return new TextDecoder(name as string).encoding !== '';
  } catch {
    return false;
  }
}

export function invalidOption(reason: string, hint?: string): SqlxError {
  return queryError('INVALID_OPTION', reason, { hint });
}

export function checkOptions(options: Options, stage: 'compile' | 'run'): void {
  const misplaced =
    stage === 'run' &&
    Object.keys(options ?? {}).find(
      (name) => Object.hasOwn(COMPILE_CHECKS, name) && !Object.hasOwn(RUN_CHECKS, name),
    );
  if (misplaced)
    throw invalidOption(`The option ${misplaced} changes what the query means, so it belongs to compile().`);
  checkAgainst({ ...COMPILE_CHECKS, ...RUN_CHECKS }, options);
}

/** Refuses an unknown option, so that a misspelt one is never ignored. */
export function checkAgainst(checks: Readonly<Record<string, Check>>, options: object): void {
  if (!BY_NAME[1](options)) throw invalidOption('The options must be an object.');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(checks, name))
      throw invalidOption(`There is no option ${excerpt(name)}.`, didYouMean(name, Object.keys(checks)));
    const [wanted, test] = checks[name];
    if (value !== undefined && !test(value))
      throw invalidOption(`The option ${name} must be ${wanted}, but is ${excerpt(shown(value))}.`);
  }
}

function shown(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}
