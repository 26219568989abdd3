import { quoted } from '../../../errors/display.js';
import { rowError } from '../../../errors/error.js';
import { checkValueSize } from '../../../errors/limits.js';
import { isFloating, isUntyped, typeLabel } from '../../../types/traits.js';
import { DOUBLE, INT, NUMBER, type SqlType, STRING } from '../../../types/types.js';
import { type CastKernel, castKernel } from '../../../values/cast/index.js';
import type { Int64, List, Present, Settings, SqlMap, Value, Variant } from '../../../values/value.js';
import { ownType, ownValue } from '../../../values/variant.js';
import { rememberLast } from '../../definition.js';
import { writeFloating, writeWhole } from './printf-number.js';
import { parsePrintf, type Specifier } from './printf-parse.js';

/** Writes one specifier from a row's arguments. */
type Writer = (values: readonly Value[]) => string;

/** Spark hands Java its inner values, so a date or an interval is a whole number here. */
const WHOLE_BITS: Partial<Record<SqlType['kind'], number>> = {
  tinyint: 8,
  smallint: 16,
  int: 32,
  date: 32,
  yearMonth: 32,
  bigint: 64,
  timestamp: 64,
  timestamp_ntz: 64,
  dayTime: 64,
};

/** The kernel of format_string, for arguments of these types after the format. */
export function printfKernel(
  types: readonly SqlType[],
  settings: Settings,
): (format: string, ...values: Value[]) => string {
  const writersFor = rememberLast((format: string) =>
    parsePrintf(format).map((part) =>
      typeof part === 'string' ? () => part : writerFor(part, types, settings),
    ),
  );
  return (format, ...values) => {
    let result = '';
    for (const write of writersFor(format)) {
      result += write(values);
      checkValueSize(result.length, 'characters', 'format_string');
    }
    return result;
  };
}

function writerFor(specifier: Specifier, types: readonly SqlType[], settings: Settings): Writer {
  const { argument, conversion, flags, width, precision, upperCase } = specifier;
  const finish = (text: string): string => {
    const cased = upperCase ? text.toUpperCase() : text;
    return flags.includes('-') ? cased.padEnd(width) : cased.padStart(width);
  };
  if (argument === undefined) return () => finish(conversion === 'n' ? '\n' : '%');
  if (argument >= types.length) {
    throw rowError(
      'INVALID_PARAMETER_VALUE',
      `No argument is left for ${quoted(specifier.text)} in the format.`,
    );
  }
  const convert = converterFor(specifier, types[argument], settings);
  const forNull = (conversion === 'b' ? 'false' : 'null').slice(0, precision);
  return (values) => {
    const value = values[argument];
    return finish(value === null ? forNull : convert(value));
  };
}

function converterFor(specifier: Specifier, type: SqlType, settings: Settings): (value: Present) => string {
  const { conversion, precision } = specifier;
  const bits = WHOLE_BITS[type.kind];
  if (conversion === 's') {
    const write = javaText(type, settings);
    return (value) => write(value).slice(0, precision);
  }
  if (conversion === 'b') return (value) => String(value !== false).slice(0, precision);
  if (isUntyped(type)) return untypedConverter(specifier, type, settings);
  if ('efg'.includes(conversion) && isFloating(type))
    return (value) => writeFloating(specifier, value as number);
  if ('dox'.includes(conversion) && bits) return (value) => writeWhole(specifier, value as Int64, bits);
  if (conversion === 'c' && bits && bits <= 32) return (value) => characterOf(value as number);
  const wanted = 'efg'.includes(conversion) ? DOUBLE : INT;
  return () => {
    throw rowError(
      'INVALID_PARAMETER_VALUE',
      `${quoted(specifier.text)} cannot write a ${typeLabel(type)}.`,
      {
        hint: `Cast the argument to ${typeLabel(wanted)}, or write it with %s.`,
      },
    );
  };
}

/** JSON and CSV write the same column as 3 and as 2.5, so `%f` takes both. `%d` never drops a fraction. */
function untypedConverter(
  specifier: Specifier,
  type: SqlType,
  settings: Settings,
): (value: Present) => string {
  const toNumber = castKernel(type, NUMBER, settings) as CastKernel;
  const toDouble = castKernel(NUMBER, DOUBLE, settings) as CastKernel;
  const converterOf = rememberLast((own: SqlType) => converterFor(specifier, own, settings));
  return (value) => {
    const number = toNumber(value) as Variant | null;
    if (number === null) return 'null';
    if ('efg'.includes(specifier.conversion)) return writeFloating(specifier, toDouble(number) as number);
    return converterOf(ownType(number))(ownValue(number) as Present);
  };
}

function characterOf(codePoint: number): string {
  if (codePoint >= 0 && codePoint <= 0x10ffff) return String.fromCodePoint(codePoint);
  throw rowError('INVALID_PARAMETER_VALUE', `%c cannot write ${codePoint}, which is no code point.`);
}

/** What Java's `toString` gives for Spark's inner value. */
function javaText(type: SqlType, settings: Settings): (value: Value) => string {
  const listOf = (element: SqlType): ((values: Iterable<Value>) => string) => {
    const write = javaText(element, settings);
    return (values) => `[${Array.from(values, write).join(',')}]`;
  };
  let write: (value: Present) => Value;
  if (type.kind === 'array') write = listOf(type.element) as typeof write;
  else if (type.kind === 'map') {
    const [keys, values] = [listOf(type.key), listOf(type.value)];
    write = (map) => `keys: ${keys((map as SqlMap).keys())}, values: ${values((map as SqlMap).values())}`;
  } else if (type.kind === 'struct') {
    const fields = type.fields.map((field) => javaText(field.type, settings));
    write = (struct) => `[${(struct as List).map((value, index) => fields[index](value)).join(',')}]`;
  } else write = WHOLE_BITS[type.kind] ? String : (castKernel(type, STRING, settings) as CastKernel);
  return (value) => String(value === null ? null : write(value));
}
