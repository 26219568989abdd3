// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Copies a record less some members, for `* EXCEPT`. Its JSON is valid, and has no whitespace between tokens.
import { Recipe } from './copy-layout';
import { copy } from './copy-values';
import { DECLINED } from './json-layout';
import {
  BACKSLASH,
  byteAt,
  CLOSE_OBJECT,
  isOpener,
  LOWER_CASE_BIT,
  OPEN_OBJECT,
  QUOTE,
  skipScalar,
  skipString,
} from './json-tokens';

const KEPT = 0;
const DROPPED = 1;
const UNSURE = 2;

/** Leaves the object open for more members. It declines one of which nothing is left. */
export function copyMembers(recipe: Recipe, start: usize, object: usize, objectEnd: usize): usize {
  let at = start;
  // Each member comes with the brace or comma before it.
  for (let member = object; member < objectEnd - 2; ) {
    const keyEnd = skipString(member + 1);
    const fate = inline.always(fateOf(recipe, member + 2, keyEnd - 1));
    if (fate === UNSURE) return DECLINED;
    const end = inline.always(skipValue(keyEnd + 1));
    if (fate === KEPT) at = inline.always(copy(at, member, end));
    member = end;
  }
  if (at === start) return DECLINED;
  store<u8>(start, OPEN_OBJECT);
  return at;
}

/** It is UNSURE for a key that may be one of the names in another spelling, or that is to be added. */
function fateOf(recipe: Recipe, key: usize, keyEnd: usize): i32 {
  for (let at = key; at < keyEnd; at += 16) {
    const bytes = v128.load(at);
    // Some letters beyond ASCII have their other case within it.
    const odd = i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH))));
    if (odd !== 0 && at + ctz(odd) < keyEnd) return UNSURE;
  }
  const length = keyEnd - key;
  for (let name = recipe.names; name < recipe.namesEnd; name += 1 + byteAt(name)) {
    if (<usize>byteAt(name) !== length) continue;
    let difference: u32 = 0;
    for (let index: usize = 0; index < length; index++)
      difference |= byteAt(name + 1 + index) ^ byteAt(key + index);
    if ((difference & ~LOWER_CASE_BIT) === 0)
      return difference === 0 && name < recipe.droppedEnd ? DROPPED : UNSURE;
  }
  return KEPT;
}

function skipValue(start: usize): usize {
  if (!isOpener(byteAt(start))) return skipScalar(start);
  let at = start + 1;
  for (let depth = 1; depth > 0; ) {
    const byte = byteAt(at);
    depth += <i32>isOpener(byte) - <i32>((byte | LOWER_CASE_BIT) === CLOSE_OBJECT);
    at = byte === QUOTE ? inline.always(skipString(at)) : at + 1;
  }
  return at;
}
