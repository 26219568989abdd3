// Walks the usual lines of an access log, and notes where their columns are. It stops before any line that
// is unfinished or odd, and leaves that one to formats/lines/combined.ts, whose columns these are.

const LINE_FEED: u32 = 0x0a;
const CARRIAGE_RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const QUOTE: u32 = 0x22;
const DASH: u32 = 0x2d;
const ZERO: u32 = 0x30;
const OPEN_BRACKET: u32 = 0x5b;
const BACKSLASH: u32 = 0x5c;
const CLOSE_BRACKET: u32 = 0x5d;
/** The bytes of ` "-"`, which end a line in nginx's stock format. */
const EMPTY_FIELD: u32 = 0x222d2220;

const IP: usize = 0;
const IDENT: usize = 1;
const USER: usize = 2;
const TIME: usize = 3;
const REQUEST: usize = 5;
const STATUS: usize = 7;
const BYTES: usize = 8;
const REFERER: usize = 9;
const AGENT: usize = 10;

const TIME_SIZE: usize = 26;
const ABSENT: i32 = -1;
/** An entry is each column's start and end, and then the address of the line feed. */
const LINE_END: usize = 88;
const ENTRY_SIZE: usize = 92;
/** No line is at this address. */
const DECLINED: usize = 0;

/** Fills an entry for each of up to `limit` lines, and gives their count. A line feed must lie at `end`. */
export function scanAccessLog(start: usize, end: usize, entries: usize, limit: u32, maxSize: usize): u32 {
  let count: u32 = 0;
  for (let at = start, entry = entries; count < limit && at < end; count++, entry += ENTRY_SIZE) {
    const lineEnd = inline.always(scanLine(at, end, entry));
    if (lineEnd === DECLINED || lineEnd >= end || lineEnd - at > maxSize) break;
    store<u32>(entry, lineEnd, LINE_END);
    at = lineEnd + 1;
  }
  return count;
}

function scanLine(start: usize, end: usize, entry: usize): usize {
  // It may be a byte order mark.
  if (byteAt(start) >= 0x80) return DECLINED;
  const ident = inline.always(takeWord(start, entry, IP));
  const user = ident === DECLINED ? DECLINED : inline.always(takeWord(ident, entry, IDENT));
  if (user === DECLINED) return DECLINED;
  const bracket = inline.always(find(user, OPEN_BRACKET));
  if (byteAt(bracket) !== OPEN_BRACKET || bracket < user + 2 || byteAt(bracket - 1) !== SPACE)
    return DECLINED;
  const timeEnd = inline.always(find(bracket, CLOSE_BRACKET));
  if (timeEnd !== bracket + 1 + TIME_SIZE || timeEnd >= end || byteAt(timeEnd) !== CLOSE_BRACKET)
    return DECLINED;
  note(entry, USER, user, bracket - 1);
  note(entry, TIME, bracket + 1, timeEnd);

  let at = inline.always(takeQuoted(timeEnd + 1, entry, REQUEST));
  if (at !== DECLINED) at = inline.always(takeNumber(at, entry, STATUS, 3));
  if (at !== DECLINED) at = inline.always(takeNumber(at, entry, BYTES, 15));
  if (at === DECLINED) return DECLINED;
  if (byteAt(at) === SPACE) {
    at = inline.always(takeQuoted(at, entry, REFERER));
    if (at !== DECLINED) at = inline.always(takeQuoted(at, entry, AGENT));
    if (at === DECLINED) return DECLINED;
    if (load<u32>(at) === EMPTY_FIELD) at += 4;
  } else {
    store<i32>(entry + 8 * REFERER, ABSENT);
    store<i32>(entry + 8 * AGENT, ABSENT);
  }
  if (byteAt(at) === CARRIAGE_RETURN) at++;
  return byteAt(at) === LINE_FEED ? at : DECLINED;
}

/** Each of these three gives the address past what it takes. */
function takeWord(start: usize, entry: usize, column: usize): usize {
  const end = inline.always(find(start, SPACE));
  note(entry, column, start, end);
  return end > start && byteAt(end) === SPACE ? end + 1 : DECLINED;
}

function takeQuoted(space: usize, entry: usize, column: usize): usize {
  if (byteAt(space) !== SPACE || byteAt(space + 1) !== QUOTE) return DECLINED;
  const end = inline.always(find(space + 2, QUOTE));
  note(entry, column, space + 2, end);
  return byteAt(end) === QUOTE ? end + 1 : DECLINED;
}

function takeNumber(space: usize, entry: usize, column: usize, mostDigits: usize): usize {
  if (byteAt(space) !== SPACE) return DECLINED;
  const start = space + 1;
  let end = start;
  if (byteAt(start) === DASH) end++;
  else while (byteAt(end) - ZERO < 10) end++;
  note(entry, column, start, end);
  return end > start && end - start <= mostDigits ? end : DECLINED;
}

function note(entry: usize, column: usize, start: usize, end: usize): void {
  store<i32>(entry + 8 * column, end - start === 1 && byteAt(start) === DASH ? ABSENT : <i32>start);
  store<u32>(entry + 8 * column, end, 4);
}

/** The first such byte, backslash or line feed. */
function find(from: usize, byte: u32): usize {
  let at = from;
  while (true) {
    const bytes = v128.load(at);
    const stops = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
      i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)),
    );
    const marks = i8x16.bitmask(v128.or(stops, i8x16.eq(bytes, i8x16.splat(<i8>byte))));
    if (marks !== 0) return at + <usize>ctz(marks);
    at += 16;
  }
}

function byteAt(at: usize): u32 {
  return load<u8>(at);
}
