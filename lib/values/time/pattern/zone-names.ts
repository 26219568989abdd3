/** The letters z, v and V: a zone by its English name or by its id. */
import { rowError } from '../../../errors/error.js';
import type { Int64 } from '../../value.js';
import type { Cursor } from '../cursor.js';
import { SECOND, unitsIn } from '../micros.js';
import { withinIntlRange } from '../offsets.js';
import { type Zone, zoneWithId } from '../zone.js';
import type { Letters } from './syntax.js';

/** Each locale abbreviates only the zones that are near it. */
const LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'en-CA', 'en-ZA', 'en-SG', 'en-HK', 'ja-JP'];
const FULL_NAMES: Readonly<Record<string, string>> = {
  UTC: 'Coordinated Universal Time',
  GMT: 'Greenwich Mean Time',
};

/** The names that can be read. Each stands for its region, whatever the season, as in Java. */
const NAMED_REGIONS: Readonly<Record<string, RegExp>> = {
  UTC: /Coordinated Universal Time|Greenwich Mean Time/iy,
  'America/New_York': /E[SD]T|Eastern (?:Standard|Daylight) Time/iy,
  'America/Chicago': /C[SD]T|Central (?:Standard|Daylight) Time/iy,
  'America/Denver': /M[SD]T|Mountain (?:Standard|Daylight) Time/iy,
  'America/Los_Angeles': /P[SD]T|Pacific (?:Standard|Daylight) Time/iy,
  'America/Anchorage': /AK[SD]T|Alaska (?:Standard|Daylight) Time/iy,
  'Pacific/Honolulu': /HST/iy,
  'Europe/Paris': /CES?T|Central European (?:Standard|Summer) Time/iy,
  'Europe/Bucharest': /EES?T|Eastern European (?:Standard|Summer) Time/iy,
  'Asia/Tokyo': /JST|Japan Standard Time/iy,
  'Australia/Sydney': /AE[SD]T|Australian Eastern (?:Standard|Daylight) Time/iy,
  'Pacific/Auckland': /NZ[SD]T|New Zealand (?:Standard|Daylight) Time/iy,
};
const OFFSET_ID = /(?:UTC|GMT0?|UT|Z)(?![a-z+-])|(?:UTC|GMT|UT)?[+-]\d\d:\d\d(?::\d\d)?/iy;
const REGION_ID = /Etc\/GMT[+-]\d+|[a-z]+(?:\/[a-z_]+(?:-[a-z_]+)*)+/iy;

export function zoneWriter({ letter, count }: Letters, zone: Zone): (instant: Int64) => string {
  if (letter === 'V' || !zone.isRegion) {
    const name = (count === 4 && FULL_NAMES[zone.id]) || zone.id;
    return () => name;
  }
  const length = count === 4 ? 'long' : 'short';
  const timeZoneName = letter === 'v' ? (`${length}Generic` as const) : length;
  const names = new Map<number, string>();
  return (instant) => {
    const offset = zone.offsetAt(instant);
    const name = names.get(offset) ?? regionName(instant, { timeZone: zone.id, timeZoneName });
    names.set(offset, name);
    return name;
  };
}

function regionName(instant: Int64, options: Intl.DateTimeFormatOptions): string {
  const time = withinIntlRange(unitsIn(instant, SECOND)) * 1000;
  const form = options.timeZoneName?.startsWith('long') ? /^[A-Z][a-z][^+]*$/ : /^[A-Z]+$/;
  for (const locale of LOCALES) {
    const parts = new Intl.DateTimeFormat(locale, options).formatToParts(time);
    const name = parts.find((part) => part.type === 'timeZoneName')?.value ?? '';
    if (form.test(name)) return name;
  }
  throw rowError('UNSUPPORTED_FEATURE', `No English name is known for ${options.timeZone} at this time.`, {
    hint: 'Write VV in the pattern for its id, or XXX for its offset.',
  });
}

export function readZone(cursor: Cursor, { letter }: Letters): Zone | undefined {
  const id = cursor.takeMatch(REGION_ID) ?? cursor.takeMatch(OFFSET_ID)?.toUpperCase();
  if (id) return zoneWithId(id);
  if (letter === 'V') return undefined;
  const [region] = Object.entries(NAMED_REGIONS).find(([, names]) => cursor.takeMatch(names)) ?? [];
  return region === undefined ? undefined : zoneWithId(region);
}
