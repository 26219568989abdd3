import { quoted } from '../../errors/display.js';
import { orNull, rowError } from '../../errors/error.js';
import { STRING } from '../../types/types.js';
import { fromUtf8, withoutHalves } from '../../values/text.js';
import {
  type Definition,
  fixed,
  prepared,
  rememberLast,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { optional } from '../parameters.js';
import { compileRegex } from '../pattern/regex/index.js';
import { parseUri, type Uri } from './uri.js';

const PARTS = new Map<string, (uri: Uri) => string | undefined>([
  ['PROTOCOL', (uri) => uri.scheme],
  ['AUTHORITY', (uri) => uri.authority],
  ['USERINFO', (uri) => uri.userInfo],
  ['HOST', (uri) => uri.host],
  ['PATH', (uri) => uri.path],
  ['QUERY', (uri) => uri.query],
  ['FILE', (uri) => (uri.query === undefined ? uri.path : `${uri.path}?${uri.query}`)],
  ['REF', (uri) => uri.fragment],
]);

/** Java reads the two characters after a % as a number, so it takes a sign too. */
const ESCAPES = /(?:%(?:[0-9a-f+][0-9a-f]|-0))+|%/gi;

function invalidUrl(url: string): never {
  throw rowError('INVALID_URL', `${quoted(url)} is not a valid URL.`, {
    hint: 'try_parse_url gives NULL for such values.',
  });
}

function urlPart(onInvalid: (url: string) => null): Signature<ScalarBinding> {
  return prepared([STRING, STRING, optional(STRING)], STRING, () => {
    // Spark puts the key into a regular expression as it is.
    const finderFor = rememberLast((key: string) => compileRegex(`(&|^)${key}=([^&]*)`));
    return (url, part, key) => {
      if (key !== undefined && part !== 'QUERY') return null;
      const uri = parseUri(url);
      if (!uri) return onInvalid(url);
      const found = PARTS.get(part)?.(uri) ?? null;
      return key === undefined || found === null ? found : (finderFor(key).first(found)?.group(2) ?? null);
    };
  });
}

function urlEncode(text: string): string {
  return encodeURIComponent(withoutHalves(text)).replace(/%20|[!'()~]/g, (kept) =>
    kept === '%20' ? '+' : `%${kept.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function urlDecode(text: string): string {
  return text.replace(/\+(?<!%\+)/g, ' ').replace(ESCAPES, (escapes) => {
    if (escapes !== '%')
      return fromUtf8(Buffer.from(escapes.replaceAll('%', '').replace(/[+-]/g, '0'), 'hex'));
    throw rowError(
      'CANNOT_DECODE_URL',
      `In ${quoted(text)}, a % is not followed by two hexadecimal digits.`,
      {
        hint: 'try_url_decode gives NULL for such values.',
      },
    );
  });
}

export const urlFunctions: readonly Definition[] = [
  scalar({
    name: 'parse_url',
    parameters: ['url', 'part', 'key'],
    summary: `One part of a URL, still escaped: ${[...PARTS.keys()].join(', ')}. With QUERY, a key picks one value.`,
    examples: [
      ["parse_url('https://example.com/a?q=1', 'HOST')", '"example.com"'],
      ["parse_url('https://example.com/a?q=1', 'QUERY', 'q')", '"1"'],
    ],
    signatures: [urlPart(invalidUrl)],
  }),
  scalar({
    name: 'try_parse_url',
    parameters: ['url', 'part', 'key'],
    summary: 'As parse_url, but NULL for an invalid URL.',
    examples: [["try_parse_url('not a url', 'HOST')", 'null']],
    signatures: [urlPart(() => null)],
  }),
  scalar({
    name: 'url_encode',
    parameters: ['text'],
    summary: 'Escapes text as a web form does: a space becomes + and other bytes %XX.',
    examples: [["url_encode('a b&c')", '"a+b%26c"']],
    signatures: [fixed([STRING], STRING, urlEncode)],
  }),
  scalar({
    name: 'url_decode',
    parameters: ['text'],
    summary: 'The reverse of url_encode.',
    examples: [["url_decode('a+b%26c')", '"a b&c"']],
    signatures: [fixed([STRING], STRING, urlDecode)],
  }),
  scalar({
    name: 'try_url_decode',
    parameters: ['text'],
    summary: 'As url_decode, but NULL for a malformed escape.',
    examples: [["try_url_decode('100%')", 'null']],
    signatures: [fixed([STRING], STRING, orNull(urlDecode))],
  }),
];
