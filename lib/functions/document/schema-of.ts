/** The types that Spark infers from a sample of JSON or CSV, and those that VARIANTs hold, as DDL. */
import { quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import type { Aggregator } from '../../tree/kernels.js';
import { printName, printType } from '../../tree/print-literal.js';
import { asDecimalType, commonType } from '../../types/coercion.js';
import { isDatetime, isIntegral, isNumeric, sameType, typeLabel } from '../../types/traits.js';
import {
  arrayType,
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimalType,
  type Field,
  INT,
  MAX_PRECISION,
  type SqlType,
  STRING,
  structType,
  TIMESTAMP,
  VARIANT,
  VOID,
} from '../../types/types.js';
import { type Decimal, parseDecimal } from '../../values/decimal.js';
import { fitsInt64 } from '../../values/int64.js';
import type { Variant } from '../../values/value.js';
import { arrayIn, objectIn, ownType, ownValue } from '../../values/variant.js';
import { aggregate } from '../aggregate/define.js';
import {
  aggregating,
  type CallSite,
  type Definition,
  fixed,
  generic,
  requirePresent,
  type ScalarDefinition,
  scalar,
} from '../definition.js';
import { ANY, exactly, nullable, optional } from '../parameters.js';
import { atomReader } from './atoms.js';
import { CsvDialect, DIALECT_OPTIONS } from './csv-dialect.js';
import { fieldReader } from './from-csv.js';
import { JSON_DIALECT_OPTIONS, jsonDialect } from './from-json.js';
import { type JsonNode, JsonNumber, readJson } from './json-tree.js';
import { Options } from './options.js';
import { precisionOf } from './variant.js';

/** Fields are in the order of their names' UTF-16 units. */
function sortedStruct(fields: Field[]): SqlType {
  return structType(
    fields.sort(({ name: left }, { name: right }) => Number(left > right) - Number(left < right)),
  );
}

/** The type that holds values of both, which for unlike kinds is `otherwise`. */
function merged(left: SqlType, right: SqlType, otherwise: SqlType): SqlType {
  if (left.kind === 'void' || right.kind === 'void') return left.kind === 'void' ? right : left;
  if (left.kind === 'array' && right.kind === 'array')
    return arrayType(merged(left.element, right.element, otherwise));
  if (left.kind === 'struct' && right.kind === 'struct') {
    const types = new Map<string, SqlType>();
    for (const { name, type } of [...left.fields, ...right.fields])
      types.set(name, merged(types.get(name) ?? VOID, type, otherwise));
    return sortedStruct(Array.from(types, ([name, type]) => ({ name, type })));
  }
  if (sameType(left, right)) return left;
  if (isNumeric(left) && isNumeric(right)) return widerNumber(left, right);
  return (isDatetime(left) && isDatetime(right) && commonType(left, right)) || otherwise;
}

function widerNumber(left: SqlType, right: SqlType): SqlType {
  const [first, second] = [asDecimalType(left), asDecimalType(right)];
  if (!first || !second) return [left, right].some(isIntegral) ? (first ? right : left) : DOUBLE;
  const scale = Math.max(first.scale, second.scale);
  return decimalOrDouble(
    Math.max(first.precision - first.scale, second.precision - second.scale) + scale,
    scale,
  );
}

function decimalOrDouble(precision: number, scale: number): SqlType {
  return precision > MAX_PRECISION || scale < 0 ? DOUBLE : decimalType(precision, scale);
}

const typeOfDecimal = (number: Decimal): SqlType => decimalOrDouble(precisionOf(number), number.scale);

function arrayOf(elements: readonly SqlType[], otherwise: SqlType): SqlType {
  return arrayType(elements.reduce((common, type) => merged(common, type, otherwise), VOID));
}

function jsonInference(options: Options): (node: JsonNode) => SqlType {
  const [asText, prefersDecimal, infersTime] = ['primitivesAsString', 'prefersDecimal', 'inferTimestamp'].map(
    (name) => options.flag(name, false),
  );
  const readTime = atomReader(TIMESTAMP, options);

  function ofText(text: string): SqlType {
    if (text === '') return VOID;
    const number = prefersDecimal && parseDecimal(text.replaceAll(',', ''));
    if (number) return typeOfDecimal(number);
    return infersTime && readTime(text) !== undefined ? TIMESTAMP : STRING;
  }

  function ofNumber({ text, isWhole }: JsonNumber): SqlType {
    if (isWhole && fitsInt64(BigInt(text))) return BIGINT;
    const exact = (isWhole || prefersDecimal) && parseDecimal(text);
    return exact ? typeOfDecimal(exact) : DOUBLE;
  }

  return function infer(node): SqlType {
    if (node === null) return VOID;
    if (typeof node === 'string') return ofText(node);
    if (typeof node === 'boolean') return asText ? STRING : BOOLEAN;
    if (node instanceof JsonNumber) return asText ? STRING : ofNumber(node);
    if (Array.isArray(node)) return arrayOf(node.map(infer), STRING);
    return sortedStruct(node.members.map(([name, member]) => ({ name, type: infer(member) })));
  };
}

/** Leaves out structs with no fields. What was only ever null is a STRING, or is left out too. */
function settled(type: SqlType, dropsNulls: boolean): SqlType | undefined {
  if (type.kind === 'void') return dropsNulls ? undefined : STRING;
  if (type.kind === 'array') {
    const element = settled(type.element, dropsNulls);
    return element && arrayType(element);
  }
  if (type.kind !== 'struct') return type;
  const fields = type.fields.flatMap(({ name, type: given }) => {
    const kept = settled(given, dropsNulls);
    return kept ? { name, type: kept } : [];
  });
  return fields.length > 0 ? structType(fields) : undefined;
}

function typeOfJson(text: string, call: CallSite): SqlType {
  const own = ['primitivesAsString', 'prefersDecimal', 'inferTimestamp', 'dropFieldIfAllNull'];
  const options = new Options(call, 1, [...JSON_DIALECT_OPTIONS, ...own]);
  const root = text.trim() === '' ? null : readJson(text, jsonDialect(options));
  if (root === undefined)
    throw queryError('MALFORMED_RECORD_IN_PARSING', `The text ${quoted(text)} is not valid JSON.`);
  const type = jsonInference(options)(root);
  const empty = { array: arrayType(structType([])), struct: structType([]) }[type.kind as string];
  return settled(type, options.flag('dropFieldIfAllNull', false)) ?? empty ?? STRING;
}

function typeOfCsv(text: string, call: CallSite): SqlType {
  const options = new Options(call, 1, [...DIALECT_OPTIONS, 'preferDate']);
  const reads = (type: SqlType, cell: string): boolean => fieldReader(type, options)(cell) !== undefined;

  function infer(cell: string | null): SqlType {
    if (!cell || cell === options.text('nullValue')) return STRING;
    if (reads(BIGINT, cell)) return reads(INT, cell) ? INT : BIGINT;
    if (/^[+-]?\d+\.?$/.test(cell)) return typeOfDecimal(parseDecimal(cell) as Decimal);
    const mayBeDate =
      options.flag('preferDate', true) && (options.pattern(DATE) || /^\d{4}-\d\d-\d\d$/.test(cell));
    return (
      [DOUBLE, ...(mayBeDate ? [DATE] : []), TIMESTAMP, BOOLEAN].find((type) => reads(type, cell)) ?? STRING
    );
  }

  const cells = new CsvDialect(options, 'reading').split(text);
  return structType(cells.map((cell, index) => ({ name: `_c${index}`, type: infer(cell) })));
}

function ofSample(infer: (text: string, call: CallSite) => SqlType): ScalarDefinition['signatures'] {
  return [
    generic([nullable(exactly(STRING)), optional(ANY)], STRING, (call) => {
      const ddl = printType(infer(requirePresent(call, 0) as string, call));
      return { returns: STRING, passed: 0, kernel: () => ddl };
    }),
  ];
}

/** An object's type is a struct. */
function typeHeldBy(variant: Variant | null): SqlType {
  if (variant === null) return VOID;
  const [type, array, object] = [ownType(variant), arrayIn(variant), objectIn(variant)];
  if (array) return arrayOf(array.map(typeHeldBy), VARIANT);
  if (object)
    return sortedStruct(Array.from(object, ([name, member]) => ({ name, type: typeHeldBy(member) })));
  if (type.kind !== 'decimal') return isIntegral(type) ? BIGINT : type.kind === 'cell' ? STRING : type;
  let [unscaled, scale] = [BigInt(ownValue(variant) as bigint), type.scale];
  for (; scale > 0 && unscaled % 10n === 0n; scale--) unscaled /= 10n;
  return typeOfDecimal({ unscaled, scale });
}

function printHeld(type: SqlType): string {
  if (type.kind === 'array') return `ARRAY<${printHeld(type.element)}>`;
  if (type.kind !== 'struct') return typeLabel(type);
  return `OBJECT<${type.fields.map((field) => `${printName(field.name)}: ${printHeld(field.type)}`).join(', ')}>`;
}

const mergedHeld: Aggregator<SqlType, [Variant]> = {
  init: () => VOID,
  update: (type, variant) => merged(type, typeHeldBy(variant), VARIANT),
  merge: (type, later) => merged(type, later, VARIANT),
  finish: printHeld,
};

export const schemaFunctions: readonly Definition[] = [
  scalar({
    name: 'schema_of_json',
    parameters: ['json', 'options'],
    summary: 'The schema of a constant sample of JSON, as from_json takes it.',
    examples: [[`schema_of_json('{"id": 7, "tags": ["a"]}')`, '"STRUCT<id: BIGINT, tags: ARRAY<STRING>>"']],
    signatures: ofSample(typeOfJson),
  }),
  scalar({
    name: 'schema_of_csv',
    parameters: ['csv', 'options'],
    summary: 'The schema of a constant record of CSV, as from_csv takes it.',
    examples: [["schema_of_csv('7,pear')", '"STRUCT<_c0: INT, _c1: STRING>"']],
    signatures: ofSample(typeOfCsv),
  }),
  scalar({
    name: 'schema_of_variant',
    parameters: ['variant'],
    summary: 'The type of what a VARIANT, such as a field of untyped JSON, holds.',
    examples: [[`schema_of_variant(parse_json('{"a": [1, 2]}'))`, '"OBJECT<a: ARRAY<BIGINT>>"']],
    signatures: [fixed([exactly(VARIANT)], STRING, (variant) => printHeld(typeHeldBy(variant)))],
  }),
  aggregate({
    name: 'schema_of_variant_agg',
    parameters: ['variant'],
    summary: 'The type that covers what all the VARIANTs hold. Where their kinds differ, it is VARIANT.',
    examples: [
      [
        `schema_of_variant_agg(parse_json(x)) FROM VALUES ('{"a": 1}'), ('{"b": true}') AS t(x)`,
        '"OBJECT<a: BIGINT, b: BOOLEAN>"',
      ],
    ],
    signatures: [
      aggregating([exactly(VARIANT)], STRING, () => ({ returns: STRING, aggregator: mergedHeld })),
    ],
  }),
];
