import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import type { Span } from '../../errors/span.js';
import type { Syntax } from '../../tree/syntax.js';
import { BINARY, STRING } from '../../types/types.js';
import { toUtf8 } from '../../values/text.js';
import {
  type CallSite,
  type Definition,
  fixed,
  mismatch,
  prepared,
  requireConstant,
  scalar,
} from '../definition.js';
import { unhex } from '../math/radix.js';
import { exactly, optional } from '../parameters.js';
import { fromBase64, toBase64 } from './base64.js';
import { decodeText, encodeText } from './charsets.js';

const READERS = new Map<string, (text: string) => Uint8Array | undefined>([
  ['hex', (text) => unhex(text) ?? undefined],
  ['base64', (text) => fromBase64(text, true)],
  ['utf-8', toUtf8],
  ['utf8', toUtf8],
]);

/** A name with a space cannot be typed as a call: it is reached through `decode` alone. */
const DECODE_BYTES = 'decode bytes';

function malformed(text: string, format: string): never {
  throw rowError('CONVERSION_INVALID_INPUT', `The text ${quoted(text)} is not valid ${format}.`, {
    hint: 'try_to_binary gives NULL for such values.',
  });
}

function binaryFormat(call: CallSite): string {
  return String((call.types.length > 1 ? requireConstant(call, 1) : null) ?? 'hex').toLowerCase();
}

function expandDecode(args: readonly Syntax[], span: Span): Syntax {
  if (args.length === 2) return { kind: 'call', name: DECODE_BYTES, children: args, span };
  const [value, ...others] = args;
  const children = others.map((other, index): Syntax => {
    const isSearch = index % 2 === 0 && index + 1 < others.length;
    return isSearch ? { kind: 'call', name: 'equal_null', children: [value, other], span } : other;
  });
  if (children.length % 2 === 0)
    children.push({ kind: 'literal', type: STRING, value: null, children: [], span });
  return { kind: 'case', hasOperand: false, children, span };
}

export const encodingFunctions: readonly Definition[] = [
  scalar({
    name: 'base64',
    parameters: ['bytes'],
    summary: 'The bytes in base64, with a line break after every 76 characters.',
    examples: [["base64('sqlx')", '"c3FseA=="']],
    signatures: [fixed([BINARY], STRING, toBase64)],
  }),
  scalar({
    name: 'unbase64',
    parameters: ['text'],
    summary: 'The bytes that base64 text stands for. Characters outside its alphabet are passed over.',
    examples: [["string(unbase64('c3FseA=='))", '"sqlx"']],
    signatures: [fixed([STRING], BINARY, (text) => fromBase64(text, false) ?? malformed(text, 'base64'))],
  }),
  scalar({
    name: 'to_binary',
    parameters: ['text', 'format'],
    summary: "The bytes that text stands for in a format: 'hex' (the default), 'base64' or 'utf-8'.",
    examples: [["string(to_binary('6869'))", '"hi"']],
    signatures: [
      prepared([STRING, optional(exactly(STRING))], BINARY, (call) => {
        const format = binaryFormat(call);
        const read = READERS.get(format);
        if (!read) throw mismatch(call, "the format 'hex', 'base64' or 'utf-8'");
        return (text) => read(text) ?? malformed(text, format);
      }),
    ],
  }),
  scalar({
    name: 'try_to_binary',
    parameters: ['text', 'format'],
    summary: 'As to_binary, but NULL for malformed text or an unknown format.',
    examples: [["try_to_binary('xyz')", 'null']],
    signatures: [
      prepared([STRING, optional(STRING)], BINARY, (call) => {
        const read = READERS.get(binaryFormat(call));
        return (text) => read?.(text) ?? null;
      }),
    ],
  }),
  scalar({
    name: 'encode',
    parameters: ['text', 'charset'],
    summary: 'The bytes of text in UTF-8, US-ASCII, ISO-8859-1, UTF-16, UTF-16BE, UTF-16LE or UTF-32.',
    examples: [["hex(encode('é', 'ISO-8859-1'))", '"E9"']],
    signatures: [fixed([STRING, STRING], BINARY, encodeText)],
  }),
  {
    kind: 'macro',
    name: 'decode',
    parameters: ['value', 'search', 'result'],
    summary:
      'The result that follows the first search equal to the value, where NULL equals NULL; an odd last argument is the default. With two arguments, the reverse of encode.',
    examples: [["decode(2, 1, 'one', 2, 'two', 'many')", '"two"']],
    arity: [2, Number.POSITIVE_INFINITY],
    expand: expandDecode,
  },
  scalar({
    name: DECODE_BYTES,
    parameters: ['bytes', 'charset'],
    summary: 'What decode does with two arguments: the text that bytes stand for in a character set.',
    examples: [["decode(X'E9', 'ISO-8859-1')", '"é"']],
    signatures: [fixed([BINARY, STRING], STRING, decodeText)],
  }),
];
