/** Turns the fields that a pattern has read into a time, strictly: none may overflow or contradict another. */
import type { Int64 } from '../../value.js';
import { civilDate, dateOf, isValidDate, JULIAN_DAY_ZERO } from '../calendar.js';
import { clockTime, fitsInt32, onDate } from '../micros.js';
import type { Zone } from '../zone.js';

/** The fields read so far. All are present from the start, so that each record has the same shape. */
export class Fields {
  /** 1 for BC, 2 for AD. */
  era: number | undefined = undefined;
  year: number | undefined = undefined;
  month: number | undefined = undefined;
  day: number | undefined = undefined;
  dayOfYear: number | undefined = undefined;
  julianDay: number | undefined = undefined;
  /** 1 for AM, 2 for PM. */
  half: number | undefined = undefined;
  hour: number | undefined = undefined;
  hourOfHalf: number | undefined = undefined;
  minute: number | undefined = undefined;
  second: number | undefined = undefined;
  micros: number | undefined = undefined;
  offset: number | undefined = undefined;
  zone: Zone | undefined = undefined;
}

export type NumberField = Exclude<keyof Fields, 'zone'>;

/** What is absent is taken from the start of 1970. Fields that name no time give undefined. */
export function resolveWall(fields: Fields, withEra: boolean): Int64 | undefined {
  const date = resolveDate(fields, withEra);
  const { minute = 0, second = 0, micros = 0 } = fields;
  const hour = resolveHour(fields);
  if (date === undefined || hour === undefined || !fitsInt32(date) || minute > 59 || second > 59)
    return undefined;
  return onDate(date, clockTime(hour, minute, second, micros));
}

function resolveDate(fields: Fields, withEra: boolean): number | undefined {
  const { era, year: counted = 1970, month, day, dayOfYear, julianDay } = fields;
  if (withEra && counted < 1) return undefined;
  const year = era === 1 && fields.year !== undefined ? 1 - counted : counted;
  if (dayOfYear === undefined && julianDay === undefined) {
    return isValidDate(year, month ?? 1, day ?? 1) ? dateOf(year, month ?? 1, day ?? 1) : undefined;
  }
  const date = julianDay === undefined ? dateOf(year, 1, dayOfYear ?? 1) : JULIAN_DAY_ZERO + julianDay;
  const civil = civilDate(date);
  const yearIsFree = julianDay !== undefined && fields.year === undefined;
  const consistent =
    (yearIsFree || year === civil.year) &&
    agrees(month, civil.month) &&
    agrees(day, civil.day) &&
    agrees(dayOfYear, date - dateOf(civil.year, 1, 0));
  return consistent ? date : undefined;
}

function resolveHour({ hour, hourOfHalf, half }: Fields): number | undefined {
  const resolved = hour ?? (hourOfHalf ?? 0) + (half === 2 ? 12 : 0);
  return resolved < 24 && agrees(hourOfHalf, resolved % 12) && agrees(half, resolved < 12 ? 1 : 2)
    ? resolved
    : undefined;
}

function agrees(given: number | undefined, actual: number): boolean {
  return given === undefined || given === actual;
}
