import { isInterval } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { exactSum } from '../int64.js';
import type { Int64, Present, Settings } from '../value.js';
import { civilDate } from './calendar.js';
import { offsetText, padded, shortestFraction, twoDigits } from './digits.js';
import { intervalText } from './interval-fields.js';
import { DAY, MILLISECOND, partOfUnit, SECOND, unitsIn } from './micros.js';
import { zoneNamed } from './zone.js';

/** The text in which a date, a timestamp or an interval is output. A cast reads all of it back. */
export function isoTextFor(type: SqlType, settings: Settings): (value: Present) => string {
  if (isInterval(type)) return (length) => intervalText(length as Int64, type);
  if (type.kind === 'date') return (date) => dateText(date as number);
  if (type.kind === 'timestamp_ntz') return (wall) => wallText(wall as Int64, 'T', isoFraction);
  const zone = zoneNamed(settings.timeZone);
  return (instant) => {
    const offset = zone.offsetAt(instant as Int64);
    return wallText(exactSum(instant as Int64, offset), 'T', isoFraction) + offsetText(offset);
  };
}

export function dateText(date: number): string {
  const { year, month, day } = civilDate(date);
  return `${yearText(year, 4)}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** A year that needs more than `width` digits has a plus sign, as in ISO 8601. */
export function yearText(year: number, width: number): string {
  if (year < 0) return `-${padded(-year, width)}`;
  const digits = padded(year, width);
  return digits.length > width ? `+${digits}` : digits;
}

/** A wall-clock time as a cast to STRING gives it. */
export function sqlWallText(wall: Int64): string {
  return wallText(wall, ' ', shortestFraction);
}

function wallText(wall: Int64, separator: string, fractionText: (micros: number) => string): string {
  const time = partOfUnit(wall, DAY);
  const seconds = Math.floor(time / SECOND);
  const minutes = Math.floor(seconds / 60);
  const clock = `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
  return dateText(unitsIn(wall, DAY)) + separator + clock + fractionText(time - seconds * SECOND);
}

function isoFraction(micros: number): string {
  return `.${micros % MILLISECOND === 0 ? padded(micros / MILLISECOND, 3) : padded(micros, 6)}`;
}
