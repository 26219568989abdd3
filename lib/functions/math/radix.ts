import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { BIGINT, BINARY, INT, STRING } from '../../types/types.js';
import { MAX_INT64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, fixed, scalar } from '../definition.js';

const MAX_UNSIGNED = 2n ** 64n - 1n;

/** A negative number is written as its 64-bit two's complement. */
function unsignedDigits(whole: Int64, base: number): string {
  return BigInt.asUintN(64, BigInt(whole)).toString(base).toUpperCase();
}

function hexOfBytes(content: string | Uint8Array): string {
  const bytes = Buffer.from(content);
  checkValueSize(2 * bytes.length, 'characters', 'hex');
  return bytes.toString('hex').toUpperCase();
}

export function unhex(digits: string): Uint8Array | null {
  if (/[^\da-f]/i.test(digits)) return null;
  return Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex');
}

/** Reads up to the first character that is no digit of the base. */
function leadingNumber(digits: string, base: number): bigint {
  let whole = 0n;
  for (const character of digits) {
    const digit = Number.parseInt(character, base);
    if (Number.isNaN(digit)) break;
    whole = whole * BigInt(base) + BigInt(digit);
    if (whole > MAX_UNSIGNED) {
      const reason = `The number ${quoted(digits)} in base ${base} is longer than the 64 bits that conv can hold.`;
      throw rowError('ARITHMETIC_OVERFLOW', reason);
    }
  }
  return whole;
}

function convert(text: string, fromBase: number, toBase: number): string | null {
  const isBase = (base: number): boolean => base >= 2 && base <= 36;
  const start = text.search(/[^ ]/);
  if (start < 0 || !isBase(fromBase) || !isBase(Math.abs(toBase))) return null;
  const hasMinus = text[start] === '-';
  const bits = leadingNumber(text.slice(hasMinus ? start + 1 : start), fromBase);
  const hasSignBit = bits > MAX_INT64;
  if (toBase < 0)
    return (hasMinus || hasSignBit ? '-' : '') + unsignedDigits(hasSignBit ? -bits : bits, -toBase);
  if (!hasMinus) return unsignedDigits(bits, toBase);
  return unsignedDigits(hasSignBit ? MAX_UNSIGNED : -bits, toBase);
}

export const radixFunctions: readonly Definition[] = [
  scalar({
    name: 'bin',
    parameters: ['number'],
    summary: "A BIGINT in binary. A negative one is written in two's complement.",
    examples: [['bin(10)', '"1010"']],
    signatures: [fixed([BIGINT], STRING, (whole) => unsignedDigits(whole, 2))],
  }),
  scalar({
    name: 'hex',
    parameters: ['value'],
    summary: 'A BIGINT, some bytes or the UTF-8 of some text, in hexadecimal.',
    examples: [["hex(255), hex('é')", '"FF", "C3A9"']],
    signatures: [
      fixed([BIGINT], STRING, (whole) => unsignedDigits(whole, 16)),
      fixed([BINARY], STRING, hexOfBytes),
      fixed([STRING], STRING, hexOfBytes),
    ],
  }),
  scalar({
    name: 'unhex',
    parameters: ['digits'],
    summary: 'The bytes that hexadecimal digits spell, or NULL where there is another character.',
    examples: [["string(unhex('6869'))", '"hi"']],
    signatures: [fixed([STRING], BINARY, unhex)],
  }),
  scalar({
    name: 'conv',
    parameters: ['digits', 'fromBase', 'toBase'],
    summary:
      'Rewrites a 64-bit number in another base, from 2 to 36. It is signed where `toBase` is negative.',
    examples: [["conv('ff', 16, 2), conv('-10', 10, -16)", '"11111111", "-A"']],
    signatures: [fixed([STRING, INT, INT], STRING, convert)],
  }),
];
