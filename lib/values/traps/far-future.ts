import { excerpt } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import type { SqlType } from '../../types/types.js';
import { dateOf } from '../time/calendar.js';
import { DAY } from '../time/micros.js';
import type { Int64, Value } from '../value.js';

const FIRST_FAR_DATE = dateOf(10_000, 1, 1);
/** A day later, so that the end of 9999, a common stand-in for "never", is sound in every zone. */
const FIRST_FAR_INSTANT = (FIRST_FAR_DATE + 1) * DAY;

/** How to read a number as a date or a time, by how many digits it has today in each unit. */
export function numberAsTimeHint(digits: string): string | undefined {
  const count = /^\s*(\d+)(?:\.\d*)?\s*$/.exec(digits)?.[1].length;
  if (count === undefined || count < 5) return undefined;
  if (count === 5) return "If it is a spreadsheet's day number, write date_add(DATE '1899-12-30', int(x)).";
  if (count <= 8) return `If it spells a date, write to_date(x, '${count > 6 ? 'yyyyMMdd' : 'yyyyMM'}').`;
  if (count <= 11) return 'If it counts seconds since 1970, write timestamp_seconds(x).';
  if (count <= 14) return 'If it counts milliseconds since 1970, write timestamp_millis(x).';
  if (count <= 17) return 'If it counts microseconds since 1970, write timestamp_micros(x).';
  return 'If it counts nanoseconds since 1970, write timestamp_micros(x DIV 1000).';
}

/** The same conversion to a date or a timestamp, with a warning where a number lands past the year 9999. */
export function warningOfFarFuture<Source, Result extends Value>(
  convert: (source: Source) => Result,
  to: SqlType,
): (source: Source) => Result {
  const limit = to.kind === 'date' ? FIRST_FAR_DATE : FIRST_FAR_INSTANT;
  return (source) => {
    const time = convert(source);
    if (time !== null && (time as Int64) >= limit) warnOfNumber(String(source));
    return time;
  };
}

function warnOfNumber(digits: string): void {
  const hint = numberAsTimeHint(digits);
  if (!hint) return;
  raiseWarning(
    'YEAR_PAST_9999',
    () => `The number ${excerpt(digits)} is read as a time past the year 9999. ${hint}`,
  );
}
