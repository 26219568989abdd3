import { ZERO } from '../../values/json/characters.js';
import { dateOf, isValidDate } from '../../values/time/calendar.js';
import { clockTime, DAY } from '../../values/time/micros.js';
import type { Verbatim } from '../verbatim.js';

const [DASH, COLON, POINT, BLANK, LETTER_T, LETTER_Z] = Buffer.from('-:. TZ');
const WHOLE_SECONDS = 'yyyy-mm-ddThh:mm:ss'.length;
const MICROS_OF_DIGIT = [100_000, 10_000, 1000, 100, 10, 1];
/** Beyond these years a count of microseconds is no safe integer. */
const [FIRST_YEAR, LAST_YEAR] = [1700, 2200];

/**
 * Reads the usual spelling of a time in UTC, `2024-02-29T13:45:10.123Z`, as a cast does. It gives undefined
 * for any other. The `Z` may be missing only where `isUtc` says that the query's zone is UTC.
 */
export function utcTimestampIn({ bytes, view, start, end }: Verbatim, isUtc: boolean): number | undefined {
  const stop = bytes[end - 1] === LETTER_Z ? end - 1 : end;
  const fractionDigits = stop - start - WHOLE_SECONDS - 1;
  const isLaidOut =
    (stop < end || isUtc) &&
    (fractionDigits === -1 ||
      (fractionDigits > 0 && fractionDigits <= 6 && bytes[start + WHOLE_SECONDS] === POINT)) &&
    (bytes[start + 10] === LETTER_T || bytes[start + 10] === BLANK) &&
    bytes[start + 13] === COLON &&
    bytes[start + 16] === COLON;
  if (!isLaidOut) return undefined;

  const hour = twoDigits(bytes, start + 11);
  const minute = twoDigits(bytes, start + 14);
  const second = twoDigits(bytes, start + 17);
  let micros = 0;
  for (let place = 0; place < fractionDigits; place++) {
    const digit = bytes[start + WHOLE_SECONDS + 1 + place] - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    micros += digit * MICROS_OF_DIGIT[place];
  }
  const midnight = midnightAt(bytes, view, start);
  const isValid = !Number.isNaN(midnight) && hour < 24 && minute < 60 && second < 60;
  return isValid ? midnight + clockTime(hour, minute, second, micros) : undefined;
}

/** The ten bytes of the last date, as words, and what they came to. Records mostly come in order of time. */
const lastDate = new Int32Array(3);
const lastMidnight = Float64Array.of(NaN);

/** NaN for what is no date. */
function midnightAt(bytes: Uint8Array, view: DataView, start: number): number {
  const year = view.getInt32(start, true);
  const month = view.getInt32(start + 4, true);
  const day = view.getInt16(start + 8, true);
  if (year !== lastDate[0] || month !== lastDate[1] || day !== lastDate[2]) {
    lastDate[0] = year;
    lastDate[1] = month;
    lastDate[2] = day;
    lastMidnight[0] = readMidnight(bytes, start);
  }
  return lastMidnight[0];
}

function readMidnight(bytes: Uint8Array, start: number): number {
  const year = 100 * twoDigits(bytes, start) + twoDigits(bytes, start + 2);
  const month = twoDigits(bytes, start + 5);
  const day = twoDigits(bytes, start + 8);
  const isDashed = bytes[start + 4] === DASH && bytes[start + 7] === DASH;
  const isValid = isDashed && year >= FIRST_YEAR && year <= LAST_YEAR && isValidDate(year, month, day);
  return isValid ? dateOf(year, month, day) * DAY : NaN;
}

/** Too large for any part of a time, where they are no digits. */
const NO_DIGITS = 10_000;

function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? 10 * tens + ones : NO_DIGITS;
}
