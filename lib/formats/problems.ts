import { rowError } from '../errors/error.js';
import { option } from '../errors/option-names.js';

/** What is wrong with a record. In a row it makes a row error, and in a header it ends the run. */
export interface Problem {
  readonly code: string;
  readonly reason: string;
  readonly hint: string | undefined;
}

export function refuseRow({ code, reason, hint }: Problem, line?: number): never {
  throw rowError(code, reason, { hint, line });
}

export function invalidEncoding(): Problem {
  return {
    code: 'INVALID_ENCODING',
    reason: 'The text is not valid UTF-8.',
    hint: `Name its encoding, as in ${option('encoding', 'windows-1252')}.`,
  };
}

export function tooLarge(maxRecordSize: number): Problem {
  return {
    code: 'RECORD_TOO_LARGE',
    reason: `The record is larger than the limit of ${maxRecordSize} bytes.`,
    hint: `If it is meant to be, raise the limit with ${option('maxRecordSize')}.`,
  };
}
