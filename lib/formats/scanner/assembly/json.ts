// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// The JSON scanner, in AssemblyScript. It checks every byte of a batch of records, and notes where the
// wanted values lie. It stops before a record that is bad or odd, which the plain reader then takes.
// The input ends with a zero byte, which no token holds, so nothing here tests for its end.
import { findKey } from './json-keys';
import {
  DECLINED,
  ESCAPED,
  FIRST_MEMBER,
  Key,
  LOOSE,
  NAME_SIZE,
  Name,
  RECORD_KEY,
  SLOT_SIZE,
  Slot,
  SPACED,
  UNWANTED,
} from './json-layout';
import {
  byteAt,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  countLine,
  isBlank,
  isOpener,
  LINE_FEED,
  lastEscape,
  lastWhitespace,
  lines,
  noteWhitespace,
  OPEN_OBJECT,
  resetTokens,
  SPACE,
  skipScalar,
  skipWhitespace,
} from './json-tokens';

export { copyEntries } from './copy-entries';
export { copyRows } from './copy-rows';
export { readNumbers } from './numbers';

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
  let at = start + 1;
  let context = owner + FIRST_MEMBER;
  // The key that came here last time is tried first: one comparison then stands for a scan and a lookup.
  let prediction = parent + offsetof<Key>('inner');
  while (byteAt(at) !== CLOSE_OBJECT) {
    let key = load<Key>(prediction);
    if (key.isAt(at, context)) {
      if (key.flags & SPACED) noteWhitespace(at, key.lineEnds);
    } else {
      if (byteAt(at) <= SPACE && closesAfterWhitespace(at)) return skipWhitespace(at) + 1;
      key = changetype<Key>(findKey(at, context, parent));
      if (changetype<usize>(key) === DECLINED) return DECLINED;
      store<Key>(prediction, key);
    }
    prediction = changetype<usize>(key) + offsetof<Key>('next');
    context = owner;
    at += key.length;
    at = inline.always(skipWhitespace(at));

    let slot = key.slot;
    if (slot !== 0 && changetype<Slot>(record + slot).start !== 0) {
      if (isRivalry(key)) return DECLINED;
      slot = key.flags & LOOSE ? 0 : emptied(changetype<Name>(key.name));
    }
    const flags = key.flags & LOOSE;
    const end = isOpener(byteAt(at))
      ? skipNested(at, slot === 0 ? UNWANTED : key.name, changetype<usize>(key), depth)
      : inline.always(skipScalar(at));
    if (slot !== 0) changetype<Slot>(record + slot).fill(at, end, flags | flagsSince(at));
    at = end;
  }
  return at + 1;
}

function closesAfterWhitespace(start: usize): bool {
  let at = start;
  while (isBlank(byteAt(at)) || byteAt(at) === LINE_FEED) at++;
  return byteAt(at) === CLOSE_OBJECT;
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

/** Of two keys for one name the last exact one wins. If neither is exact, the plain reader decides. */
function isRivalry(key: Key): bool {
  return (key.flags & changetype<Slot>(record + key.slot).flags & LOOSE) !== 0;
}

/** Forgets what an earlier key gave a name and its descendants, and gives its slot. */
function emptied(name: Name): usize {
  clearSlots(name.slot, name.slotsEnd);
  return name.slot;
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
