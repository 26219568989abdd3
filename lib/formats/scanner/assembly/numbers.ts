// Reads one field's numbers for a whole batch. In JavaScript, one at a time, they cost more than
// the rest of a simple query. See formats/scanner/numbers.ts.

export const WHOLE: u32 = 1;
export const FRACTION: u32 = 2;
export const PADDED_FRACTION: u32 = 3;
const OTHER: u32 = 4;

const MINUS: u32 = 0x2d;
const POINT: u32 = 0x2e;
const ZERO: u32 = 0x30;

/** Up to this many digits, they and their power of ten are exact doubles, so one division rounds rightly. */
const EXACT_DIGITS: u32 = 15;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
]);
/** JavaScript prints smaller numbers with an exponent. */
const SMALLEST_PLAIN: f64 = 1e-6;

const LOW_NIBBLES: u64 = ((<u64>0x0f0f0f0f) << 32) | 0x0f0f0f0f;
const LOW_BYTES: u64 = ((<u64>0x00ff00ff) << 32) | 0x00ff00ff;
const LOW_HALVES: u64 = ((<u64>0xffff) << 32) | 0xffff;

/** How a slot of either scanner begins. */
@unmanaged
export class Span {
  start: usize;
  end: usize;
  flags: u32;
  /** 0 until `readNumbers` has seen it. */
  form: u32;
  number: f64;
}

export function readNumbers(first: usize, end: usize, stride: usize): void {
  for (let at = first; at < end; at += stride) {
    const span = changetype<Span>(at);
    if (!inline.always(readShortNumber(span))) readNumber(span);
  }
}

/** Reads one span, unless that has been done. */
export function formOf(span: Span): u32 {
  if (span.form === 0 && !inline.always(readShortNumber(span))) readNumber(span);
  return span.form;
}

/** Up to eight digits and points are read at once, with no branch on how many there are. */
function readShortNumber(span: Span): bool {
  const length = <u32>(span.end - span.start);
  const text = v128.load(span.start);
  const within = (1 << length) - 1;
  const digitBits = i8x16.bitmask(i8x16.lt_u(i8x16.sub(text, i8x16.splat(<i8>ZERO)), i8x16.splat(10)));
  const pointBits = i8x16.bitmask(i8x16.eq(text, i8x16.splat(<i8>POINT))) & within;
  const edges = 1 | (1 << (length - 1));
  if (<u32>(length - 1 > 7) | (~(digitBits | pointBits) & within) | (pointBits & (edges | (pointBits - 1))))
    return false;

  const hasPoint = <u32>(pointBits !== 0);
  const wholeDigits = ctz(pointBits | (1 << length));
  const bytes = <u64>i64x2.extract_lane(text, 0);
  const whole = ~(<u64>0) >> (64 - 8 * <u64>wholeDigits);
  // The point is closed up, and the digits move to the top, so that zeros come before them.
  let digits = ((bytes & whole) | ((bytes >> 8) & ~whole)) << (64 - 8 * <u64>(length - hasPoint));
  digits = ((digits & LOW_NIBBLES) * (10 * 0x100 + 1)) >> 8;
  digits = ((digits & LOW_BYTES) * (100 * 0x10000 + 1)) >> 16;
  digits = ((digits & LOW_HALVES) * (((<u64>10000) << 32) + 1)) >> 32;
  span.number = <f64>(<u32>digits) / load<f64>(POWERS_OF_TEN + 8 * (length - hasPoint - wholeDigits));
  span.form = WHOLE + hasPoint + (hasPoint & <u32>(load<u8>(span.end - 1) === ZERO));
  return true;
}

function readNumber(span: Span): void {
  const end = span.end;
  const isNegative = load<u8>(span.start) === MINUS;
  const first = span.start + <usize>isNegative;
  let digits: i64 = 0;
  let point = end;
  span.form = OTHER;
  if (end - first - 1 > EXACT_DIGITS) return;
  for (let at = first; at < end; at++) {
    const digit = <u32>load<u8>(at) - ZERO;
    if (digit < 10) digits = digits * 10 + digit;
    else if (digit === POINT - ZERO && point === end) point = at;
    else return;
  }

  let magnitude = <f64>digits;
  if (point === end) {
    if (end - first > EXACT_DIGITS || (isNegative && digits === 0)) return;
    span.form = WHOLE;
  } else {
    magnitude /= load<f64>(POWERS_OF_TEN + 8 * (end - 1 - point));
    if (point === first || point === end - 1 || (magnitude < SMALLEST_PLAIN && digits !== 0)) return;
    span.form = load<u8>(end - 1) === ZERO ? PADDED_FRACTION : FRACTION;
  }
  span.number = isNegative ? -magnitude : magnitude;
}
