// The JSON scanner, in AssemblyScript. It checks every byte of a batch of records, and notes where the
// wanted values lie. It stops before a record that is bad or odd, which the plain reader then takes.
// The input ends with a zero byte, which no token holds, so nothing here tests for its end.
import { findKey } from './json-keys';
import {
  DECLINED,
  ESCAPED,
  type Key,
  LOOSE,
  NAME_SIZE,
  type Name,
  RECORD_KEY,
  SLOT_SIZE,
  type Slot,
  SPACED,
  UNWANTED,
} from './json-layout';
import {
  byteAt,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  countLine,
  isBlank,
  isOpener,
  LINE_FEED,
  lastEscape,
  lastWhitespace,
  lines,
  OPEN_OBJECT,
  resetTokens,
  skipScalar,
  skipWhitespace,
} from './json-tokens';

/** Deeper records are declined, so the plain reader alone applies the limit on nesting. */
const MAX_DEPTH: u32 = 200;

let root: usize = 0;
let recordSize: usize = 0;
let output: usize = 0;
let outputEnd: usize = 0;
let maxRecordSize: usize = 0;
let hasForeignNames = false;

/** The address of the current record's slots. */
let record: usize = 0;
let batchEnd: usize = 0;
let batchLines: u32 = 0;

export function configure(names: usize, slotsSize: usize, slots: usize, slotsEnd: usize, limit: usize): void {
  root = names;
  recordSize = slotsSize;
  output = slots;
  outputEnd = slotsEnd;
  maxRecordSize = limit;
  for (let name = root; name < changetype<Name>(root).end; name += NAME_SIZE) {
    if (changetype<Name>(name).isForeign) hasForeignNames = true;
  }
}

/** Scans the records that begin before `stop`, each with the line end or comma after it, and counts them. */
export function scan(start: usize, stop: usize, inArray: bool): u32 {
  resetTokens();
  let count: u32 = 0;
  let at = start;
  for (record = output; record + recordSize <= outputEnd; record += recordSize) {
    if (at >= stop || byteAt(at) !== OPEN_OBJECT) break;
    clearSlots(0, recordSize);
    const slot = changetype<Slot>(record);
    slot.line = lines;
    const end = skipObject(at, root, RECORD_KEY, 0);
    slot.fill(at, end, flagsSince(at));

    const next = inArray ? skipComma(end) : skipLineEnd(end);
    if (next === DECLINED || next - at > maxRecordSize || (hasForeignNames && !foreignNamesAreExact())) break;
    count++;
    batchEnd = next;
    batchLines = lines;
    at = inline.always(skipWhitespace(next));
  }
  return count;
}

export function scannedEnd(): usize {
  return batchEnd;
}

export function scannedLines(): u32 {
  return batchLines;
}

function skipComma(start: usize): usize {
  const at = skipWhitespace(start);
  return byteAt(at) === COMMA ? at + 1 : DECLINED;
}

/** Skips what may follow a record outside an array: the line's end, or nothing before another record. */
function skipLineEnd(start: usize): usize {
  let at = start;
  while (inline.always(isBlank(byteAt(at)))) at++;
  if (byteAt(at) !== LINE_FEED) return byteAt(at) === OPEN_OBJECT ? at : DECLINED;
  countLine();
  return at + 1;
}

function skipNested(at: usize, name: usize, key: usize, depth: u32): usize {
  if (depth > MAX_DEPTH) return DECLINED;
  return byteAt(at) === OPEN_OBJECT ? skipObject(at, name, key, depth + 1) : skipArray(at, key, depth + 1);
}

function skipObject(start: usize, owner: usize, parent: usize, depth: u32): usize {
  let at = inline.always(skipWhitespace(start + 1));
  if (byteAt(at) === CLOSE_OBJECT) return at + 1;

  // The key that came here last time is tried first: one comparison then stands for a scan and a lookup.
  let prediction = parent + offsetof<Key>('inner');
  while (true) {
    let entry = load<usize>(prediction);
    if (!changetype<Key>(entry).isAt(at, owner)) {
      entry = findKey(at, owner, parent);
      if (entry === DECLINED) return DECLINED;
      store<usize>(prediction, entry);
    }
    prediction = entry + offsetof<Key>('next');
    const key = changetype<Key>(entry);
    at += key.length;
    at = inline.always(skipWhitespace(at));
    if (byteAt(at) !== COLON) return DECLINED;
    at = inline.always(skipWhitespace(at + 1));

    let name = key.name;
    let slot = key.slot;
    if (slot !== 0 && changetype<Slot>(record + slot).start !== 0) {
      name = nameOfRepeated(key);
      if (name === DECLINED) return DECLINED;
      slot = changetype<Name>(name).slot;
    }
    const flags = key.flags;
    const end = isOpener(byteAt(at)) ? skipNested(at, name, entry, depth) : inline.always(skipScalar(at));
    if (slot !== 0) changetype<Slot>(record + slot).fill(at, end, flags | flagsSince(at));

    at = inline.always(skipWhitespace(end));
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_OBJECT ? at + 1 : DECLINED;
    at = inline.always(skipWhitespace(at + 1));
  }
}

function skipArray(start: usize, key: usize, depth: u32): usize {
  let at = inline.always(skipWhitespace(start + 1));
  if (byteAt(at) === CLOSE_ARRAY) return at + 1;
  while (true) {
    at = isOpener(byteAt(at)) ? skipNested(at, UNWANTED, key, depth) : inline.always(skipScalar(at));
    at = inline.always(skipWhitespace(at));
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_ARRAY ? at + 1 : DECLINED;
    at = inline.always(skipWhitespace(at + 1));
  }
}

/** Settles a key whose slot is already filled: the last exact match wins, and a rivalry of others is declined. */
function nameOfRepeated(key: Key): usize {
  const name = changetype<Name>(key.name);
  if (key.flags & LOOSE) return changetype<Slot>(record + name.slot).flags & LOOSE ? DECLINED : UNWANTED;
  clearSlots(name.slot, name.slotsEnd);
  return key.name;
}

/** Any other key might be such a name in another case, so only an exact match settles it. */
function foreignNamesAreExact(): bool {
  for (let at = root; at < changetype<Name>(root).end; at += NAME_SIZE) {
    const name = changetype<Name>(at);
    const slot = changetype<Slot>(record + name.slot);
    if (name.isForeign && (slot.start === 0 || slot.flags & LOOSE)) return false;
  }
  return true;
}

function flagsSince(start: usize): u32 {
  return (<u32>(lastEscape > start) * ESCAPED) | (<u32>(lastWhitespace > start) * SPACED);
}

function clearSlots(from: usize, to: usize): void {
  for (let slot = record + from; slot < record + to; slot += SLOT_SIZE) v128.store(slot, i32x4.splat(0));
}
