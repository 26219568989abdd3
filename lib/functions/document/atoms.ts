/** How Spark's JSON and CSV functions both spell the values that are not nested. */
import { orNull } from '../../errors/error.js';
import { type DecimalType, type SqlType, STRING } from '../../types/types.js';
import { type CastKernel, castKernel, printerFor } from '../../values/cast/index.js';
import { digitCount, fitDecimal, formatDecimal, parseDecimal } from '../../values/decimal.js';
import { datetimeFormatter, datetimeParser } from '../../values/time/pattern/index.js';
import type { Present, Value } from '../../values/value.js';
import type { Options } from './options.js';

/** Gives undefined for what is no value of its type. */
export type Reader<Source> = (source: Source) => Value | undefined;

const USUAL_PATTERNS: Partial<Record<SqlType['kind'], string>> = {
  date: 'yyyy-MM-dd',
  timestamp: "yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX",
  timestamp_ntz: "yyyy-MM-dd'T'HH:mm:ss.SSS",
};

const ZONE_AFTER_TIME = /:[\d.]+\s*[^\d\s.:]/;
const LEAST_PLAIN_EXPONENT = -6;

export function atomPrinter(type: SqlType, options: Options): (value: Present) => string {
  const pattern = options.pattern(type) ?? USUAL_PATTERNS[type.kind];
  if (pattern !== undefined) return datetimeFormatter(pattern, type, options.settings.timeZone);
  if (type.kind === 'decimal') return (unscaled) => decimalText(unscaled as bigint, type.scale);
  return printerFor(type, options.settings);
}

/** Unlike a cast, these functions give a tiny DECIMAL an exponent. */
function decimalText(unscaled: bigint, scale: number): string {
  const laterDigits = digitCount(unscaled) - 1;
  const exponent = laterDigits - scale;
  if (exponent >= LEAST_PLAIN_EXPONENT) return formatDecimal(unscaled, scale);
  return `${formatDecimal(unscaled, laterDigits)}E${exponent}`;
}

/** Reads text by the pattern that the options give for its type, or else much as a cast does. */
export function atomReader(type: SqlType, options: Options): Reader<string> {
  if (type.kind === 'decimal') return (text) => readDecimal(text, type);
  const pattern = options.pattern(type);
  const read = orNull<[string], Value>(
    pattern === undefined
      ? (castKernel(STRING, type, options.settings) as CastKernel)
      : datetimeParser(pattern, type, options.settings.timeZone),
  );
  const refusesZone = type.kind === 'timestamp_ntz' && pattern === undefined;
  return (text) => (refusesZone && ZONE_AFTER_TIME.test(text) ? undefined : (read(text) ?? undefined));
}

function readDecimal(text: string, type: DecimalType): bigint | undefined {
  const number = parseDecimal(text.replaceAll(',', ''));
  return number && fitDecimal(number.unscaled, number.scale, type);
}
