import { rowError, runError, type SqlxError } from '../errors/error.js';
import type { RunOptions, Warning } from './options.js';

interface Count {
  count: number;
  first?: SqlxError;
}

const WAY_OUT =
  'To go on past bad records, pass --on-error skip, or --rejects FILE to keep them (in a program: onError).';

/** Applies `onError` to the bad records of one run, and counts them. */
export class Faults {
  readonly rejected: Count = { count: 0 };
  readonly late: Count = { count: 0 };
  /** Where a query reads a source twice, the records that have already been reported. */
  private readonly reported: Set<string> | undefined;

  constructor(
    private readonly options: Pick<RunOptions, 'onError' | 'maxErrors'>,
    rereads: boolean,
  ) {
    this.reported = rereads ? new Set() : undefined;
  }

  /** Throws if the run must end. */
  async settle(error: SqlxError): Promise<void> {
    const { onError, maxErrors } = this.options;
    const isLate = error.code === 'LATE_ROW';
    // A late row is no fault of the data.
    if (onError === 'fail' && !isLate) throw withWayOut(error);
    const place = `${error.line} ${error.source} ${this.reported && typeof error.record === 'string' ? error.record : ''}`;
    if (error.line !== undefined && this.reported?.has(place)) return;
    this.reported?.add(place);

    const tally = isLate ? this.late : this.rejected;
    tally.count++;
    tally.first ??= error;
    if (typeof onError === 'function') await onError(error);
    if (this.rejected.count > maxErrors) {
      const reason = `There are more than ${maxErrors} bad records, the most that --max-errors allows. The last: ${firstLine(error)}`;
      throw runError('TOO_MANY_ERRORS', reason, { cause: error });
    }
  }

  summary(): { skipped: Warning | undefined; late: Warning | undefined } {
    const told = (code: string, kind: string, { count, first }: Count): Warning | undefined =>
      first && {
        code,
        message: `Skipped ${count} ${kind} record${count === 1 ? ':' : 's. The first:'} ${firstLine(first)}`,
      };
    return {
      skipped: told('RECORDS_SKIPPED', 'bad', this.rejected),
      late: told('LATE_ROWS', 'late', this.late),
    };
  }
}

function withWayOut({ code, reason, details }: SqlxError): SqlxError {
  return rowError(code, reason, { ...details, hint: details.hint ? `${details.hint}\n${WAY_OUT}` : WAY_OUT });
}

function firstLine({ message }: SqlxError): string {
  return message.split('\n', 1)[0];
}
