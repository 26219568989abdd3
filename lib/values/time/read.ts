/** Text as a cast reads it. Each reader gives undefined for text that spells no such value. */
import { fitsInt64 } from '../int64.js';
import type { Int64 } from '../value.js';
import { dateOf, isValidDate } from './calendar.js';
import { TimeCursor } from './cursor.js';
import { clockTime, fitsInt32, onDate } from './micros.js';
import { findZone, UTC, type Zone } from './zone.js';

const TIME_ALONE = /^(?:T|\d\d?:)/;

/** `[±]yyyy[-m[-d]]`. After a whole date, anything may follow a space or a `T`. */
export function readDate(text: string): number | undefined {
  const cursor = new TimeCursor(trimBlanks(text));
  const date = scanDate(cursor, 7);
  return fitsInt32(date) && (cursor.atEnd || cursor.take('T') || cursor.take(' ')) ? date : undefined;
}

/** A date, then perhaps a time and a zone; or a time alone, which is on the date of `now`. */
export function readTimestamp(text: string, zone: Zone, now: Int64): Int64 | undefined {
  const cursor = new TimeCursor(trimBlanks(text));
  const date = scanDate(cursor, 6);
  if (Number.isNaN(date)) return readTimeAlone(text, zone, now);
  const time = scanTimeAfterDate(cursor);
  return instantFrom(date, time, scanZone(cursor, zone));
}

/** A timestamp's date and time. Its zone, if it has one, must be valid and is then ignored. */
export function readWallTime(text: string): Int64 | undefined {
  const cursor = new TimeCursor(trimBlanks(text));
  const date = scanDate(cursor, 6);
  const time = scanTimeAfterDate(cursor);
  return instantFrom(date, time, scanZone(cursor, UTC) && UTC);
}

function readTimeAlone(text: string, defaultZone: Zone, now: Int64): Int64 | undefined {
  const cursor = new TimeCursor(trimBlanks(text));
  if (!TIME_ALONE.test(cursor.text) || (cursor.take('T') && text[0] !== 'T')) return undefined;
  const time = scanTime(cursor);
  const zone = scanZone(cursor, defaultZone);
  return zone && instantFrom(zone.dateAt(now), time, zone);
}

function instantFrom(date: number, time: number, zone: Zone | undefined): Int64 | undefined {
  if (!zone || Number.isNaN(date + time)) return undefined;
  const instant = zone.instantOf(onDate(date, time));
  return fitsInt64(instant) ? instant : undefined;
}

/** NaN where there is no date. One that lacks its day must end the text. */
function scanDate(cursor: TimeCursor, yearDigits: number): number {
  const negative = !cursor.take('+') && cursor.take('-');
  const digits = cursor.number(4, yearDigits);
  const year = negative ? -digits : digits;
  const month = scanPart(cursor, '-', 1);
  const day = scanPart(cursor, '-', 1);
  return isValidDate(year, month, day) ? dateOf(year, month, day) : Number.NaN;
}

function scanTimeAfterDate(cursor: TimeCursor): number {
  if (cursor.atEnd) return 0;
  return cursor.take('T') || cursor.take(' ') ? scanTime(cursor) : Number.NaN;
}

/** NaN where there is no time. One that lacks its seconds must end the text. */
function scanTime(cursor: TimeCursor): number {
  const hour = cursor.number(1, 2);
  const minute = scanPart(cursor, ':', 0);
  const second = scanPart(cursor, ':', 0);
  const micros = cursor.take('.') ? cursor.fraction(0, cursor.text.length) : 0;
  return hour < 24 && minute < 60 && second < 60 ? clockTime(hour, minute, second, micros) : Number.NaN;
}

function scanPart(cursor: TimeCursor, separator: string, whenAbsent: number): number {
  if (cursor.take(separator)) return cursor.number(1, 2);
  return cursor.atEnd ? whenAbsent : Number.NaN;
}

function scanZone(cursor: TimeCursor, whenAbsent: Zone): Zone | undefined {
  if (cursor.atEnd) return whenAbsent;
  const name = cursor.text.slice(cursor.at);
  return name === 'Z' ? UTC : findZone(trimBlanks(name));
}

/** Drops the ASCII spaces and control characters at both ends. */
export function trimBlanks(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (start < end && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

function isBlank(code: number): boolean {
  return code <= 0x20 || code === 0x7f;
}
