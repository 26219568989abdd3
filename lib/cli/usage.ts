import { queryError, type SqlxError } from '../errors/error.js';

export const SYNOPSIS = 'sqlx [options] QUERY [FILE...]';

/** A mistake on the command line. It is one line, with its way out. */
export function usageError(...sentences: readonly (string | undefined)[]): SqlxError {
  return queryError('INVALID_OPTION', sentences.filter(Boolean).join(' '));
}

export const STATUS = { success: 0, failure: 1, usage: 2, interrupted: 130, terminated: 143 } as const;

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];
