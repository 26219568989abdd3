import { isDatetime } from '../../types/traits.js';
import { DATE, type SqlType, TIMESTAMP } from '../../types/types.js';
import type { Int64, Settings } from '../value.js';
import { betweenDatetimes } from './cast.js';
import { findZone, zoneNamed } from './zone.js';

const DAYS_FROM_TODAY = new Map(Object.entries({ yesterday: -1, today: 0, tomorrow: 1 }));

/**
 * What `epoch`, `now`, `today`, `yesterday` or `tomorrow` means as a date or a timestamp. Spark
 * reads these words in a query's constants, and never in data.
 */
export function specialDatetime(text: string, to: SqlType, settings: Settings): Int64 | undefined {
  if (!isDatetime(to)) return undefined;
  const [, first = '', zone] = /^([a-z]+)[ \t]*(.*)$/i.exec(text.trim()) ?? [];
  const word = first.toLowerCase();
  // A zone may follow any word but `now`. It has no effect.
  if (zone && (word === 'now' || !findZone(zone))) return undefined;
  if (word === 'epoch') return 0;
  if (word === 'now') return betweenDatetimes(TIMESTAMP, to, settings)(settings.now);
  const days = DAYS_FROM_TODAY.get(word);
  if (days === undefined) return undefined;
  return betweenDatetimes(DATE, to, settings)(zoneNamed(settings.timeZone).dateAt(settings.now) + days);
}
