// ip ident user [time] "method path protocol" status bytes "referer" "agent"
import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { raiseWarning } from '../../errors/warnings.js';
import { BIGINT, CELL, INT, TIMESTAMP } from '../../types/types.js';
import { exactSum } from '../../values/int64.js';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  MINUS,
  OPEN_ARRAY,
  QUOTE,
  SPACE,
  ZERO,
} from '../../values/json/characters.js';
import { dateOf, isValidDate, MONTH_NAMES } from '../../values/time/calendar.js';
import { clockTime, onDate } from '../../values/time/micros.js';
import { parseOffset } from '../../values/time/offsets.js';
import type { Int64 } from '../../values/value.js';
import type { LineSpans, LogSyntax } from './spans.js';

const [IP, IDENT, USER, TIME, METHOD, PATH, PROTOCOL, STATUS, BYTES, REFERER, AGENT] = Array(11).keys();

const REQUEST = (1 << METHOD) | (1 << PATH) | (1 << PROTOCOL);

const TIME_FORM = /^(\d\d)\/(\w{3})\/(\d{4}):([01]\d|2[0-3]):([0-5]\d):([0-5]\d) ([+-]\d{4})$/;
const TIME_SIZE = '10/Oct/2030:13:55:36 -0700'.length;
const MONTHS = MONTH_NAMES.map((name) => name.slice(0, 3));
const HTTP = Buffer.from('HTTP/');
const [CAPITAL_A, CAPITAL_Z] = Buffer.from('AZ');
/** A number of more digits might not be exact. */
const MOST_DIGITS = 15;

/** Apache's and nginx's access log. In its common form it ends after the bytes. */
export const COMBINED: LogSyntax = {
  description: 'an access log in the combined or the common form',
  columns: [
    ...['ip', 'ident', 'user'].map((name) => ({ name, type: CELL })),
    { name: 'time', type: TIMESTAMP, read: timeReader() },
    ...['method', 'path', 'protocol'].map((name) => ({ name, type: CELL })),
    { name: 'status', type: INT, read: wholeNumber },
    { name: 'bytes', type: BIGINT, read: wholeNumber },
    ...['referer', 'agent'].map((name) => ({ name, type: CELL })),
  ],
  split: (line) =>
    line.takeUntil(SPACE, IP) &&
    line.takeUntil(SPACE, IDENT) &&
    takeUserAndTime(line) &&
    takeQuoted(line, PATH) &&
    splitRequest(line) &&
    takeNumber(line, STATUS, 3) &&
    takeNumber(line, BYTES, MOST_DIGITS) &&
    takeHeaders(line),
  afterScanner: splitRequest,
};

/** A user's name may hold spaces. */
function takeUserAndTime(line: LineSpans): boolean {
  const start = line.at;
  line.skipTo(OPEN_ARRAY);
  if (line.at - start < 2 || line.bytes[line.at - 1] !== SPACE) return false;
  line.note(USER, start, line.at - 1);
  line.note(TIME, line.at + 1, line.at + 1 + TIME_SIZE);
  line.at += 1 + TIME_SIZE;
  return line.skip(CLOSE_ARRAY);
}

/** Whatever a client sends is logged. What has no method or protocol is all path. */
function splitRequest(line: LineSpans): true {
  if ((line.wanted & REQUEST) === 0) return true;
  const { bytes } = line;
  const start = line.startOf(PATH);
  const end = line.endOf(PATH);
  line.noteAbsent(METHOD);
  line.noteAbsent(PROTOCOL);
  if (start < 0) return true;

  let methodEnd = start;
  while (bytes[methodEnd] >= CAPITAL_A && bytes[methodEnd] <= CAPITAL_Z) methodEnd++;
  if (methodEnd === start || bytes[methodEnd] !== SPACE) return true;
  line.note(METHOD, start, methodEnd);

  let lastWord = end;
  while (bytes[lastWord - 1] !== SPACE) lastWord--;
  let hasProtocol = lastWord > methodEnd + 1;
  for (let index = 0; index < HTTP.length; index++) hasProtocol &&= bytes[lastWord + index] === HTTP[index];
  if (hasProtocol) line.note(PROTOCOL, lastWord, end);
  line.note(PATH, methodEnd + 1, hasProtocol ? lastWord - 1 : end);
  return true;
}

