// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Finds what a key means. Records mostly repeat their keys, so each answer is kept in a cache.
import {
  DECLINED,
  FIRST_MEMBER,
  KEY_CACHE,
  KEY_CACHE_BITS,
  KEY_SIZE,
  Key,
  LONGEST_CACHED_KEY,
  LONGEST_UNESCAPED_KEY,
  LOOSE,
  NAME_SIZE,
  Name,
  SPACED,
  UNCACHED_KEY,
  UNESCAPED_KEY,
  UNWANTED,
} from './json-layout';
import {
  BACKSLASH,
  byteAt,
  COLON,
  COMMA,
  codeUnitAt,
  LETTER_A,
  LETTER_U,
  LOWER_CASE_BIT,
  lastEscape,
  lastWhitespace,
  lines,
  QUOTE,
  SLASH,
  skipString,
  skipWhitespace,
} from './json-tokens';

const HASH_FACTOR: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
/** The one character beyond ASCII whose lower case is in ASCII, in UTF-8, as a little-endian integer. */
const KELVIN_SIGN: u32 = 0xaa84e2;
const FIRST_SURROGATE: u32 = 0xd800;
const LAST_SURROGATE: u32 = 0xdfff;

/**
 * Checks all from the end of a value, or from just inside a brace, to the next member's value, and
 * gives the key's entry. `parent` keeps like keys of different objects apart in the cache.
 */
export function findKey(start: usize, context: usize, parent: usize): usize {
  const linesBefore = lines;
  let quote = inline.always(skipWhitespace(start));
  if (!(context & FIRST_MEMBER)) {
    if (byteAt(quote) !== COMMA) return DECLINED;
    quote = inline.always(skipWhitespace(quote + 1));
  }
  const keyEnd = byteAt(quote) === QUOTE ? inline.always(skipString(quote)) : DECLINED;
  const colon = inline.always(skipWhitespace(keyEnd));
  if (byteAt(colon) !== COLON) return DECLINED;
  const length = inline.always(skipWhitespace(colon + 1)) - start;

  const isCached = length <= LONGEST_CACHED_KEY;
  const entry = isCached ? KEY_CACHE + hashOf(start, length, parent) * KEY_SIZE : UNCACHED_KEY;
  const key = changetype<Key>(entry);
  if (isCached && key.isAt(start, context) && key.length === length) return entry;

  const owner = context & ~FIRST_MEMBER;
  let text = quote + 1;
  let textEnd = keyEnd - 1;
  if (lastEscape > start && hasChildren(owner)) {
    textEnd = writeUnescaped(text, textEnd);
    if (textEnd === DECLINED) return DECLINED;
    text = UNESCAPED_KEY;
  }
  const name = childNamed(owner, text, textEnd - text);
  if (name === DECLINED) return DECLINED;
  key.low = v128.load(start);
  key.high = v128.load(start, 16);
  key.mask = u32.MAX_VALUE >> <u32>(LONGEST_CACHED_KEY - length);
  key.length = length;
  key.context = isCached ? context : 0;
  key.name = name;
  key.slot = changetype<Name>(name).slot;
  key.flags = <u16>(
    ((isExact(changetype<Name>(name), text) ? 0 : LOOSE) | (lastWhitespace >= start ? SPACED : 0))
  );
  key.lineEnds = <u16>(lines - linesBefore);
  return entry;
}

function hashOf(at: usize, length: usize, parent: usize): usize {
  const head = load<u64>(at) << (64 - 8 * min<u64>(length, 8));
  const tail = select<u64>(load<u64>(at + length - 8), 0, length > 8);
  return <usize>(((head ^ rotl<u64>(tail, 29) ^ parent) * HASH_FACTOR) >> (64 - KEY_CACHE_BITS));
}

/** Writes a key as UTF-8 at UNESCAPED_KEY, and gives its end. Surrogates and escapes such as `\n` are declined. */
function writeUnescaped(start: usize, end: usize): usize {
  if (end - start > LONGEST_UNESCAPED_KEY) return DECLINED;
  let to = UNESCAPED_KEY;
  for (let at = start; at < end && to !== DECLINED; at++) {
    if (byteAt(at) !== BACKSLASH) {
      store<u8>(to++, byteAt(at));
      continue;
    }
    const mark = byteAt(++at);
    if (mark === LETTER_U) {
      to = writeUtf8(to, codeUnitAt(at + 1));
      at += 4;
    } else {
      to = mark === QUOTE || mark === BACKSLASH || mark === SLASH ? writeUtf8(to, mark) : DECLINED;
    }
  }
  return to;
}

function writeUtf8(to: usize, unit: u32): usize {
  if (unit < 0x80) {
    store<u8>(to, unit);
    return to + 1;
  }
  const last = 0x80 | (unit & 0x3f);
  if (unit < 0x800) {
    store<u16>(to, 0xc0 | (unit >> 6) | (last << 8));
    return to + 2;
  }
  store<u32>(to, 0xe0 | (unit >> 12) | ((0x80 | ((unit >> 6) & 0x3f)) << 8) | (last << 16));
  return unit >= FIRST_SURROGATE && unit <= LAST_SURROGATE ? DECLINED : to + 3;
}

function hasChildren(name: usize): bool {
  return changetype<Name>(name).end > name + NAME_SIZE;
}

/** The child that the text names, whatever the case of its ASCII letters. */
function childNamed(parent: usize, text: usize, length: usize): usize {
  if (!hasChildren(parent)) return UNWANTED;
  for (let at = text; at + 2 < text + length; at++) {
    if ((load<u32>(at) & 0xffffff) === KELVIN_SIGN) return DECLINED;
  }
  const end = changetype<Name>(parent).end;
  for (let child = parent + NAME_SIZE; child < end; child = changetype<Name>(child).end) {
    const name = changetype<Name>(child);
    if (name.length === length && foldsAlike(name.text, text, length)) return child;
  }
  return UNWANTED;
}

function isExact(name: Name, text: usize): bool {
  return !name.isAmbiguous && memory.compare(name.text, text, name.length) === 0;
}

function foldsAlike(left: usize, right: usize, length: usize): bool {
  for (let index: usize = 0; index < length; index++) {
    if (folded(byteAt(left + index)) !== folded(byteAt(right + index))) return false;
  }
  return true;
}

function folded(byte: u32): u32 {
  return (byte | LOWER_CASE_BIT) - LETTER_A < 26 ? byte | LOWER_CASE_BIT : byte;
}
