import { excerpt, quoted } from '../errors/display.js';
import { orNull, rowError, type SqlxError } from '../errors/error.js';
import { isDatetime, isIntegral, isNested, isNumeric, isText, sameType, typeLabel } from '../types/traits.js';
import { type IntegralKind, type MapType, type SqlType, STRING, VARIANT } from '../types/types.js';
import { castKernel } from './cast/index.js';
import { INTEGRAL_BITS } from './cast/numeric.js';
import { parseDecimal, powerOfTen } from './decimal.js';
import { toInt64 } from './int64.js';
import { parseJson } from './json/parse.js';
import { plainTextFor } from './json/write.js';
import { variantAsDouble } from './order.js';
import { withDecimalPoint } from './spelled.js';
import type { Int64, Present, Settings, Value, Variant } from './value.js';
import { arrayIn, holdsNumber, objectIn, ownType, ownValue, textIn, variantField } from './variant.js';

/** Gives undefined for a value that is not of the type. */
type Reading<Input> = (input: Input) => Value | undefined;

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const HINT = 'Declare a type that holds it, or VARIANT to take any value.';

/**
 * Reads untyped input as the type that a schema declares. It is stricter than a cast, which would
 * turn 2.5 into 2 and 7 into true, and it reads back all that the writers write.
 */
export function declaredReader(type: SqlType, settings: Settings): (variant: Variant) => Value {
  if (sameType(type, VARIANT)) return (variant) => variant;
  const fromValue = valueReading(type, settings);
  const fromText = textReading(type, settings, fromValue);
  return (variant) => {
    if (ownValue(variant) === null) return null;
    const text = textIn(variant);
    const value = text === undefined ? fromValue(variant) : fromText(text);
    if (value !== undefined) return value;
    const shown = text === undefined ? excerpt(plainTextFor(VARIANT, settings)(variant)) : quoted(text);
    const reason = `The value ${shown} does not fit the declared type ${typeLabel(type)}.`;
    throw rowError('CAST_INVALID_INPUT', reason, { hint: HINT });
  };
}

function textReading(type: SqlType, settings: Settings, fromValue: Reading<Variant>): Reading<string> {
  if (isText(type)) return (text) => text;
  if (type.kind === 'binary') return decodeBase64;
  if (isNested(type)) {
    const tryParse = orNull(parseJson);
    return (text) => {
      const parsed = tryParse(text);
      return parsed === null ? undefined : fromValue(parsed);
    };
  }
  const cast = castFrom(STRING, type, settings);
  if (!settings.decimalComma || !isNumeric(type)) return cast;
  return (text) => cast(withDecimalPoint(text));
}

function valueReading(type: SqlType, settings: Settings): Reading<Variant> {
  const spell = plainTextFor(VARIANT, settings);
  const nullable = (of: SqlType): ((variant: Variant | null) => Value) => {
    const read = declaredReader(of, settings);
    return (variant) => (variant === null ? null : read(variant));
  };
  if (isIntegral(type)) return integralReading(type, spell);
  switch (type.kind) {
    case 'string':
    case 'cell':
      return spell;
    case 'double':
      return (variant) => (holdsNumber(variant) ? variantAsDouble(variant) : undefined);
    case 'float':
    case 'decimal': {
      // By way of its spelling, a DECIMAL keeps the digits that a DOUBLE would lose.
      const cast = castFrom(STRING, type, settings);
      return (variant) => {
        if (!holdsNumber(variant)) return undefined;
        const value = cast(spell(variant));
        const isInfinite = value === Infinity || value === -Infinity;
        if (isInfinite && Number.isFinite(variantAsDouble(variant))) throw overflow(spell(variant), type);
        return value;
      };
    }
    case 'array': {
      const element = nullable(type.element);
      return (variant) => arrayIn(variant)?.map(element);
    }
    case 'struct': {
      const fields = type.fields.map((field) => ({ name: field.name, read: nullable(field.type) }));
      return (variant) =>
        objectIn(variant) && fields.map(({ name, read }) => read(variantField(variant, name)));
    }
    case 'map':
      return mapReading(type, nullable);
    default:
      return (variant) => {
        const [own, value] = [ownType(variant), ownValue(variant) as Present];
        if (sameType(own, type)) return value;
        // As in Spark, a whole number is a TIMESTAMP's seconds since 1970.
        const isEpoch = type.kind === 'timestamp' && isIntegral(own);
        const isAlike = own.kind === type.kind || (isDatetime(own) && isDatetime(type));
        return isEpoch || isAlike ? castFrom(own, type, settings)(value) : undefined;
      };
  }
}

function integralReading(
  type: SqlType & { kind: IntegralKind },
  spell: (variant: Variant) => string,
): Reading<Variant> {
  const limit = 2 ** (INTEGRAL_BITS[type.kind] - 1);
  return (variant) => {
    if (!holdsNumber(variant)) return undefined;
    const isExact = typeof variant === 'bigint' || Number.isSafeInteger(variant);
    // This test comes first to keep an exponent such as 1e999999999 from being worked out.
    if (!isExact && Math.abs(variantAsDouble(variant)) > limit) throw overflow(spell(variant), type);
    const whole = isExact ? (variant as Int64) : wholeSpelledBy(spell(variant));
    if (whole === undefined) return undefined;
    if (whole < -limit || whole >= limit) throw overflow(spell(variant), type);
    return typeof whole === 'bigint' ? toInt64(whole) : whole + 0; // Adding zero turns -0 into 0.
  };
}

/** The number that `2.0` or `1e3` spells, unless it has a fraction. */
function wholeSpelledBy(spelling: string): bigint | undefined {
  const decimal = parseDecimal(spelling);
  if (decimal?.unscaled === 0n) return 0n;
  if (!decimal || decimal.scale > spelling.length) return undefined;
  const unit = powerOfTen(Math.abs(decimal.scale));
  if (decimal.scale < 0) return decimal.unscaled * unit;
  return decimal.unscaled % unit === 0n ? decimal.unscaled / unit : undefined;
}

function mapReading(
  type: MapType,
  readerFor: (type: SqlType) => (variant: Variant | null) => Value,
): Reading<Variant> {
  const [readKey, readItem] = [readerFor(type.key), readerFor(type.value)];
  return (variant) => {
    const object = objectIn(variant);
    if (!object) return undefined;
    const map = new Map<Present, Value>();
    for (const [name, item] of object) {
      const key = readKey(name) as Present;
      if (map.has(key)) {
        const reason = `The key ${quoted(name)} repeats another when it is read as ${typeLabel(type.key)}.`;
        throw rowError('DUPLICATED_MAP_KEY', reason, { hint: 'Declare the keys as STRING.' });
      }
      map.set(key, readItem(item));
    }
    return map;
  };
}

function castFrom(from: SqlType, to: SqlType, settings: Settings): Reading<Present> {
  return castKernel(from, to, settings) ?? (() => undefined);
}

function decodeBase64(text: string): Uint8Array | undefined {
  return text.length % 4 === 0 && BASE64.test(text) ? Buffer.from(text, 'base64') : undefined;
}

function overflow(spelling: string, type: SqlType): SqlxError {
  const reason = `The value ${excerpt(spelling)} is out of range for the declared type ${typeLabel(type)}.`;
  return rowError('CAST_OVERFLOW', reason, { hint: HINT });
}
