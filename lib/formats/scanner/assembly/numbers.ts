// Reads one field's numbers for a whole batch. In JavaScript, one at a time, they cost more than
// the rest of a simple query. See formats/scanner/numbers.ts.

const WHOLE: u32 = 1;
const FRACTION: u32 = 2;
const PADDED_FRACTION: u32 = 3;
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
  for (let at = first; at < end; at += stride) inline.always(readNumber(changetype<Span>(at)));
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
