import { didYouMean, quoted } from '../../errors/display.js';
import { queryError, rowError, type SqlxError } from '../../errors/error.js';
import type { SqlType } from '../../types/types.js';
import { exactDifference, exactSum } from '../int64.js';
import type { Int64 } from '../value.js';
import { offsetText } from './digits.js';
import { checkedTimestamp, DAY, onDate, SECOND, unitsIn } from './micros.js';
import { cachedOffsets, offsetFromIntl, parseOffset } from './offsets.js';

/**
 * A time zone. It converts between an instant, which a TIMESTAMP holds, and what a wall clock shows,
 * which a TIMESTAMP_NTZ holds. Both are microseconds since 1970, and offsets are microseconds too.
 */
export class Zone {
  constructor(
    /** As Java spells it. */
    readonly id: string,
    /** The offset, or for a region the function that gives it at an epoch second. */
    private readonly rule: number | ((second: number) => number),
  ) {}

  get isRegion(): boolean {
    return typeof this.rule !== 'number';
  }

  offsetAt(instant: Int64): number {
    return typeof this.rule === 'number' ? this.rule : this.rule(unitsIn(instant, SECOND));
  }

  wallAt(instant: Int64): Int64 {
    return exactSum(instant, this.offsetAt(instant));
  }

  dateAt(instant: Int64): number {
    return unitsIn(this.wallAt(instant), DAY);
  }

  /**
   * A time that the clocks skip moves forward by the length of the gap. One that they show twice
   * is the earlier, unless the later has the `preferred` offset.
   */
  instantOf(wall: Int64, preferred?: number): Int64 {
    return exactDifference(wall, this.offsetOfWall(wall, preferred));
  }

  startOf(date: number): Int64 {
    return checkedTimestamp(this.instantOf(onDate(date)));
  }

  private offsetOfWall(wall: Int64, preferred: number | undefined): number {
    const { rule } = this;
    if (typeof rule === 'number') return rule;
    const second = unitsIn(wall, SECOND);
    const before = rule(second - DAY / SECOND);
    const after = rule(second + DAY / SECOND);
    if (before === after || rule(second - after / SECOND) !== after) return before;
    return preferred === after || rule(second - before / SECOND) !== before ? after : before;
  }
}

export const UTC = new Zone('UTC', 0);

/** The abbreviations that Java takes as zone ids. */
const SHORT_IDS: Readonly<Record<string, string>> = {
  ACT: 'Australia/Darwin',
  AET: 'Australia/Sydney',
  AGT: 'America/Argentina/Buenos_Aires',
  ART: 'Africa/Cairo',
  AST: 'America/Anchorage',
  BET: 'America/Sao_Paulo',
  BST: 'Asia/Dhaka',
  CAT: 'Africa/Harare',
  CNT: 'America/St_Johns',
  CST: 'America/Chicago',
  CTT: 'Asia/Shanghai',
  EAT: 'Africa/Addis_Ababa',
  ECT: 'Europe/Paris',
  EST: '-05:00',
  HST: '-10:00',
  IET: 'America/Indiana/Indianapolis',
  IST: 'Asia/Kolkata',
  JST: 'Asia/Tokyo',
  MIT: 'Pacific/Apia',
  MST: '-07:00',
  NET: 'Asia/Yerevan',
  NST: 'Pacific/Auckland',
  PLT: 'Asia/Karachi',
  PNT: 'America/Phoenix',
  PRT: 'America/Puerto_Rico',
  PST: 'America/Los_Angeles',
  SST: 'Pacific/Guadalcanal',
  VST: 'Asia/Ho_Chi_Minh',
};

const PREFIXED_OFFSET = /^(UTC|GMT|UT|)([+-].*)?$/;
const REGION = /^[A-Z][\w+-]+(?:\/[A-Z][\w+-]*)*$/;
const MAX_CACHED_ZONES = 2000;
const zones = new Map<string, Zone | undefined>();

/** The zone that Spark means by `name`, if any. */
export function findZone(name: string): Zone | undefined {
  const known = zones.get(name);
  if (known || zones.has(name)) return known;
  if (zones.size === MAX_CACHED_ZONES) zones.clear();
  const zone = zoneWithId(Object.hasOwn(SHORT_IDS, name) ? SHORT_IDS[name] : withFullOffset(name));
  zones.set(name, zone);
  return zone;
}

/** Spark admits one digit for an offset's hours or minutes, as in `+1:5`. */
function withFullOffset(name: string): string {
  return name.replace(/(?<=[+-])\d:/, '0$&').replace(/(?<=[+-]\d\d:)\d$/, '0$&');
}

/** The zone with exactly this Java id: no abbreviation, and no short offset. */
export function zoneWithId(id: string): Zone | undefined {
  if (id === 'Z') return offsetZone(0);
  const [whole, prefix, spelledOffset] = PREFIXED_OFFSET.exec(id) ?? [];
  if (!whole) return REGION.test(id) && !Object.hasOwn(SHORT_IDS, id) ? regionZone(id) : undefined;
  const offset = spelledOffset ? parseOffset(spelledOffset) : 0;
  if (offset === undefined) return undefined;
  return prefix ? new Zone(offset === 0 ? prefix : prefix + offsetText(offset), offset) : offsetZone(offset);
}

function offsetZone(offset: number): Zone {
  return new Zone(offsetText(offset), offset);
}

function regionZone(id: string): Zone | undefined {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: id, timeZoneName: 'longOffset', year: 'numeric' });
  } catch {
    return undefined;
  }
  // Intl takes an id in any letter case, and Java does not.
  const { timeZone } = format.resolvedOptions();
  if (timeZone !== id && timeZone.toLowerCase() === id.toLowerCase()) return undefined;
  const offsetAt = cachedOffsets((second) => offsetFromIntl(format, second));
  return new Zone(id, offsetAt);
}

export function zoneNamed(name: string): Zone {
  return findZone(name) ?? refuseZone(name, rowError);
}

export function checkTimeZone(name: string): void {
  if (!findZone(name)) refuseZone(name, queryError);
}

/** The zone in which a value of this type is read: a TIMESTAMP_NTZ is its own wall-clock time. */
export function zoneFor(type: SqlType, timeZone: string): Zone {
  return type.kind === 'timestamp_ntz' ? UTC : zoneNamed(timeZone);
}

function refuseZone(name: string, error: (...args: Parameters<typeof rowError>) => SqlxError): never {
  const hint =
    didYouMean(name.slice(0, 40), ['UTC', ...Intl.supportedValuesOf('timeZone')]) ??
    'Give a region such as Europe/Paris, or an offset such as +01:00.';
  throw error('INVALID_TIMEZONE', `There is no time zone named ${quoted(name)}.`, { hint });
}
