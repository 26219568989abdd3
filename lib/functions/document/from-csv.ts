import { queryError } from '../../errors/error.js';
import { isFloating, isIntegral, isNested, typeLabel } from '../../types/traits.js';
import type { SqlType, StructType } from '../../types/types.js';
import { numberSpelledBy } from '../../values/spelled.js';
import type { Value } from '../../values/value.js';
import { STRICT_STRING } from '../array/typing.js';
import { generic, scalar } from '../definition.js';
import { ANY, nullable, optional } from '../parameters.js';
import { atomReader, type Reader } from './atoms.js';
import { CsvDialect, DIALECT_OPTIONS } from './csv-dialect.js';
import { corruptFieldIn, malformedHandler } from './malformed.js';
import { Options, schemaArgument } from './options.js';

const BOOLEAN = /^(?:true|false)$/i;
const FLOATING = /\d|^(?:NaN|-?Inf)$|Infinity/;

/** The spellings that Spark takes here, where they are fewer than those that a cast takes. */
function spellingsOf(type: SqlType): RegExp | undefined {
  if (isIntegral(type)) return /^[+-]?\d+$/;
  if (type.kind === 'boolean') return BOOLEAN;
  return isFloating(type) ? FLOATING : undefined;
}

export function fieldReader(type: SqlType, options: Options): Reader<string> {
  if (isNested(type) || type.kind === 'void') {
    throw queryError('UNSUPPORTED_DATATYPE', `A field of CSV cannot be read as ${typeLabel(type)}.`, {
      hint: 'Read it as a STRING, and pass that to from_json.',
    });
  }
  if (type.kind === 'variant')
    return (text) =>
      numberSpelledBy(text, false) ?? (BOOLEAN.test(text) ? text.toLowerCase() === 'true' : text);
  const [spellings, read] = [spellingsOf(type), atomReader(type, options)];
  return spellings ? (text) => (spellings.test(text) ? read(text) : undefined) : read;
}

function recordReader(type: StructType, options: Options): (text: string) => Value {
  const dialect = new CsvDialect(options, 'reading');
  const [nullText, emptyText] = [options.text('nullValue') ?? '', options.text('emptyValue') ?? ''];
  const [corruptField, onMalformed] = [corruptFieldIn(type, options), malformedHandler(type, options)];
  const readers = type.fields
    .filter((_, index) => index !== corruptField)
    .map((field) => fieldReader(field.type, options));
  return (text) => {
    const fields = dialect.split(text).map((field) => (field === '' ? emptyText : field));
    const values = readers.map((read, index) => {
      const field = fields[index] ?? nullText;
      return field === nullText ? null : read(field);
    });
    const struct = values.map((value) => value ?? null);
    if (corruptField >= 0) struct.splice(corruptField, 0, null);
    return fields.length === readers.length && !values.includes(undefined)
      ? struct
      : onMalformed(text, struct);
  };
}

export const fromCsv = scalar({
  name: 'from_csv',
  parameters: ['csv', 'schema', 'options'],
  summary:
    "One record of CSV as a struct. What does not fit is NULL, or an error with the `mode` 'FAILFAST'.",
  examples: [["from_csv('7;pear', 'id INT, name STRING', map('sep', ';'))", '{"id":7,"name":"pear"}']],
  signatures: [
    generic([STRICT_STRING, nullable(ANY), optional(ANY)], 'STRUCT', (call) => {
      const returns = schemaArgument(call, 1);
      if (returns.kind !== 'struct') {
        throw queryError(
          'INVALID_SCHEMA',
          `The schema of from_csv must list fields, but it is ${typeLabel(returns)}.`,
        );
      }
      return { returns, passed: 1, kernel: recordReader(returns, new Options(call, 2, DIALECT_OPTIONS)) };
    }),
  ],
});
