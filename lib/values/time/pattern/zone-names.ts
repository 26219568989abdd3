/** The letters z, v and V: a zone by its English name or by its id. */

import { rowError } from '../../../errors/error.js';
import type { Int64 } from '../../value.js';
import type { TimeCursor } from '../cursor.js';
import { MILLISECOND, MINUTE, SECOND, unitsIn } from '../micros.js';
import { withinIntlRange } from '../offsets.js';
import { type Zone, zoneWithId } from '../zone.js';
import type { Letters } from './syntax.js';

/** Each locale abbreviates only the zones that are near it. */
const LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'en-CA', 'en-ZA', 'en-SG', 'en-HK', 'ja-JP'];
/** Abbreviations that Java has and no locale does. */
const ABBREVIATIONS: Readonly<Record<string, string>> = {
  'Brasilia Standard Time': 'BRT',
  'China Standard Time': 'CST',
  'Korean Standard Time': 'KST',
  'Moscow Standard Time': 'MSK',
};
const FULL_NAMES: Readonly<Record<string, string>> = {
  UTC: 'Coordinated Universal Time',
  GMT: 'Greenwich Mean Time',
};

/** The names that can be read. Each stands for its region, whatever the season, as in Java. */
const NAMED_REGIONS: Readonly<Record<string, readonly [short: RegExp, full: RegExp]>> = {
  UTC: [/UTC/iy, /Coordinated Universal Time|Greenwich Mean Time/iy],
  'America/New_York': [/E[SD]T/iy, /Eastern (?:Standard|Daylight) Time/iy],
  'America/Chicago': [/C[SD]T/iy, /Central (?:Standard|Daylight) Time/iy],
  'America/Denver': [/M[SD]T/iy, /Mountain (?:Standard|Daylight) Time/iy],
  'America/Los_Angeles': [/P[SD]T/iy, /Pacific (?:Standard|Daylight) Time/iy],
  'America/Anchorage': [/AK[SD]T/iy, /Alaska (?:Standard|Daylight) Time/iy],
  'Pacific/Honolulu': [/HST/iy, /Hawaii-Aleutian Standard Time/iy],
  'Europe/Paris': [/CES?T/iy, /Central European (?:Standard|Summer) Time/iy],
  'Europe/Bucharest': [/EES?T/iy, /Eastern European (?:Standard|Summer) Time/iy],
  'Asia/Tokyo': [/JST/iy, /Japan Standard Time/iy],
  'Australia/Sydney': [/AE[SD]T/iy, /Australian Eastern (?:Standard|Daylight) Time/iy],
  'Pacific/Auckland': [/NZ[SD]T/iy, /New Zealand (?:Standard|Daylight) Time/iy],
};
const OFFSET_ID = /(?:UTC|GMT0?|UT|Z)(?![a-z+-])|(?:UTC|GMT|UT)?[+-]\d\d:\d\d(?::\d\d)?/iy;
const REGION_ID = /[CEMW]ET\b|Etc\/GMT[+-]\d+|[a-z]+(?:\/[a-z_]+(?:-[a-z_]+)*)+/iy;

export function zoneWriter(run: Letters, zone: Zone): (instant: Int64) => string {
  const { letter, count } = run;
  if (letter === 'V' || !zone.isRegion) {
    const name = (count === 4 && FULL_NAMES[zone.id]) || zone.id;
    return () => name;
  }
  const names = new Map<number, string>();
  return (instant) => {
    const offset = zone.offsetAt(instant);
    const name = names.get(offset) ?? regionName(zone.id, namedAs(instant, zone), run);
    names.set(offset, name);
    return name;
  };
}

/** Local mean time, whose offset has odd seconds, has no name. Java gives it that of today's standard time. */
function namedAs(instant: Int64, zone: Zone): Int64 {
  if (zone.offsetAt(instant) % MINUTE === 0) return instant;
  const [january, july] = [0, 6].map((month) => Date.UTC(2020, month) * MILLISECOND);
  return zone.offsetAt(january) <= zone.offsetAt(july) ? january : july;
}

function regionName(timeZone: string, instant: Int64, { letter, count }: Letters): string {
  const time = withinIntlRange(unitsIn(instant, SECOND)) * 1000;
  const nameIn = (locale: string, length: 'short' | 'long'): string => {
    const timeZoneName = letter === 'v' ? (`${length}Generic` as const) : length;
    const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(time);
    return parts.find((part) => part.type === 'timeZoneName')?.value ?? '';
  };
  const full = nameIn('en-US', 'long');
  if (count === 4 && !full.startsWith('GMT')) return full;
  const short =
    count < 4 ? [ABBREVIATIONS[full] ?? '', ...LOCALES.map((locale) => nameIn(locale, 'short'))] : [];
  const name = short.find((candidate) => /^[A-Z]+$/.test(candidate));
  if (name) return name;
  throw rowError('UNSUPPORTED_FEATURE', `No English name is known for ${timeZone} at this time.`, {
    hint: 'Write VV in the pattern for its id, or XXX for its offset.',
  });
}

export function readZone(cursor: TimeCursor, { letter, count }: Letters): Zone | undefined {
  const id = cursor.takeMatch(REGION_ID) ?? cursor.takeMatch(OFFSET_ID)?.toUpperCase();
  if (id) return zoneWithId(id);
  if (letter === 'V') return undefined;
  const [region] =
    Object.entries(NAMED_REGIONS).find(([, names]) => cursor.takeMatch(names[count === 4 ? 1 : 0])) ?? [];
  return region === undefined ? undefined : zoneWithId(region);
}
