import { BIGINT, BINARY, INT, STRING } from '../../types/types.js';
import { codePointCount, utf8Length } from '../../values/text.js';
import { type Definition, fixed, type ScalarBinding, type Signature, scalar } from '../definition.js';
import { exactly } from '../parameters.js';

function sizeInBytes(unitsPerByte: number): Signature<ScalarBinding>[] {
  return [
    fixed([STRING], INT, (text) => utf8Length(text) * unitsPerByte),
    fixed([exactly(BINARY)], INT, (bytes) => bytes.length * unitsPerByte),
  ];
}

export const measureFunctions: readonly Definition[] = [
  scalar({
    name: 'length',
    aliases: ['len', 'char_length', 'character_length'],
    parameters: ['text'],
    summary: 'The number of characters in text, or of bytes in BINARY.',
    examples: [["length('né😀')", '3']],
    signatures: [
      fixed([STRING], INT, codePointCount),
      fixed([exactly(BINARY)], INT, (bytes) => bytes.length),
    ],
  }),
  scalar({
    name: 'octet_length',
    parameters: ['text'],
    summary: 'The number of bytes, in UTF-8.',
    examples: [["octet_length('né')", '3']],
    signatures: sizeInBytes(1),
  }),
  scalar({
    name: 'bit_length',
    parameters: ['text'],
    summary: 'The number of bits, in UTF-8.',
    examples: [["bit_length('né')", '24']],
    signatures: sizeInBytes(8),
  }),
  scalar({
    name: 'ascii',
    parameters: ['text'],
    summary: 'The code point of the first character, or 0 for empty text.',
    examples: [["ascii('Ab')", '65']],
    signatures: [fixed([STRING], INT, (text) => text.codePointAt(0) ?? 0)],
  }),
  scalar({
    name: 'chr',
    aliases: ['char'],
    parameters: ['code'],
    summary: 'The character whose code is the number modulo 256, or empty text for a negative number.',
    examples: [['chr(65)', '"A"']],
    signatures: [
      fixed([BIGINT], STRING, (code) => (code < 0 ? '' : String.fromCharCode(Number(BigInt(code) % 256n)))),
    ],
  }),
];
