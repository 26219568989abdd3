import { isFloating, isIntegral, isNested, isNumeric } from '../../types/traits.js';
import { BIGINT, SMALLINT, type SqlType, type StructType } from '../../types/types.js';
import { exactProduct, fitsInt64 } from '../../values/int64.js';
import { SECOND } from '../../values/time/micros.js';
import type { Int64, List, Value } from '../../values/value.js';
import { STRICT_STRING } from '../array/typing.js';
import { type CallSite, generic, mismatch, scalar } from '../definition.js';
import { ANY, nullable, optional } from '../parameters.js';
import { atomReader, type Reader } from './atoms.js';
import { contentText } from './json-print.js';
import { type JsonLeniency, type JsonNode, JsonNumber, JsonObject, readJson } from './json-tree.js';
import { malformedHandler } from './malformed.js';
import { Options, schemaArgument } from './options.js';
import { hasOnlyTextKeys, variantFrom } from './variant.js';

export const JSON_DIALECT_OPTIONS = [
  'allowNumericLeadingZeros',
  'allowSingleQuotes',
  'allowUnquotedControlChars',
  'allowNonNumericNumbers',
];
const NON_FINITE = /^(?:NaN|[+-]?Infinity|[+-]INF)$/;
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** Makes readers of JSON values. A struct outlives a field that does not fit; an array or map does not. */
class Readers {
  /** Whether a struct has lost a field since this was last cleared. */
  lostField = false;

  constructor(private readonly options: Options) {}

  of(type: SqlType): Reader<JsonNode> {
    if (type.kind === 'variant') return variantFrom;
    const read = this.ofPresent(type);
    return (node) => (node === null ? null : read(node));
  }

  private ofPresent(type: SqlType): Reader<JsonNode> {
    if (type.kind === 'struct') return this.ofStruct(type);
    if (type.kind === 'array') {
      const element = this.of(type.element);
      return (node) => (Array.isArray(node) ? readAll(node, element) : undefined);
    }
    if (type.kind !== 'map') return leafReader(type, this.options);
    const item = this.of(type.value);
    return (node) => {
      if (!(node instanceof JsonObject)) return undefined;
      const values = readAll(node.members, ([, value]) => item(value));
      return values && new Map(node.members.map(([key], index) => [key, values[index]]));
    };
  }

  private ofStruct({ fields }: StructType): Reader<JsonNode> {
    const positions = new Map(fields.map(({ name }, position) => [name, position]));
    const readers = fields.map(({ type }) => this.of(type));
    return (node) => {
      if (!(node instanceof JsonObject)) return undefined;
      const struct: Value[] = fields.map(() => null);
      for (const [key, member] of node.members) {
        const position = positions.get(key);
        if (position === undefined) continue;
        const value = readers[position](member);
        if (value === undefined) this.lostField = true;
        else struct[position] = value;
      }
      return struct;
    };
  }
}

function readAll<Source>(sources: readonly Source[], read: Reader<Source>): List | undefined {
  const values = sources.map(read);
  return values.every((value) => value !== undefined) ? values : undefined;
}

function leafReader(type: SqlType, options: Options): Reader<JsonNode> {
  if (type.kind === 'string') return contentText;
  if (type.kind === 'boolean') return (node) => (typeof node === 'boolean' ? node : undefined);
  if (type.kind === 'void') return () => undefined;
  const [fromText, fromNumber] = [textReader(type, options), numberReader(type, options)];
  return (node) => {
    if (typeof node === 'string') return fromText?.(node);
    return node instanceof JsonNumber ? fromNumber?.(node.text) : undefined;
  };
}

function textReader(type: SqlType, options: Options): Reader<string> | undefined {
  if (isIntegral(type)) return undefined;
  if (type.kind === 'binary') {
    return (text) => (text.length % 4 === 0 && BASE64.test(text) ? Buffer.from(text, 'base64') : undefined);
  }
  const read = atomReader(type, options);
  if (!isFloating(type)) return read;
  const allowed = options.flag('allowNonNumericNumbers', true);
  return (text) => (allowed && NON_FINITE.test(text) ? read(text) : undefined);
}

function numberReader(type: SqlType, options: Options): Reader<string> | undefined {
  if (type.kind === 'timestamp') {
    const readSeconds = atomReader(BIGINT, options);
    return (text) => {
      const seconds = readSeconds(text) as Int64 | undefined;
      const micros = seconds === undefined ? undefined : exactProduct(seconds, SECOND);
      return micros !== undefined && fitsInt64(micros) ? micros : undefined;
    };
  }
  if (type.kind === 'tinyint') {
    // Spark takes a byte with or without a sign, so 255 is -1.
    const readShort = atomReader(SMALLINT, options);
    return (text) => {
      const whole = readShort(text) as number | undefined;
      return whole !== undefined && whole >= -128 && whole <= 255 ? (whole << 24) >> 24 : undefined;
    };
  }
  return isNumeric(type) ? atomReader(type, options) : undefined;
}

export function jsonDialect(options: Options): JsonLeniency {
  return {
    singleQuotes: options.flag('allowSingleQuotes', true),
    controlCharacters: options.flag('allowUnquotedControlChars', false),
    nonFinite: options.flag('allowNonNumericNumbers', true),
    leadingZeros: options.flag('allowNumericLeadingZeros', false),
  };
}

function documentReader(call: CallSite, type: SqlType): (text: string) => Value {
  const options = new Options(call, 2, JSON_DIALECT_OPTIONS);
  const dialect = jsonDialect(options);
  const readers = new Readers(options);
  const [read, onMalformed] = [readers.of(type), malformedHandler(type, options)];
  const takesLoneStruct = type.kind === 'array' && type.element.kind === 'struct';
  return (text) => {
    const root = readJson(text, dialect);
    if (root === undefined) return /^[ \t\r\n]*$/.test(text) ? null : onMalformed(text);
    readers.lostField = false;
    const value = read(takesLoneStruct && root instanceof JsonObject ? [root] : root);
    return value === undefined || value === null || readers.lostField ? onMalformed(text, value) : value;
  };
}

export const fromJson = scalar({
  name: 'from_json',
  parameters: ['json', 'schema', 'options'],
  summary:
    "JSON text as a value of a schema. What does not fit is NULL, or an error with the `mode` 'FAILFAST'.",
  examples: [
    [`from_json('{"id": 7, "tags": ["a"]}', 'id INT, tags ARRAY<STRING>')`, '{"id":7,"tags":["a"]}'],
    [`from_json('{"on": "29/02/2024"}', 'on DATE', map('dateFormat', 'dd/MM/yyyy'))`, '{"on":"2024-02-29"}'],
  ],
  signatures: [
    generic([STRICT_STRING, nullable(ANY), optional(ANY)], "the schema's type", (call) => {
      const returns = schemaArgument(call, 1);
      if (!isNested(returns) && returns.kind !== 'variant') {
        throw mismatch(call, 'the schema of a struct, an array, a map or a VARIANT');
      }
      if (!hasOnlyTextKeys(returns)) throw mismatch(call, 'a schema whose maps have STRING keys');
      return { returns, passed: 1, kernel: documentReader(call, returns) };
    }),
  ],
});
