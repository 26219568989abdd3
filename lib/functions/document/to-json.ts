import { innerTypes, isNested, isNumeric, isText } from '../../types/traits.js';
import { type SqlType, STRING, type StructType } from '../../types/types.js';
import { printerFor } from '../../values/cast/index.js';
import { jsonTextFor, plainTextFor } from '../../values/json/write.js';
import type { List, Present, Settings, SqlMap, Value } from '../../values/value.js';
import { generic, mismatch, scalar } from '../definition.js';
import { ANY, optional } from '../parameters.js';
import { atomPrinter } from './atoms.js';
import { indented, jsonNumber, jsonString } from './json-print.js';
import { readJson } from './json-tree.js';
import { Options } from './options.js';

type Writer<Operand = Present> = (value: Operand) => string;

function nullableWriter(type: SqlType, options: Options): Writer<Value> {
  const write = writerFor(type, options);
  return (value) => (value === null ? 'null' : write(value));
}

function writerFor(type: SqlType, options: Options): Writer {
  switch (type.kind) {
    case 'array': {
      const element = nullableWriter(type.element, options);
      return (array) => `[${(array as List).map(element).join(',')}]`;
    }
    case 'map': {
      const [keyText, item] = [keyPrinter(type.key, options.settings), nullableWriter(type.value, options)];
      const member = ([key, value]: [Present, Value]): string => `${jsonString(keyText(key))}:${item(value)}`;
      return (map) => `{${Array.from(map as SqlMap, member).join(',')}}`;
    }
    case 'struct':
      return structWriter(type, options) as Writer;
    case 'variant':
    case 'binary':
    case 'boolean':
      return jsonTextFor(type, options.settings);
    default: {
      const [print, asJson] = [atomPrinter(type, options), isNumeric(type) ? jsonNumber : jsonString];
      return (value) => asJson(print(value));
    }
  }
}

function structWriter({ fields }: StructType, options: Options): Writer<List> {
  const keepsNulls = !options.flag('ignoreNullFields', true);
  const keys = fields.map(({ name }) => `${jsonString(name)}:`);
  const writers = fields.map(({ type }) => nullableWriter(type, options));
  return (struct) => {
    let members = '';
    for (const [index, value] of struct.entries()) {
      if (value !== null || keepsNulls) members += `${members && ','}${keys[index]}${writers[index](value)}`;
    }
    return `{${members}}`;
  };
}

/** Spark writes a key in its inner form: a date as a count of days, and a struct as `[1,a]`. */
function keyPrinter(type: SqlType, settings: Settings): Writer {
  if (isText(type) || isNumeric(type)) return printerFor(type, settings);
  if (type.kind === 'variant' || type.kind === 'binary') return plainTextFor(type, settings);
  if (!isNested(type)) return String;
  const printers = innerTypes(type).map((part) => keyPrinter(part, settings));
  const partText = (part: Value, index: number): string =>
    part === null ? 'null' : printers[type.kind === 'struct' ? index : 0](part);
  return (parts) => `[${(parts as List).map(partText).join(',')}]`;
}

export const toJson = scalar({
  name: 'to_json',
  parameters: ['value', 'options'],
  summary: "A struct, array, map or VARIANT as JSON text. A struct's NULL fields are left out.",
  examples: [
    ["to_json(named_struct('id', 7, 'note', NULL))", '"{\\"id\\":7}"'],
    ["to_json(array(DATE '2024-02-29'), map('dateFormat', 'd MMM'))", '"[\\"29 Feb\\"]"'],
  ],
  signatures: [
    generic([ANY, optional(ANY)], STRING, (call) => {
      const [type] = call.types;
      if (!isNested(type) && type.kind !== 'variant' && type.kind !== 'void') {
        throw mismatch(call, 'a struct, an array, a map or a VARIANT');
      }
      const options = new Options(call, 1, ['ignoreNullFields', 'pretty']);
      const write = writerFor(type, options);
      const writePretty: Writer = (value) => {
        const json = write(value);
        const tree = readJson(json);
        return tree === undefined ? json : indented(tree);
      };
      return { returns: STRING, passed: 1, kernel: options.flag('pretty', false) ? writePretty : write };
    }),
  ],
});
