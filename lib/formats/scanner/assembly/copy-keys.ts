// biome-ignore-all lint/style/useImportType: AssemblyScript has no type-only imports.
// Writes keys and hashes them, as `state/keys.ts`, `state/match-keys.ts` and `state/hash.ts` do.
import { BOOLEAN, BOXED, DESCENDING, NUMBER, Part, SPELLS, TEXT, UNTYPED } from './copy-layout';
import { from, span, to, VECTOR } from './copy-values';
import { DECLINED } from './json-layout';
import { byteAt, COLON, LETTER_A, LOWER_CASE_BIT, SPACE } from './json-tokens';
import { formOf, PADDED_FRACTION, WHOLE } from './numbers';

const BOOLEAN_TAG: u32 = 4 << 24;
const NUMBER_TAG: u32 = 6 << 24;
const NUMERAL_TAG: u32 = 17 << 24;
const TEXT_TAG: u32 = 18 << 24;
const EXACT: u32 = 1;
const NUMBER_KEY_SIZE: usize = 12;
const POSITIVE_ONE = 0x800 + 1023;
const NEIGHBOURS: u32 = 16;

const MINUS: u32 = 0x2d;
const ZERO: u32 = 0x30;
const DELETE: u32 = 0x7f;
const TRUE_INITIAL: u32 = 0x74;
const LONGEST_WORD: usize = 8;
/** A bit for each letter, from `a`, that starts a word which is a value: f, i, n, t and y. */
const WORD_INITIALS: u32 = (1 << 5) | (1 << 8) | (1 << 13) | (1 << 19) | (1 << 24);

/** For the value that was last located, unless it is NULL. */
export function writeKey(at: usize, kind: u32, part: Part): usize {
  const flags = part.flags;
  const end = inline.always(writeAscending(at, kind, flags));
  if (flags & DESCENDING) for (let word = at; word < end; word += 4) store<u32>(word, ~load<u32>(word));
  return end;
}

function writeAscending(at: usize, kind: u32, flags: u32): usize {
  if (kind <= TEXT) {
    if (!(flags & (SPELLS | UNTYPED)) || inline.always(isMereText())) return inline.always(writeText(at));
    if (flags & UNTYPED) return spellsWhole() ? writeNumber(at, NUMBER_TAG) : DECLINED;
    if (formOf(span) <= PADDED_FRACTION) return writeNumber(at, NUMERAL_TAG);
    return startsAsTime() ? writeText(at) : DECLINED;
  }
  if (kind === NUMBER) return inline.always(writeNumber(at, NUMBER_TAG));
  if (flags & UNTYPED) return DECLINED;
  if (kind === BOXED) return writeNumber(at, NUMBER_TAG);
  store<u32>(at, BOOLEAN_TAG | <u32>(byteAt(from) === TRUE_INITIAL));
  return kind === BOOLEAN ? at + 4 : DECLINED;
}

/** Whether the text surely spells no number, time or boolean. */
function isMereText(): bool {
  const letter = (byteAt(from) | LOWER_CASE_BIT) - LETTER_A;
  if (from === to || letter >= 26) return false;
  const last = byteAt(to - 1);
  return !((WORD_INITIALS >> letter) & 1) || (to - from > LONGEST_WORD && last > SPACE && last < DELETE);
}

/** Whether digits and then a dash or a colon show that it is no number. */
function startsAsTime(): bool {
  let at = from;
  while (at < to && byteAt(at) - ZERO < 10) at++;
  return at > from && at < to && (byteAt(at) === MINUS || byteAt(at) === COLON);
}

/** Whether it is digits with no leading zero. The slot of a JSON string holds its quotes, and so never is. */
function spellsWhole(): bool {
  return formOf(span) === WHOLE && byteAt(from) !== MINUS && (byteAt(from) !== ZERO || to - from === 1);
}

function writeNumber(at: usize, tag: u32): usize {
  // Adding zero turns -0 into 0.
  const number = span.number + 0;
  const bits = reinterpret<i64>(number);
  const turned = Number.isNaN(number) ? ~(<u64>0) : <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
  store<u32>(at, tag | <u32>(turned >> 40));
  store<u32>(at, <u32>(turned >> 8), 4);
  store<u32>(at, ((<u32>turned) << 24) | EXACT, 8);
  return at + NUMBER_KEY_SIZE;
}

/** The tag takes the place of the byte before the text. */
function writeText(at: usize): usize {
  const size = to - from + 1;
  for (let done: usize = 0; done <= size; done += VECTOR) {
    const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const within = i8x16.lt_s(places, i8x16.splat(<i8>min(size - done, VECTOR)));
    const raised = v128.and(i8x16.add(v128.load(from - 1 + done), i8x16.splat(1)), within);
    v128.store(
      at + done,
      i8x16.shuffle(raised, raised, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12),
    );
  }
  store<u8>(at, TEXT_TAG >> 24, 3);
  return at + (size & ~3) + 4;
}

export function hashOfKey(start: usize, end: usize): u32 {
  const whole = end - start === NUMBER_KEY_SIZE ? inline.always(smallWholeAt(start)) : 0;
  if (whole !== 0) return finished(mixed(0, whole & ~(NEIGHBOURS - 1))) ^ (whole & (NEIGHBOURS - 1));
  let hash: u32 = 0;
  for (let word = start; word < end; word += 4) hash = mixed(hash, load<u32>(word));
  return finished(hash);
}

/** The whole number from 2 to 2^31 that a key stands for, or else 0. */
function smallWholeAt(at: usize): u32 {
  const first = load<i32>(at);
  const second = load<u32>(at, 4);
  const exponent = ((first - <i32>NUMBER_TAG) >> 12) - POSITIVE_ONE;
  if (exponent < 1 || exponent > 30) return 0;
  const fraction = ((<u32>first) << 20) | (second >> 12);
  const isWhole = ((fraction << exponent) | (second & 0xfff)) === 0 && load<u32>(at, 8) === EXACT;
  return isWhole ? (1 << exponent) | (fraction >> (32 - exponent)) : 0;
}

function mixed(hash: u32, word: u32): u32 {
  const product = (hash ^ word) * 0x9e3779b1;
  return product ^ (product >> 15);
}

function finished(hash: u32): u32 {
  const product = hash * 0x85ebca6b;
  return product ^ (product >> 13);
}
