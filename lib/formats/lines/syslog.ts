// The old form:  <priority>time host app[pid]: message
// RFC 5424:      <priority>1 time host app pid id [data] message
import { CELL } from '../../types/types.js';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  COLON,
  isDigit,
  MINUS,
  OPEN_ARRAY,
  QUOTE,
  SPACE,
} from '../../values/json/characters.js';
import { textStart } from '../byte-order-mark.js';
import type { LineSpans, LogSyntax } from './spans.js';

const [TIME, HOST, APP, PID, MESSAGE] = Array(5).keys();
const [LESS, GREATER, VERSION, POINT, TIME_MARK] = Buffer.from('<>1.T');

export const SYSLOG: LogSyntax = {
  description: 'syslog, in the old form or that of RFC 5424',
  columns: ['time', 'host', 'app', 'pid', 'message'].map((name) => ({ name, type: CELL })),
  split(line) {
    // Files seldom keep the priority.
    if (line.skip(LESS) && !(line.skipDigits() > 0 && line.skip(GREATER))) return false;
    const start = line.at;
    if (line.skip(VERSION) && line.skip(SPACE)) return splitNewForm(line);
    line.at = start;
    return splitOldForm(line);
  },
};

function splitNewForm(line: LineSpans): boolean {
  const hasHeader =
    (line.bytes[line.at] === MINUS || isIsoTime(line)) &&
    line.takeUntil(SPACE, TIME) &&
    line.takeUntil(SPACE, HOST) &&
    line.takeUntil(SPACE, APP) &&
    line.takeUntil(SPACE, PID) &&
    line.skipTo(SPACE) &&
    line.skip(SPACE);
  if (!hasHeader || !(line.skip(MINUS) || skipStructuredData(line))) return false;
  if (line.at < line.end && !line.skip(SPACE)) return false;
  line.noteText(MESSAGE, textStart(line.bytes, line.at, line.end), line.end);
  return true;
}

function skipStructuredData(line: LineSpans): boolean {
  const { bytes, end } = line;
  if (!line.skip(OPEN_ARRAY)) return false;
  for (let inValue = false; line.at < end; ) {
    const byte = bytes[line.at++];
    if (byte === BACKSLASH) line.at++;
    else if (byte === QUOTE) inValue = !inValue;
    else if (byte === CLOSE_ARRAY && !inValue && !line.skip(OPEN_ARRAY)) return true;
  }
  return false;
}

function splitOldForm(line: LineSpans): boolean {
  const start = line.at;
  if (!(isIsoTime(line) ? line.skipTo(SPACE) : skipOldTime(line))) return false;
  line.note(TIME, start, line.at);
  if (!line.skip(SPACE) || !line.takeUntil(SPACE, HOST)) return false;
  const rest = line.at;
  if (!takeTag(line)) {
    // As in `last message repeated 3 times`.
    line.noteAbsent(APP);
    line.noteAbsent(PID);
    line.at = rest;
  }
  line.noteText(MESSAGE, line.at, line.end);
  return true;
}

/** rsyslog and journalctl also write such a time in the old form. */
function isIsoTime({ bytes, at, end }: LineSpans): boolean {
  return end - at > 10 && isDigit(bytes[at]) && bytes[at + 4] === MINUS && bytes[at + 10] === TIME_MARK;
}

/** As in `Mar  4 09:01:02`, with any fraction. */
function skipOldTime(line: LineSpans): boolean {
  const start = line.at;
  if (!line.skipTo(SPACE) || line.at - start !== 3) return false;
  while (line.skip(SPACE));
  const hasDay = line.skipDigits() > 0 && line.skip(SPACE);
  const hasClock =
    hasDay &&
    skipTwoDigits(line) &&
    line.skip(COLON) &&
    skipTwoDigits(line) &&
    line.skip(COLON) &&
    skipTwoDigits(line);
  return hasClock && (!line.skip(POINT) || line.skipDigits() > 0);
}

function skipTwoDigits(line: LineSpans): boolean {
  return line.skipDigits() === 2;
}

/** Takes `app: ` or `app[pid]: `. */
function takeTag(line: LineSpans): boolean {
  const { bytes, at: start } = line;
  line.skipTo(SPACE);
  const colon = line.at - 1;
  if (colon <= start || bytes[colon] !== COLON) return false;
  line.skip(SPACE);
  let bracket = bytes[colon - 1] === CLOSE_ARRAY ? colon - 1 : start;
  while (bracket > start && bytes[bracket] !== OPEN_ARRAY) bracket--;
  line.note(APP, start, bracket > start ? bracket : colon);
  if (bracket > start) line.note(PID, bracket + 1, colon - 1);
  else line.noteAbsent(PID);
  return true;
}
