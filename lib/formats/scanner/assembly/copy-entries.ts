// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Writes entries, as `exec/pipeline/entry-writer.ts` does, in the layout of `batch/entry.ts` and `batch/values.ts`.
import { hashOfKey, writeKey } from './copy-keys';
import {
  AS_DOUBLE,
  AS_NUMBER,
  BOOLEAN,
  BOXED,
  JSON_TEXT,
  MARGIN,
  MATCHES,
  NULL,
  NULL_MATCHES,
  NULLS_LAST,
  NUMBER,
  ODD,
  PART_SIZE,
  Part,
  RECIPE_SIZE,
  Recipe,
  SCALAR,
  SPACED_JSON,
  TEXT,
} from './copy-layout';
import { copy, copyTokens, dropSpelling, from, locate, span, to } from './copy-values';
import { DECLINED } from './json-layout';
import { byteAt } from './json-tokens';
import { FRACTION, formOf, PADDED_FRACTION } from './numbers';

@unmanaged
class Header {
  size: u32;
  hash: u32;
  shape: u32;
  ordinal: u32;
}

const HEADER_SIZE: usize = 16;
const FLAG_BITS = 6;
const UNMATCHABLE: u32 = 4;
const NULL_FIRST: u32 = 1 << 24;
const NULL_LAST: u32 = u32.MAX_VALUE;

const TAG_BITS = 4;
const DOUBLE_TAG: u32 = 3;
const BINARY_TAG: u32 = 6;
const BOX_TAG: u32 = 11;
const SMALL_TAG: u32 = 12;
const NULL_HEAD: u32 = 13;
const FALSE_HEAD: u32 = NULL_HEAD | (1 << TAG_BITS);
const TRUE_HEAD: u32 = NULL_HEAD | (2 << TAG_BITS);
const UNDEFINED_HEAD: u32 = NULL_HEAD | (3 << TAG_BITS);
/** DOUBLE is the first of the types that a box names by number. */
const DOUBLE_TYPE_HEAD: u32 = SMALL_TAG;

const TRUE_INITIAL: u32 = 0x74;
const FALSE_INITIAL: u32 = 0x66;

/** Writes an entry for each record from `first` to `last`, up to one that it declines, and counts them. */
export function copyEntries(recipe: Recipe, first: usize, last: usize): u32 {
  let count: u32 = 0;
  for (let record = first; record <= last; record += recipe.stride) {
    const end = inline.always(writeEntry(recipe, record));
    if (end === DECLINED) break;
    recipe.at = end;
    count++;
  }
  return count;
}

function writeEntry(recipe: Recipe, record: usize): usize {
  const start = recipe.at;
  const header = changetype<Header>(start);
  const key = start + HEADER_SIZE;
  if (key + MARGIN > recipe.limit) return DECLINED;
  header.shape = 0;
  header.ordinal = 0;
  let at = key;
  let keyEnd = key;
  let isCutOff = false;
  for (let address = changetype<usize>(recipe) + RECIPE_SIZE; address < recipe.partsEnd; ) {
    const part = changetype<Part>(address);
    const kind = inline.always(resolved(inline.always(locate(recipe, part, record)), part));
    if (kind === ODD || at + (kind === NULL ? 0 : to - from) + MARGIN > recipe.limit) return DECLINED;
    if (address >= recipe.orderEnd) {
      // A row that cannot come out must still fail where a cast does.
      if (!isCutOff) at = inline.always(writeValue(at, kind));
    } else {
      if (address === recipe.keyEnd) at += 4;
      at = kind === NULL ? writeNullKey(at, part, header) : inline.always(writeKey(at, kind, part));
      if (at === DECLINED) return DECLINED;
    }
    address += PART_SIZE;
    if (address === recipe.keyEnd) {
      keyEnd = at;
      isCutOff = inline.always(isPastCutoff(recipe, key));
    } else if (address === recipe.orderEnd) {
      closeValue(keyEnd, at, BINARY_TAG);
    }
  }
  if (isCutOff) return start;
  header.size = <u32>(at - start) >> 2;
  header.hash = recipe.isHashed ? inline.always(hashOfKey(key, keyEnd)) : 0;
  header.shape |= (<u32>(keyEnd - key) >> 2) << FLAG_BITS;
  return at;
}

/** Reads a scalar, and makes the part's cast. */
function resolved(kind: u32, part: Part): u32 {
  const cast = part.flags & (AS_DOUBLE | AS_NUMBER);
  if (kind === NULL || (kind !== SCALAR && !cast)) return kind;
  if (byteAt(from) === TRUE_INITIAL || byteAt(from) === FALSE_INITIAL) return cast ? ODD : BOOLEAN;
  const form = kind === SCALAR || kind === TEXT ? formOf(span) : u32.MAX_VALUE;
  if (form > PADDED_FRACTION) return ODD;
  if (form <= FRACTION || cast === AS_DOUBLE) return NUMBER;
  if (!cast) return BOXED;
  dropSpelling();
  return Math.trunc(span.number) === span.number ? BOXED : NUMBER;
}

function writeNullKey(at: usize, part: Part, header: Header): usize {
  if ((part.flags & (MATCHES | NULL_MATCHES)) === MATCHES) header.shape = UNMATCHABLE;
  store<u32>(at, part.flags & MATCHES ? 0 : part.flags & NULLS_LAST ? NULL_LAST : NULL_FIRST);
  return at + 4;
}

function isPastCutoff(recipe: Recipe, key: usize): bool {
  for (let offset: usize = 0; recipe.cutoff + offset < recipe.cutoffEnd; offset += 4) {
    const limit = load<u32>(recipe.cutoff + offset);
    if (load<u32>(key + offset) !== limit) return load<u32>(key + offset) > limit;
  }
  return false;
}

function writeValue(at: usize, kind: u32): usize {
  if (kind <= JSON_TEXT) return inline.always(closeValue(at, inline.always(copy(at + 4, from, to)), kind));
  if (kind === NUMBER) return inline.always(writeNumber(at));
  if (kind === SPACED_JSON) return closeValue(at, copyTokens(at + 4), JSON_TEXT);
  if (kind === BOXED) return writeBox(at);
  return writeHead(at, kind === NULL ? NULL_HEAD : byteAt(from) === TRUE_INITIAL ? TRUE_HEAD : FALSE_HEAD);
}

function writeNumber(at: usize): usize {
  const number = span.number;
  const shifted = (<i32>number) << TAG_BITS;
  if (reinterpret<u64>(<f64>(shifted >> TAG_BITS)) === reinterpret<u64>(number))
    return writeHead(at, shifted | SMALL_TAG);
  store<f64>(at, number, 4);
  return inline.always(closeValue(at, at + 12, DOUBLE_TAG));
}

function writeBox(at: usize): usize {
  const spelling = writeNumber(writeHead(at + 4, DOUBLE_TYPE_HEAD));
  const end =
    from === to
      ? writeHead(spelling, UNDEFINED_HEAD)
      : closeValue(spelling, copy(spelling + 4, from, to), TEXT);
  return closeValue(at, end, BOX_TAG);
}

function writeHead(at: usize, head: u32): usize {
  store<u32>(at, head);
  return at + 4;
}

/** Writes the head of the value that lies between it and `end`, and gives the next word's address. */
function closeValue(head: usize, end: usize, tag: u32): usize {
  store<u32>(head, ((<u32>(end - head - 4)) << TAG_BITS) | tag);
  return (end + 3) & ~3;
}
