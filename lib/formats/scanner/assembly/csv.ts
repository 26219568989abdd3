// Walks well-formed CSV records and notes where their wanted cells are. It stops before any record
// that is unfinished, blank or odd, and leaves that one to the plain reader.
// The table that it fills is described, and read, in lib/formats/csv/scanner.ts.

// An access log is delimited text too, and shares this module.
export { scanAccessLog } from './access-log';
export { copyEntries } from './copy-entries';
export { copyRows } from './copy-rows';
export { readNumbers } from './numbers';

const TAB: u32 = 0x09;
const LINE_FEED: u32 = 0x0a;
const CARRIAGE_RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
const BYTE_ORDER_MARK: u32 = 0xbfbbef;

const VECTOR: usize = 16;
const BLOCK: usize = 64;

// Byte offsets in a record's entry, and in each cell's entry within it.
const START: usize = 0;
const END: usize = 4;
const LINE: usize = 8;
const KIND: usize = 8;
const FORM: usize = 12;

const NULL_CELL: u32 = 0;
const BARE: u32 = 1;
const BARE_WITH_QUOTE: u32 = 2;
const QUOTED: u32 = 3;
const QUOTED_WITH_PAIRS: u32 = 4;

let delimiter: u32 = 0;
let padded: bool = false;
/** Where there is no quote, this is no byte, and `quotes` look for line feeds once more. */
let quote: u32 = 0;
let quotes = i8x16.splat(0);
let ragged: bool = false;
let columnCount: u32 = 0;
let maxCells: u32 = 0;
let maxRecordSize: usize = 0;
let nullText: usize = 0;
let nullTextSize: usize = 0;
let heading: usize = 0;
let headingSize: usize = 0;
let comment: usize = 0;
let commentSize: usize = 0;
/** For each byte, whether a record that starts with it may be blank or a comment, or have a byte order mark. */
const SUSPECT_STARTS = memory.data(256);
/** For each column, the offset of its cell's entry in a record's entry, or 0 if it is not wanted. */
let cellOffsets: usize = 0;
let entries: usize = 0;
let entrySize: usize = 0;

/** What `closingQuote` met on its way. */
let quotedBreaks: u32 = 0;
let quotedKind: u32 = QUOTED;

export function setDialect(separator: u32, hasPadding: bool, nullAt: usize, nullSize: usize): void {
  delimiter = separator;
  padded = hasPadding;
  nullText = nullAt;
  nullTextSize = nullSize;
}

export function setQuote(byte: i32): void {
  quote = <u32>byte;
  quotes = i8x16.splat(<i8>(byte < 0 ? LINE_FEED : <u32>byte));
}

/** Call it after `setDialect`. */
export function setDeclined(
  headingAt: usize,
  headingBytes: usize,
  commentAt: usize,
  commentBytes: usize,
): void {
  heading = headingAt;
  headingSize = headingBytes;
  comment = commentAt;
  commentSize = commentBytes;
  for (let byte: u32 = 0; byte < 256; byte++) {
    const isOdd = byte <= SPACE || byte === delimiter || byte === (BYTE_ORDER_MARK & 0xff);
    store<bool>(SUSPECT_STARTS + byte, isOdd || (commentSize > 0 && byte === byteAt(comment)));
  }
}

export function setLimits(columns: u32, cells: u32, mayBeShort: bool, recordSize: usize): void {
  ragged = mayBeShort;
  columnCount = columns;
  maxCells = cells;
  maxRecordSize = recordSize;
}

export function setTable(offsetsAt: usize, entriesAt: usize, size: usize): void {
  cellOffsets = offsetsAt;
  entries = entriesAt;
  entrySize = size;
}

/**
 * Fills an entry for each of up to `limit` records, and gives their count.
 * The entry after the last holds the start and line of what follows them. Lines count from 0.
 */
export function scan(start: usize, end: usize, limit: u32): u32 {
  const separator = delimiter;
  const separators = i8x16.splat(<i8>separator);
  let count: u32 = 0;
  let entry = entries;
  let line: u32 = 0;
  let recordStart = start;
  let column: u32 = 0;
  let cellStart = start;
  let kind = BARE;
  let quotedEnd: usize = 0;
  let block = start - BLOCK;
  let marks: u64 = 0;
  beginRecord(entry, start, line);

  while (true) {
    if (marks === 0) {
      block += BLOCK;
      if (block >= end) break;
      marks = inline.always(marksInBlock(block, separators));
      continue;
    }
    const at = block + <usize>ctz(marks);
    marks &= marks - 1;
    if (at >= end) break;
    const byte = byteAt(at);

    if (byte === quote) {
      if (kind !== BARE || at !== (padded ? skipSpaces(cellStart, at) : cellStart)) {
        kind = BARE_WITH_QUOTE;
        continue;
      }
      quotedEnd = closingQuote(at + 1, end);
      const next = skipSpaces(quotedEnd + 1, end);
      if (next >= end || (byteAt(next) !== separator && !isLineEnd(byteAt(next)))) break;
      if (quotedBreaks !== 0 && separator === TAB && holdsTab(at, quotedEnd)) break;
      cellStart = at + 1;
      kind = quotedKind;
      line += quotedBreaks;
      block = next - BLOCK;
      marks = 0;
      continue;
    }
    // The line feed of a CRLF, which the last record has taken.
    if (at < cellStart) continue;

    const cellEnd = kind >= QUOTED ? quotedEnd : at;
    if (column < columnCount) {
      const offset = load<u32>(cellOffsets + (column << 2));
      if (offset !== 0) noteCell(entry + offset, cellStart, cellEnd, kind);
    } else if (column >= maxCells || !isEmpty(cellStart, cellEnd, kind)) break;
    column++;
    cellStart = at + 1;
    kind = BARE;
    if (byte === separator) continue;

    if (column < columnCount) {
      if (!ragged) break;
      noteMissingCells(entry, column, at);
    }
    if (at - recordStart > maxRecordSize || inline.always(isHeading(recordStart, at))) break;
    if (load<bool>(SUSPECT_STARTS + byteAt(recordStart)) && isNoData(recordStart, at)) break;
    if (byte === CARRIAGE_RETURN && cellStart < end && byteAt(cellStart) === LINE_FEED) cellStart++;
    store<u32>(entry, at, END);
    entry += entrySize;
    recordStart = cellStart;
    column = 0;
    beginRecord(entry, recordStart, ++line);
    if (++count === limit || recordStart >= end) break;
  }
  return count;
}

