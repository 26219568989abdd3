import type { Schema } from '../types/types.js';
import type { CsvOptions } from './csv/options.js';

/** What a user can say of how an input is written, under the library's names. It is plain data. */
export interface InputOptions extends CsvOptions {
  /** The format's name. Undefined finds it from the source's name or first bytes. */
  readonly input?: string | undefined;
  /** The columns that were declared. */
  readonly declared?: Schema | undefined;
  readonly maxRecordSize: number;
}
