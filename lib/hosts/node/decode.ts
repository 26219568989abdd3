import { runError, type SqlxError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { lazyPackage } from '../../platform/packages.js';

const iconv = lazyPackage<typeof import('iconv-lite')>('iconv-lite');

/** Where iconv-lite's name for an encoding is not the Encoding Standard's. */
const ICONV_NAMES: Readonly<Record<string, string>> = {
  'iso-8859-8-i': 'iso-8859-8',
  'x-mac-cyrillic': 'macukraine',
};

/** What iconv-lite puts in place of bytes that spell nothing. */
const REPLACEMENT = /\ufffd/g;
/** Half of a pair, or a byte order mark that was read the wrong way round. */
const BROKEN_UTF16 = /\p{Cs}|^\ufffe/u;
const OPEN_PAIR = /[\ud800-\udbff]$/;

/** Turns text in another encoding into UTF-8, and refuses bytes that are no such text. */
class Decoder {
  private readonly name: string;
  private readonly decoder: import('iconv-lite').DecoderStream;
  private size = 0;
  /** The first half of a surrogate pair, whose second has not come. */
  private held = '';

  constructor(private readonly label: string) {
    const standard = new TextDecoder(label).encoding;
    // A name with no byte order in it leaves that to the text.
    const isOpen = standard === 'utf-16le' && !/le\s*$/i.test(label);
    const name = isOpen ? 'utf-16' : (ICONV_NAMES[standard] ?? standard);
    this.name = name;
    this.decoder = name === 'iso-2022-jp' ? builtInDecoder(name) : iconv().getDecoder(name);
  }

  write(chunk: Uint8Array): Buffer {
    this.size += chunk.length;
    const text = this.held + this.decoder.write(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
    this.held = OPEN_PAIR.exec(text.slice(-1))?.[0] ?? '';
    const whole = text.slice(0, text.length - this.held.length);
    return this.checked(this.name.startsWith('windows-') ? withControls(whole, chunk) : whole);
  }

  end(): Buffer {
    if (this.name.startsWith('utf-16') && this.size % 2 === 1) throw this.invalid();
    return this.checked(this.held + (this.decoder.end() ?? ''));
  }

  private checked(text: string): Buffer {
    if (text.search(this.name.startsWith('utf-16') ? BROKEN_UTF16 : REPLACEMENT) >= 0) throw this.invalid();
    return Buffer.from(text);
  }

  private invalid(): SqlxError {
    return runError('INVALID_ENCODING', `The text is not valid under ${option('encoding', this.label)}.`);
  }
}

/** For the one standard encoding that iconv-lite lacks. */
function builtInDecoder(name: string): import('iconv-lite').DecoderStream {
  const decoder = new TextDecoder(name);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** Windows reads the gaps that its code pages have below 0xA0 as control characters. A character is one byte. */
function withControls(text: string, bytes: Uint8Array): string {
  return text.replace(REPLACEMENT, (gap, at) => (bytes[at] < 0xa0 ? String.fromCharCode(bytes[at]) : gap));
}

export async function* decoded(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding: string | undefined,
): AsyncIterable<Uint8Array> {
  if (encoding === undefined) return yield* chunks;
  const decoder = new Decoder(encoding);
  for await (const chunk of chunks) yield decoder.write(chunk);
  yield decoder.end();
}

export function decodeWhole(bytes: Buffer, encoding: string): Buffer {
  const decoder = new Decoder(encoding);
  return Buffer.concat([decoder.write(bytes), decoder.end()]);
}
