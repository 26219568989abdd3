import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { asBuffer, toUtf8 } from '../../values/text.js';

/** Each side gives undefined for what the character set cannot hold. */
interface Charset {
  encode(text: string): Uint8Array | undefined;
  decode(bytes: Uint8Array): string | undefined;
}

const BYTE_ORDER_MARK = '\ufeff';

function singleByte(outside: RegExp): Charset {
  return {
    encode: (text) => (outside.test(text) ? undefined : Buffer.from(text, 'latin1')),
    decode(bytes) {
      const text = asBuffer(bytes).toString('latin1');
      return outside.test(text) ? undefined : text;
    },
  };
}

function strictDecoder(label: string): Charset['decode'] {
  return (bytes) => {
    try {
      return new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      return undefined;
    }
  };
}

const UTF_16LE: Charset = {
  encode: (text) => Buffer.from(text, 'utf16le'),
  decode: strictDecoder('utf-16le'),
};
const UTF_16BE: Charset = {
  encode: (text) => Buffer.from(text, 'utf16le').swap16(),
  decode: strictDecoder('utf-16be'),
};

const UTF_16: Charset = {
  encode: (text) => UTF_16BE.encode(text && BYTE_ORDER_MARK + text),
  decode: (bytes) => withoutMark((startsLittleEndian(bytes) ? UTF_16LE : UTF_16BE).decode(bytes)),
};

const UTF_32: Charset = {
  encode(text) {
    const characters = [...text];
    const bytes = Buffer.alloc(4 * characters.length);
    for (const [index, character] of characters.entries())
      bytes.writeUInt32BE(character.codePointAt(0) ?? 0, 4 * index);
    return bytes;
  },
  decode(bytes) {
    if (bytes.length % 4 !== 0) return undefined;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let text = '';
    for (let offset = 0; offset < bytes.length; offset += 4) {
      const codePoint = view.getUint32(offset, startsLittleEndian(bytes));
      if (codePoint > 0x10ffff) return undefined;
      text += String.fromCodePoint(codePoint);
    }
    return withoutMark(text);
  },
};

const CHARSETS: ReadonlyMap<string, Charset> = new Map([
  ['utf-8', { encode: toUtf8, decode: strictDecoder('utf-8') }],
  ['us-ascii', singleByte(/[\x80-\uffff]/)],
  ['iso-8859-1', singleByte(/[\u0100-\uffff]/)],
  ['utf-16', UTF_16],
  ['utf-16be', UTF_16BE],
  ['utf-16le', UTF_16LE],
  ['utf-32', UTF_32],
]);

function startsLittleEndian(bytes: Uint8Array): boolean {
  return bytes[0] === 0xff && bytes[1] === 0xfe;
}

function withoutMark(text: string | undefined): string | undefined {
  return text?.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

function charsetNamed(name: string): Charset {
  const charset = CHARSETS.get(name.toLowerCase());
  if (charset) return charset;
  const hint = `Use one of ${[...CHARSETS.keys()].join(', ')}.`;
  throw rowError('INVALID_PARAMETER_VALUE', `${quoted(name)} is not a known character set.`, { hint });
}

export function encodeText(text: string, charset: string): Uint8Array {
  const bytes = charsetNamed(charset).encode(text);
  if (bytes) return bytes;
  throw rowError(
    'MALFORMED_CHARACTER_CODING',
    `The text ${quoted(text)} has a character that ${charset} lacks.`,
  );
}

export function decodeText(bytes: Uint8Array, charset: string): string {
  const text = charsetNamed(charset).decode(bytes);
  if (text !== undefined) return text;
  const shown = quoted(asBuffer(bytes).toString('hex', 0, 64));
  throw rowError('MALFORMED_CHARACTER_CODING', `The bytes X${shown} are not valid ${charset}.`);
}
