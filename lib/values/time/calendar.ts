/** The proleptic Gregorian calendar, on dates that are days since 1970-01-01. Year 0 is 1 BC. */

export interface CivilDate {
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly day: number;
}

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const WEEKDAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** The calendar repeats, weekdays included, every 400 years. */
export const DAYS_PER_CYCLE = 146_097;
/** The date from which modified Julian days are counted. */
export const JULIAN_DAY_ZERO = -40_587;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

// The two conversions count years from March, which puts each leap day at the end of its year.
const MARCH_OF_YEAR_ZERO = -719_468;
const daysBeforeYear = (years: number): number =>
  years * 365 + Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
const daysBeforeMonth = (monthsFromMarch: number): number => Math.floor((153 * monthsFromMarch + 2) / 5);

export function dateOf(year: number, month: number, day: number): number {
  const start = daysBeforeYear(month > 2 ? year : year - 1) + daysBeforeMonth((month + 9) % 12);
  return MARCH_OF_YEAR_ZERO + start + day - 1;
}

export function civilDate(date: number): CivilDate {
  const days = date - MARCH_OF_YEAR_ZERO;
  const estimate = Math.floor(((days + 2) * 400) / DAYS_PER_CYCLE);
  const year = daysBeforeYear(estimate) > days ? estimate - 1 : estimate;
  const intoYear = days - daysBeforeYear(year);
  const monthsFromMarch = Math.floor((5 * intoYear + 2) / 153);
  return {
    year: monthsFromMarch < 10 ? year : year + 1,
    month: ((monthsFromMarch + 2) % 12) + 1,
    day: intoYear - daysBeforeMonth(monthsFromMarch) + 1,
  };
}

export function monthLength(year: number, month: number): number {
  const leap = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return leap ? 29 : MONTH_LENGTHS[month - 1];
}

export function isValidDate(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= monthLength(year, month);
}

/** From 0 for Monday. */
export function weekday(date: number): number {
  return (((date + 3) % 7) + 7) % 7;
}

export function dayOfYear(date: number): number {
  return date - dateOf(civilDate(date).year, 1, 0);
}

export function quarterOf(month: number): number {
  return Math.ceil(month / 3);
}

/** An ISO week belongs to the year of its Thursday. */
export function thursdayOfWeek(date: number): number {
  return date - weekday(date) + 3;
}

/** A day that the new month lacks becomes its last. */
export function addMonths(date: number, months: number): number {
  const start = civilDate(date);
  const count = start.year * 12 + start.month - 1 + months;
  const year = Math.floor(count / 12);
  const month = count - year * 12 + 1;
  return dateOf(year, month, Math.min(start.day, monthLength(year, month)));
}
