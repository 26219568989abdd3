import { quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { LiteralSyntax, Syntax } from '../tree/syntax.js';
import { isDatetime } from '../types/traits.js';
import { BINARY, STRING } from '../types/types.js';
import { withoutHalves } from '../values/text.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import type { Token } from './lexer.js';
import { literal, NO_CHILDREN } from './nodes.js';
import { refuseTime, SIMPLE_TYPES } from './type.js';

interface TextLiteral extends LiteralSyntax {
  readonly value: string;
}

const ESCAPE = /\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[01][0-7]{2}|.)|''|""/gs;
const LAST_CODE_POINT = 0x10ffff;

/** `\%` and `\_` keep their backslash, for LIKE. Before any character not listed, it is dropped. */
const ESCAPED: Readonly<Record<string, string>> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};

/** One string, or several side by side, which are joined. */
export function parseText(cursor: TokenCursor): TextLiteral {
  const first = cursor.token;
  if (first.kind !== 'string') throw unexpected(cursor, 'text in quotes');
  let value = '';
  while (cursor.token.kind === 'string') value += contentOf(cursor.advance());
  value = withoutHalves(value);
  const span = cursor.spanFrom(first.start);
  const text = { kind: 'literal', type: STRING, value, children: NO_CHILDREN, span } as const;
  return first.text.startsWith('"') ? { ...text, doubleQuoted: true } : text;
}

function contentOf(token: Token): string {
  const [quote] = token.text;
  if (quote === 'r' || quote === 'R') return token.text.slice(2, -1);
  return token.text.slice(1, -1).replace(ESCAPE, (sequence) => {
    if (sequence.startsWith('\\')) return decodeEscape(sequence.slice(1), token);
    return sequence.startsWith(quote) ? quote : sequence;
  });
}

function decodeEscape(code: string, span: Span): string {
  if (code.length === 1) return ESCAPED[code] ?? code;
  const codePoint = /^u/i.test(code) ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8);
  if (codePoint > LAST_CODE_POINT) throw syntaxError(`\\${code} is not a Unicode character.`, span);
  return String.fromCodePoint(codePoint);
}

/** A word and then text: `DATE '2024-02-29'`, `X'ff'` and their like. */
export function parseTypedLiteral(cursor: TokenCursor): Syntax {
  const word = cursor.advance();
  const text = parseText(cursor).value;
  const span = cursor.spanFrom(word.start);
  if (word.key === 'x') return literal(BINARY, bytesOf(text, span), span);
  const type = SIMPLE_TYPES.get(word.key);
  if (type && isDatetime(type)) return { kind: 'datetime', type, text, children: NO_CHILDREN, span };
  refuseTime(word);
  throw queryError('UNSUPPORTED_TYPED_LITERAL', `Text in quotes cannot follow ${quoted(word.text)}.`, {
    span,
    hint: 'An operator or a comma may be missing. Only DATE, TIMESTAMP, INTERVAL and X go straight before text.',
  });
}

function bytesOf(hex: string, span: Span): Uint8Array {
  if (/[^\da-f]/i.test(hex)) {
    throw queryError('INVALID_TYPED_LITERAL', `${quoted(hex)} is not made of hexadecimal digits.`, { span });
  }
  return new Uint8Array(Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, 'hex'));
}