function takeNumber(line: LineSpans, column: number, mostDigits: number): boolean {
  if (!line.skip(SPACE)) return false;
  const start = line.at;
  if (!line.skip(MINUS)) line.skipDigits();
  line.note(column, start, line.at);
  return line.at > start && line.at - start <= mostDigits;
}

function takeHeaders(line: LineSpans): boolean {
  if (line.at === line.end || isRestBlank(line)) {
    line.noteAbsent(REFERER);
    line.noteAbsent(AGENT);
    return true;
  }
  if (!takeQuoted(line, REFERER) || !takeQuoted(line, AGENT)) return false;
  if (line.at === line.end || isRestBlank(line)) return true;
  if (line.bytes[line.at] !== SPACE) return false;
  raiseWarning('LOG_FIELDS_LEFT_OUT', () => {
    const rest = quoted(line.bytes.toString(undefined, line.at + 1, line.end));
    return `Lines go on after the agent, as with ${rest}, and that is in no column. To read it, give ${option('pattern')} a regular expression.`;
  });
  return true;
}

/** nginx's stock format ends in one more field, which is mostly `"-"`. */
function isRestBlank({ bytes, at, end }: LineSpans): boolean {
  if (end - at === 4 && bytes[at + 1] === QUOTE && bytes[at + 2] === MINUS)
    return bytes[at] === SPACE && bytes[at + 3] === QUOTE;
  for (let next = at; next < end; next++) if (bytes[next] !== SPACE) return false;
  return true;
}

/** Takes a space, and then text in quotes. */
function takeQuoted(line: LineSpans, column: number): boolean {
  if (!line.skip(SPACE) || !line.skip(QUOTE)) return false;
  const start = line.at;
  for (line.skipTo(QUOTE, BACKSLASH); line.skip(BACKSLASH); line.skipTo(QUOTE, BACKSLASH)) {
    line.escaped |= 1 << column;
    line.at++;
  }
  line.note(column, start, line.at);
  return line.skip(QUOTE);
}

function wholeNumber(bytes: Buffer, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) value = 10 * value + bytes[at] - ZERO;
  return value;
}

/** One line's minute and offset are most often those of the line before. */
function timeReader(): (bytes: Buffer, start: number, end: number) => Int64 {
  const SECONDS = '10/Oct/2030:13:55:'.length;
  const last = new Uint8Array(TIME_SIZE);
  let minute: Int64 | undefined;
  return (bytes, start, end) => {
    const tens = bytes[start + SECONDS] - ZERO;
    const ones = bytes[start + SECONDS + 1] - ZERO;
    let isSame = minute !== undefined && tens >= 0 && tens < 6 && ones >= 0 && ones < 10;
    for (let index = 0; index < TIME_SIZE && isSame; index++)
      isSame = bytes[start + index] === last[index] || index === SECONDS || index === SECONDS + 1;
    if (!isSame) {
      minute = minuteOf(bytes.toString(undefined, start, end));
      last.set(bytes.subarray(start, end));
    }
    return exactSum(minute as Int64, clockTime(0, 0, 10 * tens + ones, 0));
  };
}

function minuteOf(text: string): Int64 {
  const [, day, monthName, year, hour, minute, , zone = ''] = TIME_FORM.exec(text) ?? [];
  const month = MONTHS.indexOf(monthName) + 1;
  const offset = parseOffset(zone);
  if (offset === undefined || month === 0 || !isValidDate(Number(year), month, Number(day)))
    throw rowError('CAST_INVALID_INPUT', `The value ${quoted(text)} is not a time.`, { field: 'time' });
  return onDate(
    dateOf(Number(year), month, Number(day)),
    clockTime(Number(hour), Number(minute), 0, 0) - offset,
  );
}
