// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Finds the value of a row's part, as `verbatim` does in each reader.
import {
  GIVEN,
  JSON_TEXT,
  NESTED,
  NULL,
  ODD,
  Part,
  PLAIN,
  Recipe,
  SCALAR,
  SPACED_JSON,
  TEXT,
} from './copy-layout';
import { ESCAPED, SLOT_SIZE, SPACED } from './json-layout';
import { BACKSLASH, byteAt, isOpener, QUOTE, SPACE } from './json-tokens';
import { Span } from './numbers';

const OPEN_ARRAY: u32 = 0x5b;
const NULL_INITIAL: u32 = 0x6e;
/** The kinds of a CSV cell that are no mere span of the input. */
const NULL_CELL: u32 = 0;
const QUOTED_WITH_PAIRS: u32 = 4;
export const VECTOR: usize = 16;

/** The slot and the bytes of the value that was last located. */
export let span: Span = changetype<Span>(0);
export let from: usize = 0;
export let to: usize = 0;

/** Gives the value's kind. */
export function locate(recipe: Recipe, part: Part, record: usize): u32 {
  const isGiven = part.flags & GIVEN;
  const slot = changetype<Span>(isGiven ? part.slot : record + part.slot);
  span = slot;
  from = slot.start;
  to = slot.end;
  if (isGiven) return slot.flags;
  if (recipe.isJson) return inline.always(kindOfJson(slot, part, record));
  if (slot.flags === NULL_CELL) return NULL;
  return slot.flags >= QUOTED_WITH_PAIRS || slot.start === slot.end ? ODD : TEXT;
}

function kindOfJson(slot: Span, part: Part, record: usize): u32 {
  const first = byteAt(slot.start);
  if (first === QUOTE) {
    if (slot.flags & ESCAPED) return JSON_TEXT;
    from++;
    to--;
    return PLAIN;
  }
  if (slot.start === 0) return part.flags & NESTED && followsArray(record, part.slot) ? ODD : NULL;
  if (isOpener(first)) return slot.flags & SPACED ? SPACED_JSON : JSON_TEXT;
  return first === NULL_INITIAL ? NULL : SCALAR;
}

/** The scanner follows no path into an array, and a field's slot comes after those of its path. */
function followsArray(record: usize, offset: usize): bool {
  for (let slot = record; slot < record + offset; slot += SLOT_SIZE)
    if (byteAt(changetype<Span>(slot).start) === OPEN_ARRAY) return true;
  return false;
}

export function dropSpelling(): void {
  to = from;
}

/** Gives the address after the copy. It may write a vector's worth beyond that. */
export function copy(at: usize, start: usize, end: usize): usize {
  v128.store(at, v128.load(start));
  for (let done = VECTOR; done < end - start; done += VECTOR) v128.store(at + done, v128.load(start + done));
  return at + end - start;
}

/** Copies JSON less the whitespace between its tokens. */
export function copyTokens(start: usize): usize {
  let at = start;
  let inString = false;
  for (let source = from; source < to; source++) {
    const byte = byteAt(source);
    store<u8>(at, byte);
    at += <usize>(byte > SPACE) | <usize>inString;
    if (byte === QUOTE) inString = !inString;
    else if (byte === BACKSLASH) store<u8>(at++, byteAt(++source));
  }
  return at;
}
