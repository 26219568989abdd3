import { innerTypes } from '../../types/traits.js';
import { type SqlType, STRING, VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import type { List, Present, SqlMap, Value } from '../../values/value.js';
import { VARIANT_OBJECT } from '../../values/variant.js';
import { generic, mismatch, scalar } from '../definition.js';
import { ANY, optional } from '../parameters.js';
import { atomPrinter } from './atoms.js';
import { CsvDialect, DIALECT_OPTIONS } from './csv-dialect.js';
import { Options } from './options.js';

type Printer<Operand = Present> = (value: Operand) => string;

function bytesText(bytes: Uint8Array): string {
  return `[${Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join(' ')}]`;
}

/** Prints a part of a nested value, after a space unless it is the first. A NULL is left blank. */
function partPrinter(type: SqlType, options: Options): (part: Value, index: number) => string {
  const [print, nullText] = [fieldPrinter(type, options), options.text('nullValue')];
  return (part, index) => {
    if (part === null) return nullText ? ` ${nullText}` : '';
    return index > 0 ? ` ${print(part)}` : print(part);
  };
}

function fieldPrinter(type: SqlType, options: Options): Printer {
  const parts = innerTypes(type).map((part) => partPrinter(part, options));
  switch (type.kind) {
    case 'array':
      return (array) => `[${(array as List).map(parts[0]).join(',')}]`;
    case 'struct':
      return (struct) => `{${(struct as List).map((part, index) => parts[index](part, index)).join(',')}}`;
    case 'map': {
      const entry = ([key, value]: List, index: number): string =>
        `${parts[0](key, index)} ->${parts[1](value, 1)}`;
      return (map) => `{${Array.from(map as SqlMap, entry).join(',')}}`;
    }
    case 'binary':
      return bytesText as Printer;
    case 'variant':
      return plainTextFor(type, options.settings);
    default:
      return atomPrinter(type, options);
  }
}

/** Joins printed fields. As in Spark, a record with no text at all is NULL. */
function recordWriter(options: Options): (fields: readonly (string | null)[]) => string | null {
  const dialect = new CsvDialect(options, 'writing');
  const [nullText, emptyText] = [options.text('nullValue') ?? '', options.text('emptyValue') ?? '""'];
  const quotesAll = options.flag('quoteAll', false);
  const spell = (field: string | null, index: number): string => {
    const text = field === null ? nullText : dialect.trimmed(field);
    if (field !== null && text === '') return emptyText;
    const passesForComment = index === 0 && text.startsWith('#');
    return quotesAll || passesForComment || dialect.needsQuotes(text) ? dialect.inQuotes(text) : text;
  };
  return (fields) => fields.map(spell).join(dialect.separator) || null;
}

export const toCsv = scalar({
  name: 'to_csv',
  parameters: ['struct', 'options'],
  summary: "A struct's fields as one record of CSV.",
  examples: [["to_csv(struct(7, 'pear', NULL))", '"7,pear,"']],
  signatures: [
    generic([ANY, optional(ANY)], STRING, (call) => {
      const [type] = call.types;
      if (!['struct', 'variant', 'void'].includes(type.kind)) throw mismatch(call, 'a struct');
      const options = new Options(call, 1, [...DIALECT_OPTIONS, 'quoteAll']);
      const write = recordWriter(options);
      const untyped = type.kind === 'variant';
      const printers = (untyped ? [VARIANT] : innerTypes(type)).map((field) => fieldPrinter(field, options));
      const print = (value: Value, index: number): string | null =>
        value === null ? null : printers[untyped ? 0 : index](value);
      return {
        returns: STRING,
        casts: [untyped ? VARIANT_OBJECT : undefined],
        passed: 1,
        kernel: (record) => write(Array.from((record as List | SqlMap).values(), print)),
      };
    }),
  ],
});
