// Finds what a key means. Records mostly repeat their keys, so each answer is kept in a cache.
import {
  DECLINED,
  KEY_CACHE,
  KEY_CACHE_BITS,
  KEY_SIZE,
  type Key,
  LONGEST_CACHED_KEY,
  LOOSE,
  NAME_SIZE,
  type Name,
  UNCACHED_KEY,
  UNWANTED,
} from './json-layout';
import { byteAt, LETTER_A, LOWER_CASE_BIT, lastEscape, QUOTE, skipString } from './json-tokens';

const HASH_FACTOR: u64 = 0x9e3779b97f4a7c15;
/** The one character beyond ASCII whose lower case is in ASCII, in UTF-8, as a little-endian integer. */
const KELVIN_SIGN: u32 = 0xaa84e2;

/** Checks the key at an address, and gives its entry. `parent` keeps like keys of different objects apart. */
export function findKey(at: usize, owner: usize, parent: usize): usize {
  const end = byteAt(at) === QUOTE ? inline.always(skipString(at)) : DECLINED;
  if (end === DECLINED) return DECLINED;
  const length = end - at;
  const hasEscape = lastEscape > at;
  if (hasEscape && hasChildren(owner)) return DECLINED;

  const isCached = length <= LONGEST_CACHED_KEY && !hasEscape;
  const entry = isCached ? KEY_CACHE + hashOf(at, length, parent) * KEY_SIZE : UNCACHED_KEY;
  const key = changetype<Key>(entry);
  if (isCached && key.isAt(at, owner)) return entry;

  const name = childNamed(owner, at + 1, length - 2);
  if (name === DECLINED) return DECLINED;
  key.low = v128.load(at);
  key.high = v128.load(at, 16);
  key.mask = u32.MAX_VALUE >> <u32>(LONGEST_CACHED_KEY - length);
  key.length = length;
  key.owner = isCached ? owner : 0;
  key.name = name;
  key.slot = changetype<Name>(name).slot;
  key.flags = isExact(changetype<Name>(name), at + 1) ? 0 : LOOSE;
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
