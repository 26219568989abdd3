import type { FileMetaData } from 'hyparquet';
import { dateOf } from '../../values/time/calendar.js';
import { DAY, onDate, partOfUnit, unitsIn } from '../../values/time/micros.js';
import type { Int64 } from '../../values/value.js';
import { unsupportedValue } from './errors.js';

/**
 * Spark 2, and later ones in their LEGACY mode, counted old days in the Julian calendar. Each part is
 * what turns such a value into the one that it was meant as, and is absent where the file needs none.
 */
export interface Rebase {
  readonly date?: ((days: number) => number) | undefined;
  readonly timestamp?: ((micros: Int64) => Int64) | undefined;
  readonly int96?: ((micros: Int64) => Int64) | undefined;
}

const FIRST_GREGORIAN_DAY = dateOf(1582, 10, 15);
/** Before this, Java's old time zones and today's differ too. */
const FIRST_AGREED_TIME = onDate(dateOf(1900, 1, 1));
const JULIAN_MARCH_OF_YEAR_ZERO = dateOf(0, 3, 1) - 2;

export function rebaseFor({ key_value_metadata = [] }: FileMetaData): Rebase {
  const notes = new Map(
    key_value_metadata.map(({ key, value }) => [key.replace('org.apache.spark.', 'spark '), value]),
  );
  const version = notes.get('spark version');
  if (version === undefined) return {};
  const timestamp = notes.get('spark timeZone') === 'UTC' ? rebasedInUtc : agreedTime;
  const isLegacy = version < '3.0.0' || notes.has('spark legacyDateTime');
  return {
    ...(isLegacy && { date: rebasedDate, timestamp }),
    ...((version < '3.1.0' || notes.has('spark legacyINT96')) && { int96: timestamp }),
  };
}

/** The Gregorian date with the same year, month and day as this Julian one. */
function rebasedDate(date: number): number {
  if (date >= FIRST_GREGORIAN_DAY) return date;
  const days = date - JULIAN_MARCH_OF_YEAR_ZERO;
  const year = Math.floor((4 * days + 3) / 1461);
  return dateOf(year, 3, 1) + days - Math.floor((1461 * year) / 4);
}

function rebasedInUtc(micros: Int64): Int64 {
  return onDate(rebasedDate(unitsIn(micros, DAY)), partOfUnit(micros, DAY));
}

function agreedTime(micros: Int64): Int64 {
  if (micros >= FIRST_AGREED_TIME) return micros;
  throw unsupportedValue(
    "The timestamp is from before 1900 and in Spark's legacy calendar, whose time zones sqlx does not have.",
    'Have Spark write the file again, with datetimeRebaseModeInWrite and int96RebaseModeInWrite as CORRECTED.',
  );
}
