/** Moving a timestamp. Months and whole days go by the zone's wall clock, and the rest by elapsed time. */
import { exactDifference, exactSum } from '../int64.js';
import type { Int64 } from '../value.js';
import { addMonths } from './calendar.js';
import {
  checkedTimestamp,
  DAY,
  fitsInt32,
  leftOver,
  onDate,
  partOfUnit,
  timestampOverflow,
  unitsIn,
} from './micros.js';
import type { Zone } from './zone.js';

export function plusMonths(instant: Int64, months: Int64, zone: Zone): Int64 {
  if (!fitsInt32(months)) throw timestampOverflow();
  const offset = zone.offsetAt(instant);
  const wall = exactSum(instant, offset);
  const moved = onDate(addMonths(unitsIn(wall, DAY), months), partOfUnit(wall, DAY));
  return checkedTimestamp(zone.instantOf(moved, offset));
}

export function plusElapsed(instant: Int64, length: Int64): Int64 {
  return checkedTimestamp(exactSum(instant, length));
}

export function plusDayTime(instant: Int64, length: Int64, zone: Zone): Int64 {
  if (!zone.isRegion) return plusElapsed(instant, length);
  const elapsed = leftOver(length, DAY);
  const offset = zone.offsetAt(instant);
  const moved = exactSum(exactSum(instant, offset), exactDifference(length, elapsed));
  return plusElapsed(zone.instantOf(moved, offset), elapsed);
}
