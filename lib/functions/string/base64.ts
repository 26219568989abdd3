import { asBuffer } from '../../values/text.js';

const OUTSIDE_ALPHABET = /[^A-Za-z0-9+/]/g;

/** By the number of digits in the last group of four, what may follow them. One digit holds no byte. */
const STRICT_ENDINGS = [/^$/, undefined, /^(?:==)?$/, /^=?$/];
const LENIENT_ENDINGS = [/^$/, undefined, /^(?:==[^A-Za-z0-9+/]*)?$/, /^[^A-Za-z0-9+/]*$/];

/** In lines of 76 characters, as MIME has it. */
export function toBase64(bytes: Uint8Array): string {
  return asBuffer(bytes)
    .toString('base64')
    .replace(/.{76}(?!$)/g, '$&\r\n');
}

/** Undefined for malformed text. Characters outside the alphabet are passed over; if `strict`, only whitespace. */
export function fromBase64(text: string, strict: boolean): Uint8Array | undefined {
  const [body] = text.split('=', 1);
  if (strict && /[^A-Za-z0-9+/\s]/.test(body)) return undefined;
  const digits = body.replace(OUTSIDE_ALPHABET, '');
  const ending = (strict ? STRICT_ENDINGS : LENIENT_ENDINGS)[digits.length % 4];
  return ending?.test(text.slice(body.length)) ? Buffer.from(digits, 'base64') : undefined;
}
