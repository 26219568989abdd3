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
  LOOSE,
  NAME_SIZE,
  Name,
  SPACED,
  UNCACHED_KEY,
  UNWANTED,
} from './json-layout';
import {
  byteAt,
  COLON,
  COMMA,
  LETTER_A,
  LOWER_CASE_BIT,
  lastEscape,
  lastWhitespace,
  lines,
  QUOTE,
  skipString,
  skipWhitespace,
} from './json-tokens';

const HASH_FACTOR: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
/** The one character beyond ASCII whose lower case is in ASCII, in UTF-8, as a little-endian integer. */
const KELVIN_SIGN: u32 = 0xaa84e2;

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

  const hasEscape = lastEscape > start;
  const isCached = length <= LONGEST_CACHED_KEY && !hasEscape;
  const entry = isCached ? KEY_CACHE + hashOf(start, length, parent) * KEY_SIZE : UNCACHED_KEY;
  const key = changetype<Key>(entry);
  if (isCached && key.isAt(start, context) && key.length === length) return entry;

  const owner = context & ~FIRST_MEMBER;
  const name = hasEscape && hasChildren(owner) ? DECLINED : childNamed(owner, quote + 1, keyEnd - quote - 2);
  if (name === DECLINED) return DECLINED;
  key.low = v128.load(start);
  key.high = v128.load(start, 16);
  key.mask = u32.MAX_VALUE >> <u32>(LONGEST_CACHED_KEY - length);
  key.length = length;
  key.context = isCached ? context : 0;
  key.name = name;
  key.slot = changetype<Name>(name).slot;
  key.flags = <u16>(
    ((isExact(changetype<Name>(name), quote + 1) ? 0 : LOOSE) | (lastWhitespace >= start ? SPACED : 0))
  );
  key.lineEnds = <u16>(lines - linesBefore);
  return entry;
}

function hashOf(at: usize, length: usize, parent: usize): usize {
  const head = load<u64>(at) << (64 - 8 * min<u64>(length, 8));
  const tail = select<u64>(load<u64>(at + length - 8), 0, length > 8);
  return <usize>(((head ^ rotl<u64>(tail, 29) ^ parent) * HASH_FACTOR) >> (64 - KEY_CACHE_BITS));
}

function hasChildren(name: usize): bool {
  return changetype<Name>(name).end > name + NAME_SIZE;
}

/** The child that the text names, whatever the case of its ASCII letters. */
function childNamed(parent: usize, text: usize, length: usize): usize {
  if (!hasChildren(parent)) return UNWANTED;
  for (let at = text; at < text + length; at++) {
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
