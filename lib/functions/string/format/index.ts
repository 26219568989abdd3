import { quoted } from '../../../errors/display.js';
import { orNull, queryError } from '../../../errors/error.js';
import { isDatetime, isFloating, isNumeric } from '../../../types/traits.js';
import {
  BINARY,
  DOUBLE,
  decimalType,
  INT,
  MAX_PRECISION,
  type SqlType,
  STRING,
  TIMESTAMP,
} from '../../../types/types.js';
import type { Decimal } from '../../../values/decimal.js';
import { asBuffer } from '../../../values/text.js';
import type { Int64 } from '../../../values/value.js';
import { timestampWriter } from '../../datetime/text.js';
import {
  type CallSite,
  type Definition,
  generic,
  prepared,
  rememberLast,
  requireConstant,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../../definition.js';
import { nearestDecimal } from '../../math/operands.js';
import { ANY, exactly, NUMERIC, nullable, rest, typeClass } from '../../parameters.js';
import { toBase64 } from '../base64.js';
import { decodeText } from '../charsets.js';
import { patternWithPlaces, writeByPattern } from './decimal-format.js';
import { parseDecimalPattern } from './decimal-pattern.js';
import { printfKernel } from './printf.js';
import { parseTemplate, type Template, templateReader, writeByTemplate } from './template.js';

const ONLY_NUMERIC = typeClass<Int64>('NUMERIC', isNumeric, { fromNull: DOUBLE });
const DATETIME = typeClass<Int64>('DATETIME', isDatetime, { fromNull: TIMESTAMP });

const BINARY_WRITERS = new Map<string, (bytes: Uint8Array) => string>([
  ['base64', toBase64],
  ['hex', (bytes) => asBuffer(bytes).toString('hex').toUpperCase()],
  ['utf-8', (bytes) => decodeText(bytes, 'utf-8')],
]);

/** An exact number with its scale. A FLOAT or DOUBLE stays as it is. */
function scaled(number: Int64, type: SqlType): Decimal | number {
  if (isFloating(type)) return number as number;
  return { unscaled: BigInt(number), scale: type.kind === 'decimal' ? type.scale : 0 };
}

/** A NULL format makes every result NULL, so any template does for it. Spark's type is then DECIMAL(10,0). */
function templateOf(call: CallSite): Template {
  return parseTemplate(String(requireConstant(call, 1) ?? '9999999999'));
}

function toNumber(lenient: boolean): Signature<ScalarBinding> {
  return generic([STRING, STRING], 'DECIMAL', (call) => {
    const template = templateOf(call);
    if (template.precision > MAX_PRECISION) {
      const reason = `The format has ${template.precision} digits, and a DECIMAL holds at most ${MAX_PRECISION}.`;
      throw queryError('DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION', reason);
    }
    const read = templateReader(template);
    return {
      returns: decimalType(template.precision, template.scale),
      kernel: lenient ? orNull(read) : read,
    };
  });
}

export const formatFunctions: readonly Definition[] = [
  scalar({
    name: 'format_string',
    aliases: ['printf'],
    parameters: ['format', 'value'],
    summary:
      "Fills in a format as Java's Formatter does: %s for any value, %d for a whole number, %.2f for a DOUBLE.",
    examples: [["format_string('%s: %05d', 'id', 42)", '"id: 00042"']],
    signatures: [
      prepared([STRING, rest(nullable(ANY))], STRING, (call) =>
        printfKernel(call.types.slice(1), call.settings),
      ),
    ],
  }),
  scalar({
    name: 'format_number',
    parameters: ['number', 'format'],
    summary:
      "A number with commas and that many fraction digits, or in a pattern of Java's DecimalFormat. Ties round to even.",
    examples: [
      ['format_number(1234.567, 2)', '"1,234.57"'],
      ["format_number(0.256, '0.0%')", '"25.6%"'],
    ],
    signatures: [
      prepared([ONLY_NUMERIC, exactly(INT)], STRING, ({ types: [type] }) => {
        const patternFor = rememberLast(patternWithPlaces);
        return (number, places) =>
          places < 0 ? null : writeByPattern(patternFor(places), scaled(number, type));
      }),
      prepared([ONLY_NUMERIC, exactly(STRING)], STRING, ({ types: [type] }) => {
        const patternFor = rememberLast((text: string) =>
          text ? parseDecimalPattern(text) : patternWithPlaces(0),
        );
        return (number, pattern) => writeByPattern(patternFor(pattern), scaled(number, type));
      }),
    ],
  }),
  scalar({
    name: 'to_char',
    aliases: ['to_varchar'],
    parameters: ['value', 'format'],
    summary:
      "A number in a format of to_number (as #s where it does not fit), a date or time in a pattern of date_format, or BINARY as 'hex', 'base64' or 'utf-8'.",
    examples: [
      ["to_char(1234.5, '$9,999.00')", '"$1,234.50"'],
      ["to_char(DATE '2024-02-29', 'd MMM')", '"29 Feb"'],
    ],
    signatures: [
      generic([NUMERIC, STRING], STRING, (call) => {
        const template = templateOf(call);
        const type = nearestDecimal(call.types[0]);
        return {
          returns: STRING,
          casts: [type],
          kernel: (unscaled) => writeByTemplate(template, { unscaled: BigInt(unscaled), scale: type.scale }),
        };
      }),
      generic([DATETIME, STRING], STRING, (call) => ({
        returns: STRING,
        casts: [TIMESTAMP],
        kernel: timestampWriter(call),
      })),
      prepared([exactly(BINARY), STRING], STRING, (call) => {
        const format = String(requireConstant(call, 1));
        const write = BINARY_WRITERS.get(format.toLowerCase());
        if (write) return write;
        const reason = `${call.name} writes BINARY as 'hex', 'base64' or 'utf-8', not as ${quoted(format)}.`;
        throw queryError('INVALID_PARAMETER_VALUE', reason);
      }),
    ],
  }),
  scalar({
    name: 'to_number',
    parameters: ['text', 'format'],
    summary:
      'Reads a DECIMAL by a format: 9 is an optional digit and 0 a required one, with commas, a point, $, S for a sign, MI for a minus and PR for angle brackets.',
    examples: [["to_number('$1,234.50-', '$9,999.99MI')", '-1234.50']],
    signatures: [toNumber(false)],
  }),
  scalar({
    name: 'try_to_number',
    parameters: ['text', 'format'],
    summary: 'As to_number, but NULL for text that does not fit the format.',
    examples: [["try_to_number('12x', '999')", 'null']],
    signatures: [toNumber(true)],
  }),
];
