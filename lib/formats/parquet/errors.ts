import { excerpt } from '../../errors/display.js';
import { rowError, runError, SqlxError } from '../../errors/error.js';

export function damaged(what: string, cause?: unknown): SqlxError {
  return runError('FAILED_READ_FILE', `The Parquet file is damaged: ${what}.`, { cause });
}

/** Runs a decoder, whose own errors all mean that the bytes are not what they should be. */
export function decoding<Result>(part: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    if (error instanceof SqlxError || !(error instanceof Error)) throw error;
    throw damaged(`${part} cannot be decoded (${excerpt(error.message)})`, error);
  }
}

export function unsupported(reason: string, hint?: string): SqlxError {
  return runError('PARQUET_TYPE_NOT_SUPPORTED', reason, { hint });
}

export function unsupportedValue(reason: string, hint?: string): SqlxError {
  return rowError('PARQUET_TYPE_NOT_SUPPORTED', reason, { hint });
}
