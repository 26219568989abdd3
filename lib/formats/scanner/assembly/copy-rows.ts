// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Writes rows of JSON and of CSV, as `json/writer.ts` and `csv/writer.ts` do.
import {
  EDITED,
  JSON_TEXT,
  MARGIN,
  NULL,
  PART_SIZE,
  Part,
  PLAIN,
  RECIPE_SIZE,
  Recipe,
  SCALAR,
  SPACED_JSON,
  TEXT,
} from './copy-layout';
import { copyMembers } from './copy-members';
import { copy, copyTokens, from, locate, to, VECTOR } from './copy-values';
import { DECLINED } from './json-layout';
import { BACKSLASH, byteAt, COMMA, QUOTE, SPACE } from './json-tokens';

const NULL_WORD: u32 = 0x6c6c756e;
const SEMICOLON: u32 = 0x3b;
const BAR: u32 = 0x7c;

/** Writes a row for each record from `first` to `last`, up to one that it declines, and counts them. */
export function copyRows(recipe: Recipe, first: usize, last: usize): u32 {
  let count: u32 = 0;
  for (let record = first; record <= last; record += recipe.stride) {
    const end = inline.always(writeRow(recipe, record));
    if (end === DECLINED) break;
    recipe.at = end;
    count++;
  }
  return count;
}

function writeRow(recipe: Recipe, record: usize): usize {
  const parts = changetype<usize>(recipe) + RECIPE_SIZE;
  const delimiter = recipe.delimiter;
  const isAlone = recipe.partsEnd === parts + PART_SIZE;
  let at = recipe.at;
  let hasValue = false;
  for (let address = parts; address < recipe.partsEnd; address += PART_SIZE) {
    const part = changetype<Part>(address);
    const kind = inline.always(locate(recipe, part, record));
    const prefix = part.prefix;
    const prefixEnd = part.prefixEnd;
    if (at + (prefixEnd - prefix) + (kind === NULL ? 0 : to - from) + MARGIN > recipe.limit) return DECLINED;
    at = inline.always(copy(at, prefix, prefixEnd));
    if (delimiter) at = inline.always(writeCell(at, kind, delimiter, isAlone));
    else at = part.flags & EDITED ? writeEdited(recipe, at, kind) : inline.always(writeJson(at, kind));
    if (at === DECLINED) return DECLINED;
    if (kind !== NULL) hasValue = true;
  }
  // A line of bare separators would be read as no row.
  if (delimiter && !hasValue) return DECLINED;
  return copy(at, recipe.suffix, recipe.suffixEnd);
}

function writeJson(at: usize, kind: u32): usize {
  if (kind === PLAIN) return inline.always(writeQuoted(at));
  if (kind === TEXT)
    return inline.always(holdsAny(QUOTE, BACKSLASH)) ? DECLINED : inline.always(writeQuoted(at));
  if (kind === SCALAR || kind === JSON_TEXT) return inline.always(copy(at, from, to));
  if (kind === SPACED_JSON) return copyTokens(at);
  store<u32>(at, NULL_WORD);
  return kind === NULL ? at + 4 : DECLINED;
}

function writeEdited(recipe: Recipe, at: usize, kind: u32): usize {
  if (kind === JSON_TEXT) return copyMembers(recipe, at, from, to);
  const spare = at + (to - from) + MARGIN;
  if (spare + (to - from) + MARGIN > recipe.limit) return DECLINED;
  const end = copyTokens(spare);
  store<u8>(end, 0);
  return copyMembers(recipe, at, spare, end);
}

function writeCell(at: usize, kind: u32, delimiter: u32, isAlone: bool): usize {
  if (kind === NULL) return at;
  if (kind === SCALAR) return inline.always(copy(at, from, to));
  if (kind !== PLAIN && kind !== TEXT) return DECLINED;
  const isBare =
    from < to &&
    byteAt(from) !== SPACE &&
    byteAt(to - 1) !== SPACE &&
    !inline.always(holdsAny(QUOTE, delimiter)) &&
    !(isAlone && (holdsAny(COMMA, SEMICOLON) || holdsAny(BAR, BAR)));
  if (isBare) return inline.always(copy(at, from, to));
  return holdsAny(QUOTE, QUOTE) ? DECLINED : writeQuoted(at);
}

function writeQuoted(at: usize): usize {
  store<u8>(at, QUOTE);
  const end = inline.always(copy(at + 1, from, to));
  store<u8>(end, QUOTE);
  return end + 1;
}

/** Whether the value holds either byte, or a control character. */
function holdsAny(one: u32, other: u32): bool {
  for (let at = from; at < to; at += VECTOR) {
    const bytes = v128.load(at);
    const named = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>one)), i8x16.eq(bytes, i8x16.splat(<i8>other)));
    const found = i8x16.bitmask(v128.or(named, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE))));
    if (found !== 0) return at + ctz(found) < to;
  }
  return false;
}