function beginRecord(entry: usize, start: usize, line: u32): void {
  store<u32>(entry, start, START);
  store<u32>(entry, line, LINE);
}

function noteCell(entry: usize, start: usize, end: usize, kind: u32): void {
  if (kind < QUOTED) {
    if (padded) {
      start = skipSpaces(start, end);
      while (end > start && byteAt(end - 1) === SPACE) end--;
    }
    const size = end - start;
    if (size === 0 || (size === nullTextSize && memory.compare(start, nullText, size) === 0))
      kind = NULL_CELL;
  }
  store<u32>(entry, start, START);
  store<u32>(entry, end, END);
  store<u32>(entry, kind, KIND);
  store<u32>(entry, 0, FORM);
}

function noteMissingCells(entry: usize, from: u32, at: usize): void {
  for (let column = from; column < columnCount; column++) {
    const offset = load<u32>(cellOffsets + (column << 2));
    if (offset !== 0) noteCell(entry + offset, at, at, BARE);
  }
}

function isEmpty(start: usize, end: usize, kind: u32): bool {
  return end === (padded && kind < QUOTED ? skipSpaces(start, end) : start);
}

/** The quote that closes a cell whose text begins at `from`, or `end` if it has not come. */
function closingQuote(from: usize, end: usize): usize {
  quotedBreaks = 0;
  quotedKind = QUOTED;
  let at = from;
  while (at < end) {
    const marks = i8x16.bitmask(quotesAndLineEnds(v128.load(at)));
    if (marks === 0) {
      at += VECTOR;
      continue;
    }
    at += <usize>ctz(marks);
    if (at >= end) break;
    const byte = byteAt(at);
    if (byte === quote) {
      if (byteAt(at + 1) !== quote) return at;
      quotedKind = QUOTED_WITH_PAIRS;
      at++;
    } else if (byte === CARRIAGE_RETURN || byteAt(at - 1) !== CARRIAGE_RETURN) quotedBreaks++;
    at++;
  }
  return end;
}

/** One bit for each byte of a block that is a separator, a quote or a line end. */
function marksInBlock(at: usize, separators: v128): u64 {
  return (
    marksInVector(at, separators) |
    (marksInVector(at + VECTOR, separators) << 16) |
    (marksInVector(at + 2 * VECTOR, separators) << 32) |
    (marksInVector(at + 3 * VECTOR, separators) << 48)
  );
}

function marksInVector(at: usize, separators: v128): u64 {
  const bytes = v128.load(at);
  return <u64>i8x16.bitmask(v128.or(i8x16.eq(bytes, separators), quotesAndLineEnds(bytes)));
}

function quotesAndLineEnds(bytes: v128): v128 {
  const lineEnds = v128.or(matching(bytes, LINE_FEED), matching(bytes, CARRIAGE_RETURN));
  return v128.or(lineEnds, i8x16.eq(bytes, quotes));
}

function matching(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}

function skipSpaces(from: usize, end: usize): usize {
  let at = from;
  while (at < end && byteAt(at) === SPACE && delimiter !== SPACE) at++;
  return at;
}

function holdsTab(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (byteAt(at) === TAB) return true;
  return false;
}

/** Its size and first byte rule nearly every record out, with no branch to mispredict. */
function isHeading(start: usize, end: usize): bool {
  const differences = ((end - start) ^ headingSize) | <usize>(byteAt(start) ^ byteAt(heading));
  return differences === 0 && memory.compare(start, heading, headingSize) === 0;
}

function isNoData(start: usize, end: usize): bool {
  if (commentSize > 0 && memory.compare(start, comment, commentSize) === 0) return true;
  return (load<u32>(start) & 0xffffff) === BYTE_ORDER_MARK || isBlankRecord(start, end);
}

function isBlankRecord(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte !== SPACE && byte !== TAB && byte !== delimiter) return false;
  }
  return true;
}

function isLineEnd(byte: u32): bool {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}

function byteAt(at: usize): u32 {
  return load<u8>(at);
}
