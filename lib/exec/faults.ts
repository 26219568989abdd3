import type { FaultData } from '../batch/batch.js';
import { rowError, runError, type SqlxError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { Warning } from '../errors/warnings.js';
import { totalsHint } from '../formats/csv/totals.js';
import type { RunOptions } from './options.js';

interface Count {
  count: number;
  first?: SqlxError;
}

/** Applies `onError` to the bad records of one run, and counts them. */
export class Faults {
  readonly rejected: Count = { count: 0 };
  readonly late: Count = { count: 0 };
  readonly future: Count = { count: 0 };
  /** Where a query reads a source twice, the records that have already been reported. */
  private readonly reported: Set<string> | undefined;

  constructor(
    private readonly options: Pick<RunOptions, 'onError' | 'maxErrors'>,
    rereads: boolean,
  ) {
    this.reported = rereads ? new Set() : undefined;
  }

  /** Throws if the run must end. It gives a promise where `onError` has. */
  settle(fault: FaultData): Promise<void> | undefined {
    const { onError } = this.options;
    const { code, reason, details } = fault;
    const tally = code === 'LATE_ROW' ? this.late : code === 'FUTURE_ROW' ? this.future : this.rejected;
    // A row that is out of its time is no fault of the data.
    if (onError === 'fail' && tally === this.rejected) throw withWayOut(fault);
    if (this.isRepeat(fault)) return undefined;
    // An error costs more to make than a record does to read, so one that is only counted is not made.
    const isShown =
      typeof onError === 'function' || tally.count === 0 || tally.count >= this.options.maxErrors;
    const error = isShown ? rowError(code, reason, details) : undefined;
    tally.count++;
    if (!error) return undefined;
    tally.first ??= error;
    const answer = typeof onError === 'function' ? onError(error) : undefined;
    if (isThenable(answer)) return Promise.resolve(answer).then(() => this.checkCount(error));
    this.checkCount(error);
    return undefined;
  }

  skippedWarning(): Warning | undefined {
    return warningOf('RECORDS_SKIPPED', 'bad', this.rejected);
  }

  untimelyWarnings(): Warning[] {
    const warnings = [
      warningOf('LATE_ROWS', 'late', this.late),
      warningOf('FUTURE_ROWS', 'future', this.future),
    ];
    return warnings.filter((warning) => warning !== undefined);
  }

  private isRepeat({ details: { line, source, record } }: FaultData): boolean {
    const { reported } = this;
    if (!reported || line === undefined) return false;
    return (
      reported.size === reported.add(`${line} ${source} ${typeof record === 'string' ? record : ''}`).size
    );
  }

  private checkCount(last: SqlxError): void {
    const { maxErrors } = this.options;
    if (this.rejected.count <= maxErrors) return;
    const reason = `There are more than ${maxErrors} bad records, the most that ${option('maxErrors')} allows. The last: ${firstLine(last)}`;
    throw runError('TOO_MANY_ERRORS', reason, { cause: last });
  }
}

function isThenable(answer: unknown): answer is PromiseLike<unknown> {
  return typeof (answer as PromiseLike<unknown> | undefined)?.then === 'function';
}

function warningOf(code: string, kind: string, { count, first }: Count): Warning | undefined {
  return (
    first && {
      code,
      message: `Skipped ${count} ${kind} record${count === 1 ? ':' : 's. The first:'} ${firstLine(first)}`,
    }
  );
}

function withWayOut({ code, reason, details }: FaultData): SqlxError {
  const wayOut = `To go on past bad records, pass ${option('onError', 'skip')}, or ${option('rejects', 'FILE')} to keep them.`;
  const hint = [details.hint, totalsHint(details.record), wayOut].filter(Boolean).join('\n');
  return rowError(code, reason, { ...details, hint });
}

function firstLine({ message }: SqlxError): string {
  return message.split('\n', 1)[0];
}
