import { getSystemErrorMap } from 'node:util';
import { runError, SqlxError, withDetails } from '../../errors/error.js';

/** One clear line for a failure of the system or of gzip. Anything else is given back as it is. */
export function ioError(error: unknown, verb: 'read' | 'write', source: string | undefined): unknown {
  if (error instanceof SqlxError) return withDetails(error, { source });
  const { code, errno, syscall } = error as NodeJS.ErrnoException;
  const details = { source, cause: error };
  if (code?.startsWith('Z_')) {
    return runError(
      'IO_ERROR',
      `The gzip data is ${code === 'Z_BUF_ERROR' ? 'cut off' : 'damaged, or is no gzip'}.`,
      details,
    );
  }
  if (syscall === undefined || errno === undefined) return error;
  const reason = code === 'EISDIR' ? 'it is a directory' : (getSystemErrorMap().get(errno)?.[1] ?? code);
  return runError('IO_ERROR', `Cannot ${verb}: ${reason}.`, details);
}
